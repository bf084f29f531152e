package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A copier makes a stack of an earlier run anew, with the places that its values have now.
// The earlier one stays as it is: its graph may still be in use, and this run may be stopped.
type copier struct {
	run   *run
	units map[*unit]*unit
}

// copyInto fills a stack that has only its parent. mayMove is false if nothing in it can come from an edited file.
func (c *copier) copyInto(s, old *Stack, mayMove bool) {
	move := func(v ir.Value) ir.Value {
		if mayMove {
			return c.run.mover.Move(v)
		}
		return v
	}
	parent, before := s.record.Parent, old.record.Parent
	*s.record = *old.record
	s.record.Parent, s.record.Parameters = parent, move(old.record.Parameters)
	if parent.Provider != nil && !parent.IsLibrary() { // all that such a stack has from outside comes in these
		mayMove = s.record.Parameters != old.record.Parameters || move(before.Metadata) != before.Metadata || move(before.UpdatePolicy) != before.UpdatePolicy
	}
	s.record.Outputs, s.record.Size = move(old.record.Outputs), move(old.record.Size)
	s.module, s.identity, s.first, s.removed, s.cost, s.isCopy = old.module, old.identity, old.first, old.removed, old.cost, true

	s.reserve(len(old.order))
	nodes, records := make([]node, len(old.order)), make([]ir.Node, len(old.order))
	for i, from := range old.order {
		n := &nodes[i]
		*n, records[i] = *from, *from.Node
		n.Node, n.stack, records[i].Stack = &records[i], s, s.record
		n.Given, n.Properties, n.Metadata = move(n.Given), move(n.Properties), move(n.Metadata)
		n.UpdatePolicy, n.ExternalID, n.early = move(n.UpdatePolicy), move(n.ExternalID), nil
		if n.isCompared = false; mayMove {
			n.computed = c.trace(n.computed)
		}
		if from.child != nil {
			n.child = &Stack{run: c.run, record: &ir.Stack{Parent: n.Node}}
			n.Child = n.child.record
			c.copyInto(n.child, from.child, mayMove)
		}
		if s.order, s.record.Nodes = append(s.order, n), append(s.record.Nodes, n.Node); n.member {
			collect.Put(&s.members, n.name(), n)
		}
	}
	own := func(n *ir.Node) *ir.Node { return s.nodeOf(n).Node }
	for _, n := range s.order {
		n.Edges = collect.Map(n.Edges, func(e ir.Edge) ir.Edge { return c.edge(e, s) })
	}
	s.record.SetBarriers(collect.Map(old.record.Barriers, func(b *ir.Barrier) *ir.Barrier {
		return &ir.Barrier{Name: b.Name, Detail: b.Detail, Waiting: collect.Map(b.Waiting, own), Awaited: collect.Map(b.Awaited, own)}
	}))
	s.outputs = slices.Clone(old.outputs)
	for i, out := range s.outputs {
		s.outputs[i] = output{c.unit(out.unit), s.record.Outputs.Get(s.module.Outputs[i].Name), c.trace(out.trace)}
	}
	s.notes = collect.Map(old.notes, func(n note) note {
		if inner, is := n.(completed); is {
			return completed{s.nodeOf(inner.stack.record.Parent).child}
		}
		if mayMove {
			return c.note(n)
		}
		return n
	})
}

func (c *copier) edge(e ir.Edge, in *Stack) ir.Edge {
	e.To, e.Span = in.nodeOf(e.To).Node, c.span(e.Span)
	return e
}

func (c *copier) note(n note) note {
	switch n := n.(type) {
	case *found:
		return &found{c.diagnostic(n.Diagnostic), n.owner}
	case readFile:
		return readFile{c.span(n.at), n.key}
	}
	return n
}

func (c *copier) trace(t *trace) *trace {
	if t == nil || len(t.notes) == 0 {
		return t
	}
	moved := *t
	moved.notes = collect.Map(t.notes, c.note)
	return &moved
}

// unit returns one that is not settled. If it is settled once more, its faults are only repeated.
func (c *copier) unit(u *unit) *unit {
	if u.isSound() {
		return faultless
	}
	if c.units[u] == nil {
		moved := &unit{owner: u.owner, faults: collect.Map(u.faults, c.diagnostic)}
		collect.Put(&c.units, u, moved)
		moved.reads = collect.Map(u.reads, c.unit)
	}
	return c.units[u]
}

func (c *copier) diagnostic(d ir.Diagnostic) ir.Diagnostic {
	d.Span, d.Cause.Span = c.span(d.Span), c.span(d.Cause.Span)
	d.Related, d.Edits = slices.Clone(d.Related), slices.Clone(d.Edits)
	for i, r := range d.Related {
		d.Related[i].Span = c.span(r.Span)
	}
	for i, e := range d.Edits {
		d.Edits[i].Span = c.span(e.Span)
	}
	return d
}

func (c *copier) span(old ir.Span) ir.Span {
	moved, _ := c.run.since.Span(old)
	return moved
}
