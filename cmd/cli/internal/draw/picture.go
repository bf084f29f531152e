// Package draw writes a graph as DOT, as Mermaid or as JSON, with names, types and reasons
// and never a value. It also draws how a stack's machines are joined to its networks.
package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/cycles"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// A Picture is the resources that may exist, and what each waits for.
type Picture struct {
	Nodes []*Node `json:"nodes"` // each before those nested in it
	Edges []*Edge `json:"edges"`

	top []*Node
}

// A Node is one resource.
type Node struct {
	Address ir.Address `json:"address"`
	Parent  ir.Address `json:"parent,omitempty"`
	Type    string     `json:"type"` // as declared
	// Resolved is a catalog type or a template's path, and "" if it is not known.
	Resolved string `json:"resolved"`
	Possible bool   `json:"possible,omitempty"` // it hangs on an unknown
	Symbolic bool   `json:"symbolic,omitempty"` // it stands for any member of its group
	InCycle  bool   `json:"in_cycle,omitempty"`
	// Barrier is set if it is no resource, but the point where many wait for many others.
	Barrier bool `json:"barrier,omitempty"`

	id     int
	nested []*Node
}

// An Edge says that From waits for To. It stands for all those of one reason.
type Edge struct {
	From     ir.Address `json:"from"`
	To       ir.Address `json:"to"`
	Reason   ir.Reason  `json:"reason"`
	Details  []string   `json:"details,omitempty"`
	Possible bool       `json:"possible,omitempty"`
	InCycle  bool       `json:"in_cycle,omitempty"`

	from, to *Node
}

// New returns the picture of a graph. shown gives a file's path as it is to appear.
func New(graph *ir.Graph, shown func(name string) string) *Picture {
	p := &Picture{Nodes: []*Node{}, Edges: []*Edge{}}
	drawn := map[*ir.Node]*Node{}
	for n := range graph.Nodes() {
		drawn[n] = p.add(describe(n, shown), drawn[n.Stack.Parent])
	}

	onCycle := map[[2]*Node]bool{}
	for _, cycle := range cycles.Find(graph) {
		for _, w := range cycle {
			onCycle[[2]*Node{drawn[w.From], drawn[w.To]}] = true
		}
	}
	signals := analyzer.SignalEdges(graph)
	for n := range graph.Nodes() {
		for _, e := range join(drawn[n], slices.Concat(n.Edges, signals[n]), drawn) {
			e.InCycle = e.Reason != ir.Signal && onCycle[[2]*Node{e.from, e.to}]
			e.from.InCycle = e.from.InCycle || e.InCycle
			p.Edges = append(p.Edges, e)
		}
	}
	for stack := range graph.Stacks() {
		for i, b := range stack.Barriers {
			if stack.Exists() != ir.No {
				p.addBarrier(b, i+1, drawn, onCycle)
			}
		}
	}
	return p
}

func (p *Picture) add(node, parent *Node) *Node {
	node.id, p.Nodes = len(p.Nodes), append(p.Nodes, node)
	if parent != nil {
		parent.nested = append(parent.nested, node)
	} else {
		p.top = append(p.top, node)
	}
	return node
}

func (p *Picture) addBarrier(b *ir.Barrier, number int, drawn map[*ir.Node]*Node, onCycle map[[2]*Node]bool) {
	first := b.Awaited[0]
	parent := first.Address.Parent()
	middle := p.add(&Node{Address: parent.Child(fmt.Sprintf("(barrier %d)", number)), Parent: parent, Barrier: true}, drawn[first.Stack.Parent])
	link := func(from, to *Node) *Edge {
		e := &Edge{From: from.Address, To: to.Address, Reason: ir.Implicit, Details: []string{b.Detail}, from: from, to: to}
		p.Edges = append(p.Edges, e)
		return e
	}
	into, onward := map[*Node]*Edge{}, map[*Node]*Edge{}
	for _, n := range b.Waiting {
		into[drawn[n]] = link(drawn[n], middle)
	}
	for _, n := range b.Awaited {
		onward[drawn[n]] = link(middle, drawn[n])
	}
	for ends := range onCycle {
		if in, out := into[ends[0]], onward[ends[1]]; in != nil && out != nil {
			in.InCycle, in.from.InCycle, middle.InCycle, out.InCycle = true, true, true, true
		}
	}
}

func describe(n *ir.Node, shown func(string) string) *Node {
	node := &Node{
		Address: n.Address, Parent: n.Address.Parent(), Type: n.Resource.Type, Resolved: n.Type,
		Possible: n.Exists == ir.Maybe, Symbolic: n.Stack.Symbolic,
	}
	if n.Provider != nil {
		node.Resolved = shown(n.Provider.File.Name())
	}
	if HasSecretType(n) {
		node.Type, node.Resolved = ir.Mask, ""
	}
	return node
}

// HasSecretType reports whether n is a group's member whose type, which is a value, is secret.
func HasSecretType(n *ir.Node) bool {
	if n.Stack.Module != nil || n.Stack.Parent == nil {
		return false
	}
	given, group := n.Stack.Parent.Properties, types.Of(n.Stack.Parent.Type).Group
	return given.Get(group.Definition, "type").IsSecret() || given.Get(group.Types).IsSecret()
}

// join makes one edge of those that have the same ends and the same reason.
func join(from *Node, edges []ir.Edge, drawn map[*ir.Node]*Node) (joined []*Edge) {
	type key struct {
		to     *Node
		reason ir.Reason
	}
	index := map[key]*Edge{}
	for _, e := range edges {
		k := key{drawn[e.To], e.Reason}
		if k.to == nil || e.Guard.Truth() == ir.No {
			continue
		}
		edge := index[k]
		if edge == nil {
			edge = &Edge{From: from.Address, To: k.to.Address, Reason: e.Reason, Possible: true, from: from, to: k.to}
			index[k], joined = edge, append(joined, edge)
		}
		edge.Possible = edge.Possible && e.Guard != nil
		if e.Detail != "" {
			edge.Details = collect.Add(edge.Details, e.Detail)
		}
	}
	return joined
}

// lines returns a node's label.
func (n *Node) lines() []string {
	if n.Barrier {
		return []string{"all of these"}
	}
	name := n.Address.Name()
	if n.Symbolic {
		name = "any member"
	}
	lines := []string{name, cmp.Or(n.Type, "?")}
	if n.Resolved != "" && n.Resolved != n.Type {
		lines = append(lines, "= "+n.Resolved)
	}
	return lines
}

// label is short: only an attribute's details are names, and the others' are sentences.
func (e *Edge) label() string {
	const most = 3
	switch {
	case e.Reason != ir.UsesAttribute || len(e.Details) == 0:
		return string(e.Reason)
	case len(e.Details) > most:
		return "attribute " + strings.Join(e.Details[:most], ", ") + ", …"
	}
	return "attribute " + strings.Join(e.Details, ", ")
}
