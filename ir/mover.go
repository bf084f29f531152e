package ir

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
)

// A Mover carries values over to files that have been edited since: it gives them the places
// that they would have if they were computed again. It needs a [Mover.Reset] first.
// Its other methods are safe for concurrent use.
type Mover struct {
	edits Edits
	files fileSet // the edited ones

	// Values share their parts, so each is looked at once.
	bodies  memo[*body, *body]
	steps   memo[*Step, *Step]
	matched memo[[2]*body, bool] // where bodies has another match
}

type memo[K comparable, V any] struct {
	mutex sync.Mutex
	known map[K]V
}

func (m *memo[K, V]) get(key K) V {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.known[key]
}

func (m *memo[K, V]) put(key K, value V) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	collect.Put(&m.known, key, value)
}

// Edits are what has happened to some files.
type Edits interface {
	// Files returns those that were edited.
	Files() []*File
	// Span returns where a place is now. It returns false if an edit has touched it.
	Span(Span) (Span, bool)
	// Parameter returns the declaration that has taken the place of one, or else that one.
	Parameter(*Parameter) *Parameter
}

// Reset makes it a mover for other edits. It lets go of all values, and keeps the room that they took.
func (m *Mover) Reset(edits Edits) {
	clear(m.bodies.known)
	clear(m.steps.known)
	clear(m.matched.known)
	m.edits, m.files = edits, 0
	for _, f := range edits.Files() {
		m.files |= f.mark
	}
}

// Matches reports whether old, once it is moved, cannot be told from now in any way.
func (m *Mover) Matches(old, now Value) bool {
	return old.kind == now.kind && old.traits == now.traits && old.files == now.files && old.bits == now.bits && old.text == now.text &&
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
	if old.Previous != nil && m.steps.get(old) == now {
		return true
	}
	if span, ok := m.edits.Span(old.Span); !ok || span != now.Span || m.edits.Parameter(old.Parameter) != now.Parameter || !m.trailMatches(old.Previous, now.Previous) {
		return false
	}
	if old.Previous != nil {
		m.steps.put(old, now)
	}
	return true
}

func (m *Mover) bodyMatches(old, now *body, isLarge bool) bool {
	switch {
	case old == now || old == nil || now == nil:
		return old == now
	case isLarge && (m.bodies.get(old) == now || m.matched.get([2]*body{old, now})):
		return true
	}
	matches := old.signature == now.signature && isSameType(old.typ, now.typ) && slices.Equal(old.sources, now.sources) &&
		slices.EqualFunc(old.items, now.items, m.Matches) &&
		slices.EqualFunc(old.entries, now.entries, func(a, b Entry) bool { return a.Key == b.Key && m.Matches(a.Value, b.Value) }) &&
		(old.inputs == now.inputs || old.inputs != nil && now.inputs != nil && m.Matches(*old.inputs, *now.inputs))
	switch {
	case !matches || !isLarge:
	case m.bodies.get(old) == nil:
		m.bodies.put(old, now)
	default:
		m.matched.put([2]*body{old, now}, true)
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
	if v.files&m.files != 0 {
		v.trail, v.body = m.moveTrail(v.trail), m.moveBody(v.body, v.isLarge())
	}
	return v
}

func (m *Mover) moveTrail(s *Step) *Step {
	if s == nil {
		return nil
	}
	isLong := s.Previous != nil
	if isLong {
		if moved := m.steps.get(s); moved != nil {
			return moved
		}
	}
	moved, previous, parameter := s, m.moveTrail(s.Previous), m.edits.Parameter(s.Parameter)
	if span, _ := m.edits.Span(s.Span); span != s.Span || previous != s.Previous || parameter != s.Parameter {
		moved = &Step{span, parameter, previous, previous.earliest()}
	}
	if isLong {
		m.steps.put(s, moved)
	}
	return moved
}

func (m *Mover) moveBody(b *body, isLarge bool) *body {
	if b == nil || b.items == nil && b.entries == nil && b.inputs == nil && b.typ.files() == 0 {
		return b
	}
	if isLarge {
		if moved := m.bodies.get(b); moved != nil {
			return moved
		}
	}
	items, newItems := changed(b.items, m.Move)
	entries, newEntries := changed(b.entries, func(e Entry) Entry { return Entry{e.Key, m.Move(e.Value)} })
	moved, inputs, typ := b, b.inputs, m.moveType(b.typ)
	if inputs != nil {
		if v := m.Move(*inputs); v != *inputs {
			inputs = new(v)
		}
	}
	if newItems || newEntries || inputs != b.inputs || typ != b.typ {
		moved = new(*b)
		moved.items, moved.entries, moved.inputs, moved.typ = items, entries, inputs, typ
	}
	if isLarge {
		m.bodies.put(b, moved)
	}
	return moved
}

// files returns those of the places in an unknown's type. That of a random string has where its length is written.
func (t *Type) files() (files fileSet) {
	for ; t != nil; t = t.Elem {
		for i := range t.Constraints {
			files |= t.Constraints[i].Span.files() | t.Constraints[i].Min.files | t.Constraints[i].Max.files
		}
	}
	return files
}

func (m *Mover) moveType(t *Type) *Type {
	if t.files()&m.files == 0 {
		return t
	}
	moved := *t
	moved.Elem, moved.Constraints = m.moveType(t.Elem), slices.Clone(t.Constraints)
	differs := moved.Elem != t.Elem
	for i, old := range t.Constraints {
		c := &moved.Constraints[i]
		c.Span, _ = m.edits.Span(old.Span)
		c.Min, c.Max = m.Move(old.Min), m.Move(old.Max)
		differs = differs || c.Span != old.Span || c.Min != old.Min || c.Max != old.Max
	}
	if !differs {
		return t
	}
	return &moved
}
