package heat

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/software"
)

// A forecast walks a program as the engine's preview does, with Heat's resources
// for state. Heat's own preview does not follow a change to what depends on it.
type forecast struct {
	*job

	ctx        context.Context //nolint:containedctx // the evaluator's View takes none
	err        error           // the first read that failed
	before     map[ir.Address]ir.Value
	attributes map[ir.Source]ir.Value
	decided    map[ir.Address]runtime.Change
	result     runtime.Result
}

func (j *job) preview(ctx context.Context) (runtime.Result, error) {
	if ir.HasErrors(j.faults) {
		return failedIf(runtime.Result{Diagnostics: j.faults})
	}
	f := &forecast{job: j, ctx: ctx, attributes: map[ir.Source]ir.Value{}, decided: map[ir.Address]runtime.Change{}}
	if err := cmp.Or(f.readApplied(), f.checkImmutable()); err != nil {
		return runtime.Result{}, err
	}
	// get_file gives a template as it is sent, with its links rewritten.
	program := *j.Program
	program.Data = maps.Clone(program.Data)
	for key := range program.Data {
		program.Data[key] = j.bundle.Files[j.bundle.Names[key]]
	}
	// The evaluator's faults are left out: the checks have shown those that are
	// certain, and Heat is the judge of the others.
	root, _ := eval.Start(&program, j.options, f)
	f.walk(root)
	for _, c := range j.live.deletions(func(r *resource) bool { _, claimed := f.decided[r.address]; return !claimed }) {
		f.add(c, j.graph.Node(c.Address))
	}
	slices.SortFunc(f.result.Changes, byAddress)
	if f.err != nil {
		return runtime.Result{}, f.err
	}
	return failedIf(f.result)
}

func byAddress(a, b runtime.Change) int { return cmp.Compare(a.Address, b.Address) }

// readApplied reads each resource's properties from the last event that set them.
func (f *forecast) readApplied() error {
	last := map[ir.Address]event{}
	for _, e := range f.live.history {
		at, known := f.live.addresses[e.stackID]
		if known && !e.ofStack() && !strings.HasPrefix(e.status, "DELETE_") {
			// The events of an update that gave way to a replacement come before those of the create.
			last[at.Child(e.name)] = e
		}
	}
	addresses := slices.DeleteFunc(slices.Collect(maps.Keys(last)), func(a ir.Address) bool {
		n := f.graph.Node(a)
		return f.live.resources[a] == nil || n != nil && n.Provider != nil
	})
	values, reads := make([]ir.Value, len(addresses)), make([]func() error, len(addresses))
	for i, address := range addresses {
		reads[i] = func() (err error) { values[i], err = f.live.properties(f.ctx, last[address]); return err }
	}
	err := together(reads...)
	f.before = make(map[ir.Address]ir.Value, len(addresses))
	for i, address := range addresses {
		f.before[address] = values[i]
	}
	return err
}

// checkImmutable refuses a change to an immutable string. Heat shows other types
// in a form of its own, and refuses those itself.
func (f *forecast) checkImmutable() error {
	for _, p := range f.Program.Root.Parameters {
		if !p.Immutable || p.Hidden || p.Type.Kind != ir.StringType || f.live.id == "" {
			continue
		}
		if f.live.body.Get("parameters").IsNull() {
			if err := f.live.refresh(f.ctx); err != nil {
				return err
			}
		}
		value := f.graph.Root.Parameters.Get(p.Name)
		if old, was := f.live.body.Get("parameters").Lookup(p.Name); was && ir.Compare(old, value) == ir.No {
			f.diagnose(ir.Errorf("immutable", value.Origin().Or(p.NameSpan), "parameter %q is immutable, and the stack has it as %s", p.Name, old.SecretIf(value.IsSecret())).
				Helpf("restore the value, or make a new stack"))
		}
	}
	return nil
}

func (f *forecast) diagnose(d ir.Diagnostic) { f.result.Diagnostics = append(f.result.Diagnostics, d) }

// walk decides on each node after those that it waits for.
func (f *forecast) walk(s *eval.Stack) {
	seen := map[*ir.Node]bool{}
	var visit func(*ir.Node)
	visit = func(n *ir.Node) {
		if seen[n] || n.Exists == ir.No || f.err != nil {
			return
		}
		seen[n] = true
		for _, edge := range n.Edges {
			visit(edge.To)
		}
		switch child, _ := s.Resolve(n); {
		case child == nil:
			f.leaf(n)
		case n.Child.Symbolic && len(child.Nodes()) > 0:
			f.undetermined(n, runtime.Change{Address: n.Address, Type: n.Type, Action: runtime.Create, Because: []string{"count"}, Possible: true})
		default:
			f.walk(child)
		}
	}
	for _, n := range s.Nodes() {
		visit(n)
	}
}

