package ir

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
)

// A Mover carries values over to files that have been edited since: it gives them the places
// that they would have if they were computed again. It is not safe for concurrent use.
type Mover struct {
	// Span returns where a place is now. It returns false if an edit has touched it.
	Span func(Span) (Span, bool)
	// Parameter returns the declaration that has taken the place of one, or else that one.
	Parameter func(*Parameter) *Parameter

	// Values share their parts, so each is looked at once.
	bodies  map[*body]*body
	steps   map[*Step]*Step
	matched map[[2]*body]bool
}

// Matches reports whether old, once it is moved, cannot be told from now in any way.
func (m *Mover) Matches(old, now Value) bool {
	return old.kind == now.kind && old.traits == now.traits && old.bits == now.bits && old.text == now.text &&
		m.trailMatches(old.trail, now.trail) && m.bodyMatches(old.body, now.body)
}

func (m *Mover) trailMatches(old, now *Step) bool {
	if old == now || old == nil || now == nil {
		return old == now
	}
	if m.steps[old] == now {
		return true
	}
	if span, ok := m.Span(old.Span); !ok || span != now.Span || m.Parameter(old.Parameter) != now.Parameter || !m.trailMatches(old.Previous, now.Previous) {
		return false
	}
	if old.Previous != nil {
		collect.Put(&m.steps, old, now)
	}
	return true
}

func (m *Mover) bodyMatches(old, now *body) bool {
	switch {
	case old == now || old == nil || now == nil:
		return old == now
	case m.matched[[2]*body{old, now}]:
		return true
	}
	matches := old.signature == now.signature && isSameType(old.typ, now.typ) && slices.Equal(old.sources, now.sources) &&
		slices.EqualFunc(old.items, now.items, m.Matches) &&
		slices.EqualFunc(old.entries, now.entries, func(a, b Entry) bool { return a.Key == b.Key && m.Matches(a.Value, b.Value) }) &&
		(old.inputs == now.inputs || old.inputs != nil && now.inputs != nil && m.Matches(*old.inputs, *now.inputs))
	if matches {
		collect.Put(&m.matched, [2]*body{old, now}, true)
		collect.Put(&m.bodies, old, now)
	}
	return matches
}

// isSameType is false of two types with fields or constraints, since those have places of their own.
func isSameType(a, b *Type) bool {
	isBare := func(t *Type) bool { return t != nil && t.Fields == nil && len(t.Constraints) == 0 }
	return a == b || isBare(a) && isBare(b) && a.Kind == b.Kind && a.Elem == b.Elem && a.Identifies == b.Identifies
}

// Move returns a value whose places no edit has touched, with those that it has now.
func (m *Mover) Move(v Value) Value {
	v.trail, v.body = m.moveTrail(v.trail), m.moveBody(v.body, v.Size())
	return v
}

func (m *Mover) moveTrail(s *Step) *Step {
	if s == nil {
		return nil
	}
	isLong := s.Previous != nil
	if isLong && m.steps[s] != nil {
		return m.steps[s]
	}
	moved, previous := s, m.moveTrail(s.Previous)
	if span, _ := m.Span(s.Span); span != s.Span || previous != s.Previous || m.Parameter(s.Parameter) != s.Parameter {
		moved = &Step{span, m.Parameter(s.Parameter), previous, previous.earliest()}
	}
	if isLong {
		collect.Put(&m.steps, s, moved)
	}
	return moved
}

func (m *Mover) moveBody(b *body, size int) *body {
	const small = 256 // it takes longer to remember such a one than to look at it again
	if b == nil || b.items == nil && b.entries == nil && b.inputs == nil {
		return b
	}
	isLarge := size > small || b.inputs != nil
	if isLarge && m.bodies[b] != nil {
		return m.bodies[b]
	}
	items, newItems := changed(b.items, m.Move)
	entries, newEntries := changed(b.entries, func(e Entry) Entry { return Entry{e.Key, m.Move(e.Value)} })
	moved, inputs := b, b.inputs
	if inputs != nil {
		if v := m.Move(*inputs); v != *inputs {
			inputs = new(v)
		}
	}
	if newItems || newEntries || inputs != b.inputs {
		moved = new(*b)
		moved.items, moved.entries, moved.inputs = items, entries, inputs
	}
	if isLarge {
		collect.Put(&m.bodies, b, moved)
	}
	return moved
}
