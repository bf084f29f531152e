package ir

import (
	"iter"
	"slices"
	"sync"
)

// A Graph is a program instantiated as far as its values are known.
type Graph struct {
	Program *Program
	Root    *Stack
	Secrets []Span // where secrets are written, for whoever shows source text

	index sync.Once
	nodes map[Address]*Node

	listing sync.Once
	stacks  []*Stack
}

// A Stack is a module with its parameters bound, or the members of a group.
type Stack struct {
	Parent     *Node   // nil for the root
	Module     *Module // nil for the members of a group or a chain
	Parameters Value   // a map, converted to the declared types
	Nodes      []*Node // in the order of declaration, absent ones included
	Outputs    Value   // a map; a faulty output is poisoned
	// Symbolic is set for a group whose members are not known or that has none.
	// Its one node stands for any member.
	Symbolic bool
	// Size is what the members of such a group hang on.
	Size Value
	// Selections maps each hosted_on: {where: ...} in the module to the server that it has found.
	Selections map[*Expr]*Node
	// Barriers hold the implicit waits that are too many to be edges. See [Stack.SetBarriers].
	Barriers []*Barrier
}

// A Node is one resource of a stack.
type Node struct {
	Address Address
	Stack   *Stack
	// Resource is the declaration. A group's member has one that is made from
	// the group's definition, with its spans.
	Resource *Resource
	Child    *Stack // what a provider template, a group or a chain expands to
	// Exists says whether the node is made, given its own condition and those
	// of the stacks around it. In an absent node, parameters are unknown.
	Exists Truth

	// Type is the catalog type that the declared name resolves to. It is "" for
	// a provider template, and for a name that could not be resolved.
	Type     string
	Provider *Module    // the provider template, if it is one
	Mappings []*Mapping // the registry entries that were followed, in order
	Schema   *Type      // of the properties; nil if they are free or not known
	Guard    *Guard     // when it exists within its stack; nil for always

	Given          Value // the properties as the template computes them
	Properties     Value // those translated and converted, with defaults filled in
	Metadata       Value
	UpdatePolicy   Value
	ExternalID     Value
	DeletionPolicy string // Delete, Retain or Snapshot

	// Omissions are the calls of if with two arguments that leave something out of its definition, or may.
	Omissions []Omission

	Hooks             []string
	RestrictedActions []string

	Edges []Edge // what it waits for, apart from its barriers: see [Node.Follow]

	barriers *nodeBarriers
}

// An Omission is an if that has no value for a false condition.
type Omission struct {
	Span    Span
	Happens Truth // Yes or Maybe
}

// Reason says why one node waits for another.
type Reason string

// The reasons for an edge.
const (
	DependsOn     Reason = "depends_on"
	UsesReference Reason = "reference"
	UsesAttribute Reason = "attribute"
	Implicit      Reason = "implicit" // Heat adds it for some Neutron and Nova types
	Signal        Reason = "signal"   // a wait for what the other node's guest sends
)

// An Edge makes a node wait for another of its stack. Two nodes may be joined by
// several.
type Edge struct {
	To     *Node
	Reason Reason
	Span   Span
	Detail string // the attribute's name, or a sentence on why Heat adds the edge
	Guard  *Guard // when the expression is used; nil for always
}

// Nodes yields every node that may exist, each before those nested in it.
func (g *Graph) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		g.Root.walk(func(n *Node) bool { return n.Exists == No || yield(n) })
	}
}

// AllNodes is like Nodes, but yields absent nodes too.
func (g *Graph) AllNodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { g.Root.walk(yield) }
}

// Stacks yields the root and every nested stack, those of absent nodes too.
func (g *Graph) Stacks() iter.Seq[*Stack] {
	g.listing.Do(func() {
		g.stacks = []*Stack{g.Root}
		for n := range g.AllNodes() {
			if n.Child != nil {
				g.stacks = append(g.stacks, n.Child)
			}
		}
	})
	return slices.Values(g.stacks)
}

// Node returns the node at an address, or nil.
func (g *Graph) Node(address Address) *Node {
	g.index.Do(func() {
		g.nodes = map[Address]*Node{}
		for n := range g.AllNodes() {
			g.nodes[n.Address] = n
		}
	})
	return g.nodes[address]
}

func (s *Stack) walk(yield func(*Node) bool) bool {
	for _, n := range s.Nodes {
		if !yield(n) || n.Child != nil && !n.Child.walk(yield) {
			return false
		}
	}
	return true
}

// Exists says whether the stack is made.
func (s *Stack) Exists() Truth {
	if s.Parent == nil {
		return Yes
	}
	return s.Parent.Exists
}

// Place returns where a property is written. The path holds keys and list
// indexes. Where it leads into a function or to something that is left out, the
// result is the nearest place that encloses it. For a part of a library type, it
// is in the user's template.
func (n *Node) Place(path ...string) Span {
	if owner := n.Owner(); owner != n && len(path) > 0 {
		return owner.Place(append([]string{n.OwnersProperty(path[0])}, path[1:]...)...)
	}
	if e, _ := n.Resource.Properties.Descend(path...); e != n.Resource.Properties {
		return e.Span.Or(n.Resource.NameSpan)
	}
	return n.Resource.NameSpan
}
