package yaql

import (
	"iter"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
)

// A sequence is a loop over values. A pull gives the next value, or false at the end.
type (
	sequence = iter.Seq[value]
	pull     = func() (value, bool)
)

// An iterator is lazy, and gives each item once: a second reader goes on where
// the first one stopped. Only one with a restart begins anew for each reader.
type iterator struct {
	next    pull
	restart func() pull
}

func (*iterator) kind() kind { return iteratorKind }

// generate turns a loop into an iterator, like a Python generator.
func (m *machine) generate(loop sequence) *iterator {
	const startCost = 8
	it, at, running := &iterator{}, m.at, false
	var resume pull
	it.next = func() (value, bool) {
		defer m.moveTo(m.moveTo(at))
		if running {
			m.fail("this iterator depends on its own items")
		}
		if resume == nil {
			m.step(startCost)
			resume = m.start(it, loop)
		}
		running = true
		defer func() { running = false }()
		v, ok := resume()
		if !ok {
			delete(m.generators, it)
		}
		return v, ok
	}
	return it
}

func (m *machine) start(it *iterator, loop sequence) pull {
	if len(m.generators) >= maxGenerators {
		panic(m.at.limitf("the expression leaves more than %d iterators unfinished", maxGenerators))
	}
	resume, stop := iter.Pull(loop)
	collect.Put(&m.generators, it, stop)
	return resume
}

// close ends the generators that were not read to the end.
func (m *machine) close() {
	for _, stop := range m.generators {
		stop()
	}
}

// open is Python's iter: it starts to read anything that can be looped over.
func (m *machine) open(v value) pull {
	next := m.source(v)
	return func() (value, bool) {
		defer m.enter().leave()
		return next()
	}
}

func (m *machine) source(v value) pull {
	items, ok := stored(v)
	switch v := v.(type) {
	case *iterator:
		if v.restart != nil {
			return v.restart()
		}
		return v.next
	case *ordering:
		items = m.sorted(v)
	case *dict:
		items = m.filled(v).keys
	case text:
		items = m.characters(string(v))
	default:
		if !is(v, iterableKind) || !ok {
			m.fail("a collection is needed here, not %s", v.kind())
		}
	}
	return func() (first value, ok bool) {
		if ok = len(items) > 0; ok {
			first, items = items[0], items[1:]
		}
		return first, ok
	}
}

// items loops over a collection.
func (m *machine) items(v value) sequence {
	return func(yield func(value) bool) {
		next := m.open(v)
		for item, ok := next(); ok && yield(item); {
			item, ok = next()
		}
	}
}

// numbered loops over a collection with the positions of its items.
func (m *machine) numbered(v value) iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		i := 0
		for item := range m.items(v) {
			if !yield(i, item) {
				return
			}
			i++
		}
	}
}

// yieldAll passes on a collection's items, and reports whether more are wanted.
func (m *machine) yieldAll(v value, yield func(value) bool) bool {
	for item := range m.items(v) {
		if !yield(item) {
			return false
		}
	}
	return true
}

// collect returns all the items of a collection, in a slice that must not change.
func (m *machine) collect(v value) []value {
	if items, ok := stored(v); ok {
		return items
	}
	return slices.Collect(m.items(v))
}

// adapt returns an iterator that computes each item from the items of v.
func (m *machine) adapt(v value, advance func(next pull) (value, bool)) *iterator {
	at := m.at
	var next pull
	return &iterator{next: func() (value, bool) {
		defer m.moveTo(m.moveTo(at))
		if next == nil {
			next = m.open(v)
		}
		return advance(next)
	}}
}

func (m *machine) mapped(v value, f func(value) value) *iterator {
	return m.adapt(v, func(next pull) (value, bool) {
		item, ok := next()
		if !ok {
			return nil, false
		}
		return f(item), true
	})
}

func (m *machine) filtered(v value, keep func(value) bool) *iterator {
	return m.adapt(v, func(next pull) (value, bool) {
		for {
			if item, ok := next(); !ok || keep(item) {
				return item, ok
			}
		}
	})
}

// taken gives the first items of v, and reads no further.
func (m *machine) taken(v value, count int) *iterator {
	return m.adapt(v, func(next pull) (value, bool) {
		if count <= 0 {
			return nil, false
		}
		count--
		return next()
	})
}

func (m *machine) chained(parts ...value) *iterator {
	var next pull
	return &iterator{next: func() (value, bool) {
		for ; len(parts) > 0; parts, next = parts[1:], nil {
			if next == nil {
				next = m.open(parts[0])
			}
			if item, ok := next(); ok {
				return item, true
			}
			if len(parts) == 0 {
				break // a lambda inside the part has read this iterator to its end
			}
		}
		return nil, false
	}}
}

// limited is what the library does to every collection that it is given: it
// applies the operator's limit, and makes a plain iterator of all but lists and sets.
func (m *machine) limited(v value) value {
	if items, ok := stored(v); ok && v.kind() != valuesKind {
		m.checkCount(len(items))
		return v
	}
	if it, ok := v.(*iterator); ok && it.restart == nil && m.MaxItems <= 0 {
		return it
	}
	count := 0
	return m.mapped(v, func(item value) value {
		count++
		m.checkCount(count)
		return item
	})
}

func (m *machine) checkCount(count int) {
	if m.MaxItems > 0 && count > m.MaxItems {
		panic(m.at.limitf("a collection has more than %d items, the most that this cloud allows in YAQL", m.MaxItems))
	}
}

// memorized makes an iterator remember its items, so that it can be read again.
func (m *machine) memorized(v value) value {
	if v.kind() != iteratorKind {
		return v
	}
	var seen []value
	restart := func() pull {
		i, next := 0, m.open(v)
		return func() (value, bool) {
			if i == len(seen) {
				item, ok := next()
				if !ok {
					return nil, false
				}
				seen = append(seen, item)
			}
			i++
			return seen[i-1], true
		}
	}
	return &iterator{restart: restart}
}
