// Package offline says what one version of a stack would do to another, with no cloud
// and no state. It makes the records that an apply of the old version would have left,
// and has the planner plan the new version against them.
//
// What is not known on either side, such as a server's address or a parameter with no
// value, is taken to stay as it is unless the plan changes it: see [ir.Value.Signed].
package offline

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A Cloud holds the stacks that are assumed to exist. It is not safe for concurrent use.
type Cloud struct {
	project string
	stacks  map[string]*stack
	// madeUp says, by id, what each id that is made up stands for.
	madeUp map[string]owner
}

// An owner is a resource, or with no address a stack.
type owner struct {
	stack   string
	address ir.Address
}

// A stack is what an apply would have left.
type stack struct {
	id      string
	records *state.State
	// undecided has, for the nodes that may not exist and the groups of unknown size, what they hang on.
	undecided map[ir.Address]ir.Value
}

// New returns a cloud with no stack.
func New() *Cloud {
	return &Cloud{project: strings.ReplaceAll(builtin.NewUUID(), "-", ""), stacks: map[string]*stack{}, madeUp: map[string]owner{}}
}

func (c *Cloud) options(request runtime.ApplyRequest, s *stack) eval.Options {
	return eval.Options{
		Target: request.Target, StackName: request.Stack, StackID: s.id, ProjectID: c.project, Steady: true,
		Expands: func(*ir.Node, *ir.Module) bool { return true }, // whichever region it is in
	}
}

// Assume takes a request for one that has been applied, and returns the stack's outputs.
// With an error among the findings it could not have been, and the cloud has no such stack.
func (c *Cloud) Assume(request runtime.ApplyRequest) (outputs ir.Value, findings []ir.Diagnostic) {
	r := c.newRecorder(request)
	if outputs = r.record(); ir.HasErrors(r.faults) {
		return ir.Null(), r.faults
	}
	c.stacks[request.Stack] = r.stack
	return outputs, r.faults
}

// Preview is as a backend's. A request with no program deletes the stack. byHeat says that Heat would do the work.
func (c *Cloud) Preview(request runtime.ApplyRequest, byHeat bool) (runtime.Result, error) {
	have := cmp.Or(c.stacks[request.Stack], &stack{records: state.New(0)})
	w := &world{Cloud: c, stack: have, byHeat: byHeat}
	wanted := planner.Request{
		ApplyRequest: request, Options: c.options(request, have), Have: have.records, World: w,
		Settled: have.settled, FixedAddresses: byHeat,
	}
	if !byHeat {
		wanted.Importer = w
	}
	plan, err := planner.Make(wanted)
	if err == nil {
		if wanted.Renew = engine.Renewals(have.records, plan); len(wanted.Renew) > 0 {
			plan, err = planner.Make(wanted)
		}
	}
	if err != nil {
		return runtime.Result{}, err
	}
	result, err := plan.Preview()
	if err != nil && !errors.Is(err, runtime.ErrFailed) {
		return result, err
	}
	names := c.names(request.Stack)
	for i := range result.Changes {
		have.doubt(&result.Changes[i], plan)
		rename(result.Changes[i].Diff, names)
	}
	rename(result.OutputDiff, names)
	return result, err
}

// hangsOn returns a list of the unknowns that decide whether a node exists, and which members it has.
func hangsOn(n *ir.Node) ir.Value {
	var open []ir.Value
	for ; n != nil; n = n.Stack.Parent {
		if n.Child != nil && !n.Child.Size.IsKnown() {
			open = append(open, n.Child.Size)
		}
		if n.Guard.Truth() == ir.Maybe {
			open = append(open, n.Guard.Value())
		}
	}
	return ir.List(open...)
}

func (s *stack) settled(step *planner.Step) bool {
	record := cmp.Or(step.Have, step.Old)
	return record != nil && ir.Equal(s.undecided[cmp.Or(step.From, step.Address)], hangsOn(step.Node))
}

// doubt marks a change as possible if it rests on what only the cloud can tell: the
// properties of an object that is imported, or whether a resource was there at all.
func (s *stack) doubt(c *runtime.Change, plan *planner.Plan) {
	c.Possible = c.Possible || c.Imported != ""
	for address := cmp.Or(c.From, c.Address); address != ""; address = address.Parent() {
		if _, undecided := s.undecided[address]; !undecided {
			continue
		}
		if step := plan.Step(c.Address); c.Action == runtime.Keep && step != nil && !s.settled(step) {
			c.Action, c.Because = runtime.Create, []string{"(condition)"}
		}
		c.Possible = c.Possible || c.Action != runtime.Keep
		return
	}
}

// names returns what puts in the place of each id that is made up the gap that a preview has for one that is to come.
func (c *Cloud) names(stack string) func(string) string {
	gap := func(id string) string {
		o, isMadeUp := c.madeUp[id]
		name := string(o.address)
		switch {
		case !isMadeUp:
			return id
		case o.address == "":
			name = "stack " + o.stack
		case o.stack != stack:
			name += " in stack " + o.stack
		}
		return ir.Gap(ir.Source{Node: ir.Address(name)})
	}
	return func(text string) string {
		return uuid().ReplaceAllStringFunc(strings.ReplaceAll(text, c.project, "«id of the project»"), gap)
	}
}

var uuid = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`) })

func rename(differences []runtime.Difference, names func(string) string) {
	for _, d := range differences {
		for _, side := range []*ir.Value{d.Before, d.After, d.Sketch} {
			if side != nil {
				*side = renamed(*side, names)
			}
		}
		for i, part := range d.Path {
			d.Path[i] = renamed(part, names)
		}
	}
}

func renamed(v ir.Value, names func(string) string) ir.Value {
	switch v.Kind() {
	case ir.StringKind:
		return ir.String(names(v.Text()))
	case ir.MapKind:
		entries := make([]ir.Entry, v.Len())
		for i, e := range v.Entries() {
			entries[i] = ir.Entry{Key: names(e.Key), Value: renamed(e.Value, names)}
		}
		return ir.Map(entries...)
	}
	return v.MapChildren(func(item ir.Value) ir.Value { return renamed(item, names) })
}
