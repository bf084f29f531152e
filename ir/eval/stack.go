package eval

import (
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval/internal/implicit"
)

// A Stack is a stack under evaluation. An engine resolves its nodes in the order
// of their edges.
type Stack struct {
	record   *ir.Stack
	run      *run
	module   *module
	registry *bind.Scope
	identity *Nested
	depth    int
	level    int  // the depth as Heat counts it, from the nearest root
	first    bool // the first stack of its module

	order     []*node
	members   map[string]*node // of a group, with its spares
	outputs   []output         // in the module's order
	decisions map[decisionKey]*decision
	deciding  []mention
	removed   []string
	member    func(index ir.Value) definition // of a group that counts its members
	next      int                             // the least number that a new member may have
	selectors map[*ir.Expr]*selector
	servers   *candidates

	readAttributes map[[2]string]bool // by resource and attribute; only for a faulty output

	// At build:
	notes   []note
	cost    budget
	earlier *Stack          // its counterpart in the run that a Memory has kept, until it is complete
	isCopy  bool            // of that
	resumes bool            // it may take pieces of work from there
	resumed int             // how many it has taken
	changed map[string]bool // the parameters that differ from those there
}

type output struct {
	*unit // nil until it is evaluated
	value ir.Value
	trace *trace
}

func (r *run) newStack(parent *node, m *ir.Module, scope *bind.Scope) *Stack {
	s := &Stack{record: &ir.Stack{Module: m}, run: r, module: r.module(m), registry: scope}
	if s.first = m != nil && !r.isReached(m); s.first {
		r.do(entered{m})
	}
	if parent != nil {
		s.record.Parent, s.depth = parent.Node, parent.stack.depth+1
		if !s.isRoot() {
			s.level = parent.stack.level + 1
		}
		parent.child, parent.Child = s, s.record
		s.identity, s.earlier = r.nested(parent), s.counterpart(parent)
	}
	return s
}

// unmade is what a check knows of any nested stack.
var unmade = &Nested{Name: pseudo("", "OS::stack_name"), ID: pseudo("", "OS::stack_id")}

func (r *run) nested(n *node) *Nested {
	if r.view != nil {
		return new(r.view.Nested(n.Node))
	}
	return unmade
}

// isRoot reports whether Heat takes it for a stack of its own, as it does that of an OS::Heat::Stack.
func (s *Stack) isRoot() bool {
	return s.record.Parent == nil || s.record.Parent.Provider == nil && s.record.Module != nil
}

func (s *Stack) address() ir.Address {
	if s.record.Parent == nil {
		return ""
	}
	return s.record.Parent.Address
}

// Nodes returns the nodes that exist or may exist, with their types and edges.
func (s *Stack) Nodes() []*ir.Node {
	nodes := make([]*ir.Node, 0, len(s.order))
	for _, n := range s.order {
		if n.Exists != ir.No {
			nodes = append(nodes, n.Node)
		}
	}
	return nodes
}

// Resolve computes a node's properties, once everything that it waits for is
// complete. For a provider template or a group it returns the nested stack.
func (s *Stack) Resolve(n *ir.Node) (child *Stack, faults []ir.Diagnostic) {
	resolving := s.members[n.Resource.Name]
	if resolving == nil {
		resolving = s.nodeOf(n)
	}
	resolving.resolve()
	return resolving.child, s.run.drain()
}

// Removed returns the names that a group has retired, for a later View to give back.
func (s *Stack) Removed() []string { return s.removed }

// Instance returns the stack's record, as far as it has been resolved.
func (s *Stack) Instance() *ir.Stack { return s.record }

// Outputs returns a map of the stack's outputs. One that cannot be computed is
// poisoned, and as in Heat its fault is only a warning.
func (s *Stack) Outputs() (ir.Value, []ir.Diagnostic) {
	values := s.allOutputs()
	return values, inspect.AtMostWarnings(s.run.drain())
}

// declare makes the nodes of a module's stack, with their types and edges.
func (s *Stack) declare() {
	f := s.frame(s.address(), actual, function.Evaluated)
	if s.record.Parent != nil {
		f.failAll(s.faults())
	}
	if !s.run.admit(int64(len(s.module.Resources)), s.place()) {
		return
	}
	s.reserve(len(s.module.Resources))
	for _, resource := range s.module.Resources {
		s.add(s.placed(resource))
	}
	for _, n := range s.order {
		n.decide()
		n.resolveType(n.Resource.Type, s.module.Links)
	}
	s.findSelectors()
	s.resumes = s.canResume()
	var early []implicit.Resource
	for _, n := range s.order {
		if n.link(); n.Guard.Truth() != ir.No && implicit.Reads(n.takenFor()) {
			early = collect.Push(early, implicit.Resource{Node: n.Node, Interface: n.takenFor(), Properties: n.early.properties})
		}
	}
	if len(early) > 1 {
		implicit.AddEdges(early)
	}
}

