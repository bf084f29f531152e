package engine

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A frame is the stack that a walk is in.
type frame struct {
	stack *eval.Stack
	mark  string
	// rolling is set inside a rolling update, which deletes the old as it goes.
	rolling bool
}

// A claim ties a node to its record, which keeps that from being swept.
type claim struct {
	mark string
	node *ir.Node // nil for a stack
}

// claims holds what a run has learnt so far.
type claims struct {
	mu        sync.Mutex
	byAddress map[ir.Address]claim

	unswept sync.Map // the marks of the nested stacks that their parents must sweep
	spares  sync.Map // the addresses of the temporary members of groups

	usersOnce sync.Once
	users     map[string]ir.Address // see sweeper.usedOutside
}

func (c *claims) get(address ir.Address) claim {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byAddress[address]
}

func (c *claims) set(address ir.Address, to claim) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byAddress[address] = to
}

func (c *claims) has(record *state.Record) bool { return c.get(record.Address).mark == record.Mark }

// walk visits the nodes in the order of their edges.
func (r *run) walk(f frame, nodes []*ir.Node) bool {
	index := make(map[*ir.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	g := make(graph, len(nodes))
	for i, n := range nodes {
		for _, edge := range n.Edges {
			if to, ok := index[edge.To]; ok {
				g[i] = append(g[i], to)
			}
		}
	}
	tasks := slices.Clip(nodes) // a barrier is a task with nothing to do, which goes by one of its nodes
	for _, b := range f.stack.Instance().Barriers {
		for _, n := range b.Waiting {
			g[index[n]] = append(g[index[n]], len(g))
		}
		g, tasks = append(g, collect.Map(b.Awaited, func(n *ir.Node) int { return index[n] })), append(tasks, b.Waiting[0]) //nolint:makezero // the barriers follow the nodes
	}
	if i := g.breakCycles(); i >= 0 {
		return r.diagnose(planner.Cycle(tasks[i]))
	}
	return r.schedule(g, func(i int) bool { return i >= len(nodes) || r.visit(f, nodes[i]) })
}

func (r *run) visit(f frame, n *ir.Node) bool {
	nested, faults := r.view.resolve(f.stack, n)
	if !r.diagnose(faults...) {
		return false
	}
	if !n.Properties.IsKnown() || !n.Metadata.IsKnown() || !n.ExternalID.IsKnown() {
		return r.diagnose(ir.Errorf(ruleFailed, n.Resource.NameSpan, "the properties of %q cannot be computed", n.Address))
	}
	if admit := r.planner.Admit; admit != nil && !r.diagnose(admit(n)...) {
		return false
	}
	r.knownSecrets.learnParameters(n.Stack)
	if nested != nil {
		return nested.perform(f.rolling)
	}
	return r.converge(f.mark, n)
}

// settings are the parts of a record that follow the template with no call to a provider.
type settings struct {
	policy                         string
	given, hooks, requires, behind []string
	spare                          bool
	arrangement                    ir.Value
}

func (r *run) settingsOf(n *ir.Node) settings {
	s := settings{arrangement: planner.Arrangement(n), policy: policyOf(n), given: givenBy(n), hooks: n.Hooks, spare: r.claims.spareAround(n.Address) != ""}
	for _, edge := range n.Edges {
		if mark := r.claims.get(edge.To.Address).mark; mark != "" {
			s.requires = append(s.requires, mark)
		}
	}
	waitsAt, behind := n.Barriers()
	name := func(b *ir.Barrier) string { return b.Name }
	s.requires, s.behind = collect.Union(s.requires, collect.Map(waitsAt, name)), collect.Map(behind, name)
	return s
}

func policyOf(n *ir.Node) string {
	if n.DeletionPolicy == "Delete" {
		return ""
	}
	return n.DeletionPolicy
}

func givenBy(n *ir.Node) []string {
	return slices.DeleteFunc(n.Given.Keys(), func(key string) bool { return n.Given.Get(key).IsNull() })
}

// outliving adds what a record required of resources that have been replaced, which orders their deletion.
func (s settings) outliving(have *state.Record, records *state.State) settings {
	s.requires = collect.Union(s.requires, collect.Where(have.Requires, func(entry string) bool {
		_, found := slices.BinarySearch(s.requires, entry)
		return !found && slices.ContainsFunc(records.Required(have, entry), (*state.Record).Superseded)
	}))
	return s
}

// barriersOf returns those that a record is to be behind. It never leaves one, since records that are yet to be deleted may wait there.
func (s settings) barriersOf(record *state.Record) []string {
	return collect.Union(s.behind, record.Behind)
}

func (s settings) match(record *state.Record) bool {
	return s.policy == record.DeletionPolicy && s.spare == record.Spare && slices.Equal(s.given, record.Given) &&
		slices.Equal(s.hooks, record.Hooks) && slices.Equal(s.requires, record.Requires) && slices.Equal(s.barriersOf(record), record.Behind) &&
		record.Arrangement.Is(s.arrangement)
}

func (s settings) store(record *state.Record) {
	record.DeletionPolicy, record.Given, record.Hooks, record.Requires = s.policy, s.given, s.hooks, s.requires
	record.Spare, record.Behind, record.Arrangement = s.spare, s.barriersOf(record), state.Of(s.arrangement)
}
