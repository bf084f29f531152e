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
	matched map[[2]*body]bool // where bodies has another match
}

// Matches reports whether old, once it is moved, cannot be told from now in any way.
func (m *Mover) Matches(old, now Value) bool {
	return old.kind == now.kind && old.traits == now.traits && old.bits == now.bits && old.text == now.text &&
		m.trailMatches(old.trail, now.trail) && m.bodyMatches(old.body, now.body, old.isLarge())
}

// isLarge is false if it takes longer to remember the value's body than to look at it again.
func (v Value) isLarge() bool {
	const small = 256
	return v.body != nil && (v.Size() > small || v.body.inputs != nil)
}

func (m *Mover) trailMatches(old, now *Step) bool {
	if old == now || old == nil || now == nil {
		return old == now
	}
	if old.Previous != nil && m.steps[old] == now {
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

func (m *Mover) bodyMatches(old, now *body, isLarge bool) bool {
	switch {
	case old == now || old == nil || now == nil:
		return old == now
	case isLarge && (m.bodies[old] == now || m.matched[[2]*body{old, now}]):
		return true
	}
	matches := old.signature == now.signature && isSameType(old.typ, now.typ) && slices.Equal(old.sources, now.sources) &&
		slices.EqualFunc(old.items, now.items, m.Matches) &&
		slices.EqualFunc(old.entries, now.entries, func(a, b Entry) bool { return a.Key == b.Key && m.Matches(a.Value, b.Value) }) &&
		(old.inputs == now.inputs || old.inputs != nil && now.inputs != nil && m.Matches(*old.inputs, *now.inputs))
	switch {
	case !matches || !isLarge:
	case m.bodies[old] == nil:
		collect.Put(&m.bodies, old, now)
	default:
		collect.Put(&m.matched, [2]*body{old, now}, true)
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
	v.trail, v.body = m.moveTrail(v.trail), m.moveBody(v.body, v.isLarge())
	return v
}

func (m *Mover) moveTrail(s *Step) *Step {
	if s == nil {
		return nil
	}
	isLong := s.Previous != nil
	if isLong {
		if moved := m.steps[s]; moved != nil {
			return moved
		}
	}
	moved, previous, parameter := s, m.moveTrail(s.Previous), m.Parameter(s.Parameter)
	if span, _ := m.Span(s.Span); span != s.Span || previous != s.Previous || parameter != s.Parameter {
		moved = &Step{span, parameter, previous, previous.earliest()}
	}
	if isLong {
		collect.Put(&m.steps, s, moved)
	}
	return moved
}

func (m *Mover) moveBody(b *body, isLarge bool) *body {
	if b == nil || b.items == nil && b.entries == nil && b.inputs == nil {
		return b
	}
	if isLarge {
		if moved := m.bodies[b]; moved != nil {
			return moved
		}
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
