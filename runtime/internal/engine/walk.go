package engine

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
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
	mark   string
	node   *ir.Node // nil for a stack
	action runtime.Action
	// In a preview these say what is not known about the record.
	possible bool
	changed  []string
}

// claims holds what a run has learnt so far.
type claims struct {
	mu        sync.RWMutex
	byAddress map[ir.Address]claim

	replaced sync.Map // the marks that this run made obsolete
	unswept  sync.Map // the marks of the nested stacks that their parents must sweep
	frozen   sync.Map // the addresses of the nested stacks whose updates are restricted
	spares   sync.Map // the addresses of the temporary members of groups

	usersOnce sync.Once
	users     map[string]ir.Address // see run.usedOutside
}

func (c *claims) get(address ir.Address) claim {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byAddress[address]
}

func (c *claims) set(address ir.Address, to claim) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byAddress == nil {
		c.byAddress = map[ir.Address]claim{}
	}
	c.byAddress[address] = to
}

func (c *claims) has(record *state.Record) bool { return c.get(record.Address).mark == record.Mark }

// walk visits the nodes in the order of their edges.
func (r *run) walk(f frame, nodes []*ir.Node) bool {
	index := make(map[*ir.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	g, certain := make(graph, len(nodes)), true
	for i, n := range nodes {
		for _, edge := range n.Edges {
			if to, ok := index[edge.To]; ok {
				g[i] = append(g[i], to)
				certain = certain && edge.Guard == nil && n.Exists == ir.Yes
			}
		}
	}
	// In a preview, edges under unknown conditions may never be there together.
	if i := g.breakCycles(); i >= 0 && (certain || !r.preview) {
		return r.diagnose(ir.Errorf("cycle", nodes[i].Resource.NameSpan, "%q waits for itself, through its dependencies", nodes[i].Address))
	}
	return r.schedule(g, func(i int) bool { return r.visit(f, nodes[i]) })
}

func (r *run) visit(f frame, n *ir.Node) bool {
	child, nested, faults := r.view.resolve(f.stack, n)
	if !r.diagnose(faults...) {
		return false
	}
	if !r.preview && !ir.List(n.Properties, n.Metadata, n.ExternalID).IsKnown() {
		return r.diagnose(ir.Errorf("resource-failed", n.Resource.NameSpan, "the properties of %q cannot be computed", n.Address))
	}
	if r.admit != nil && !r.trial && !r.diagnose(r.admit(n)...) {
		return false
	}
	r.vault.learnParameters(n.Stack)
	if child != nil {
		return r.nest(f, n, child, nested)
	}
	return r.converge(f, n)
}

// newRecord returns the record of a resource that is still to be made.
func (r *run) newRecord(parent string, n *ir.Node, nameLimit int) *state.Record {
	const suffixLength = 12
	random := strings.ToLower(rand.Text())
	return &state.Record{
		Mark: "hotc:" + random, Parent: parent, Address: n.Address, Type: n.Type, Condition: runtime.Incomplete,
		Name: provider.PhysicalName(r.state.Get(parent).Name, n.Address.Name(), random[:suffixLength], nameLimit),
	}
}

// settings are the parts of a record that follow the template with no call to a provider.
type settings struct {
	policy                 string
	given, hooks, requires []string
	temporary              bool
}

func (r *run) settingsOf(n *ir.Node) settings {
	s := settings{policy: n.DeletionPolicy, given: n.Given.Keys(), hooks: n.Hooks, temporary: r.claims.spareAround(n.Address) != ""}
	if s.policy == "Delete" {
		s.policy = ""
	}
	s.given = slices.DeleteFunc(s.given, func(key string) bool { return n.Given.Get(key).IsNull() })
	for _, edge := range n.Edges {
		if mark := r.claims.get(edge.To.Address).mark; mark != "" {
			s.requires = append(s.requires, mark)
		}
	}
	s.requires = union(s.requires, nil)
	return s
}

func (s settings) match(record *state.Record) bool {
	return s.policy == record.DeletionPolicy && s.temporary == record.Temporary && slices.Equal(s.given, record.Given) &&
		slices.Equal(s.hooks, record.Hooks) && slices.Equal(s.requires, record.Requires)
}

func (s settings) store(record *state.Record) {
	record.DeletionPolicy, record.Given, record.Hooks, record.Requires = s.policy, s.given, s.hooks, s.requires
	record.Temporary = s.temporary
}

// union returns the strings of both lists in order, each once.
func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// identical is stricter than ir.Equal: it tells 1 from true, and a secret from its text.
func identical(a, b ir.Value) bool {
	switch {
	case a.Kind() != b.Kind() || a.IsWhollySecret() != b.IsWhollySecret():
		return false
	case a.Kind() == ir.ListKind:
		return slices.EqualFunc(a.Items(), b.Items(), identical)
	case a.Kind() == ir.MapKind:
		return slices.EqualFunc(a.Entries(), b.Entries(), func(x, y ir.Entry) bool { return x.Key == y.Key && identical(x.Value, y.Value) })
	}
	return ir.Equal(a, b) || a.Kind() == ir.FloatKind && a.PythonText() == b.PythonText() // NaN
}