// place returns where to report something about the stack as a whole.
func (s *Stack) place() ir.Span {
	if s.record.Parent == nil {
		return ir.Span{File: s.module.File}
	}
	return s.record.Parent.Resource.NameSpan
}

// reserve makes room for so many nodes in a stack that has none yet.
func (s *Stack) reserve(count int) {
	s.order, s.record.Nodes = make([]*node, 0, count), make([]*ir.Node, 0, count)
	if s.record.Module == nil {
		s.members = make(map[string]*node, count)
	}
}

func (s *Stack) add(resource *ir.Resource) *node {
	n := &node{stack: s, Node: &ir.Node{
		Address: s.address().Child(resource.Name), Stack: s.record, Resource: resource,
		Exists: s.record.Exists(), DeletionPolicy: "Delete",
	}}
	n.Hooks, n.RestrictedActions = s.registry.Settings(resource.Name)
	s.order = append(s.order, n)
	s.record.Nodes = append(s.record.Nodes, n.Node)
	return n
}

// named returns the node of that name, or nil.
func (s *Stack) named(name string) *node {
	if i, declared := s.module.position(name); declared && i < len(s.order) {
		return s.order[i]
	}
	return s.members[name]
}

// nodeOf returns the node of a record, which is of this stack or of one that it copies. It cannot find a spare.
func (s *Stack) nodeOf(n *ir.Node) *node { return s.order[n.Resource.Position] }

// hintNames returns those of the nodes, while the run can afford a hint.
func (s *Stack) hintNames(r *run) []string {
	if !r.mayCompare(len(s.order)) {
		return nil
	}
	return collect.Map(s.order, (*node).name)
}

// complete resolves the whole stack at build.
func (s *Stack) complete() {
	r, parent := s.run, s.record.Parent
	outer, before := r.writer, budget{}
	if parent != nil {
		r.writer, before = s, r.budget
	}
	if parent == nil || !s.reuse() {
		if parent != nil && parent.Provider != nil {
			s.declare()
		}
		s.resolveAll()
	}
	r.writer, s.cost, s.earlier = outer, r.budget.since(before), nil
}

// resolveAll resolves each node after those that it waits for.
func (s *Stack) resolveAll() {
	var sizes []int
	for wave := range s.waves() {
		before := s.run.budget.nodes
		if s.run.completeWave(wave); wave[0].member && len(sizes) < sampledMembers {
			sizes = append(sizes, s.run.budget.nodes-before)
			s.checkProjectedSize(sizes)
		}
	}
	s.record.Outputs = s.allOutputs()
	s.checkConditions()
	s.checkResourceCount()
}

// inOrder sorts the nodes by their edges. In a cycle the order is arbitrary.
func (s *Stack) inOrder() []*node {
	sorted := make([]*node, 0, len(s.order))
	var visit func(*node)
	visit = func(n *node) {
		if n.sorted {
			return
		}
		n.sorted = true
		for _, e := range n.Edges {
			visit(s.nodeOf(e.To))
		}
		sorted = append(sorted, n)
	}
	for _, n := range s.order {
		visit(n)
	}
	return sorted
}

func (s *Stack) allOutputs() ir.Value {
	entries := collect.Map(s.module.Outputs, func(o *ir.Output) ir.Entry { return ir.Entry{Key: o.Name, Value: s.output(o.Name).value} })
	return ir.Map(entries...)
}

// output evaluates a declared output, once.
func (s *Stack) output(name string) *output {
	if s.outputs == nil {
		s.outputs = make([]output, len(s.module.Outputs))
	}
	position := s.module.outputPositions[name]
	o, out := s.module.Outputs[position], &s.outputs[position]
	if out.unit == nil && !s.resumeOutput(o, out) {
		f := s.frame(s.address(), actual, function.Validated)
		out.trace = s.run.traced(func() { out.value = f.output(o) })
		out.unit = f.unit
	}
	return out
}

func (f frame) output(o *ir.Output) ir.Value {
	var guard, always *ir.Guard
	if o.Condition != nil {
		guard, always = f.decide(o.Condition)
	}
	value, _ := f.branch(o.Value, guard, always)
	if guard.Truth() == ir.Maybe {
		value = eitherBy(guard, value, ir.Null())
	}
	return value
}