func (f *forecast) leaf(n *ir.Node) {
	c := f.decide(n)
	if n.Exists == ir.Maybe {
		c.Possible, c.Because = true, append(c.Because, "(condition)")
		if c.Action == runtime.Keep {
			c.Action = runtime.Delete
		}
	}
	if r := f.live.resources[n.Address]; r != nil && r.nested != "" && c.Action != runtime.Replace {
		f.undetermined(n, c)
	} else {
		f.add(c, n)
	}
}

// undetermined previews a stack whose members only Heat can tell, such as a
// scaling group. If it changes, anything may happen to them.
func (f *forecast) undetermined(n *ir.Node, c runtime.Change) {
	if f.decided[n.Address] = c; c.Action != runtime.Keep {
		f.add(c, n)
	}
	for _, r := range f.live.leaves() {
		if r.address == n.Address || !n.Address.Contains(r.address) {
			continue
		}
		member := runtime.Change{Address: r.address, Type: r.kind, Action: runtime.Keep}
		if c.Action != runtime.Keep {
			member.Because, member.Possible = c.Because, true
			for _, member.Action = range []runtime.Action{runtime.Delete, runtime.Replace} {
				f.permit(member, n.Resource.NameSpan, nil)
			}
			member.Action = runtime.Update
		}
		f.add(member, nil)
	}
}

// add lists a change, with what stands in its way. n may be nil.
func (f *forecast) add(c runtime.Change, n *ir.Node) {
	c.Because = append([]string{}, c.Because...)
	c.DeleteAction = f.runsDeleteAction(c)
	f.decided[c.Address], f.result.Changes = c, append(f.result.Changes, c)
	if n == nil {
		f.permit(c, ir.Span{}, nil)
		return
	}
	f.permit(c, n.Resource.NameSpan, n.RestrictedActions)
	for _, name := range n.Hooks {
		_, action, _ := strings.Cut(name, "-")
		hook := runtime.Hook{Address: n.Address, Name: name}
		if (action == string(c.Action) || c.Action == runtime.Replace) && !clears(f.Clear, hook) {
			f.result.Hooks = append(f.result.Hooks, hook)
		}
	}
}

// runsDeleteAction reports whether a change has a server run a DELETE action. Heat
// clears each nested stack out as it ends, so a server that is replaced in one is
// gone before the deployments outside it move, and Heat then skips their actions.
func (f *forecast) runsDeleteAction(c runtime.Change) bool {
	before := f.before[c.Address]
	if c.Action != runtime.Replace && c.Action != runtime.Delete || !software.IsDeployment(c.Type) ||
		!slices.ContainsFunc(before.Get("actions").Items(), func(action ir.Value) bool { return action.Text() == "DELETE" }) {
		return false
	}
	for address, server := range f.live.resources {
		if server.id != before.Get("server").Text() || f.decided[address].Action != runtime.Replace || address.Parent().Contains(c.Address) {
			continue
		}
		var span ir.Span // in the root template, since the deployment may be the library's
		if top, _, _ := strings.Cut(string(c.Address), "/"); f.graph.Node(ir.Address(top)) != nil {
			span = f.graph.Node(ir.Address(top)).Resource.NameSpan
		}
		f.diagnose(ir.Warningf("resource-warning", span, "Heat will skip the DELETE action of %q, since it deletes the replaced %q first", c.Address, address).
			Helpf("take the deployment out in an apply of its own before the server is replaced"))
		return false
	}
	return true
}

func clears(cleared []runtime.Hook, hook runtime.Hook) bool {
	return slices.ContainsFunc(cleared, func(h runtime.Hook) bool { return h.Clears(hook) })
}

// permit checks a change against --forbid and restricted_actions.
func (f *forecast) permit(c runtime.Change, span ir.Span, restricted []string) {
	if slices.Contains(f.Forbid, c.Action) {
		f.diagnose(engine.Forbidden(c, span))
	} else if slices.Contains(restricted, string(c.Action)) && !c.Possible {
		f.diagnose(engine.Restricted(c, span, c.Address))
	}
}
