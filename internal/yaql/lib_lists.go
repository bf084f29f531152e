package yaql

import "slices"

// Building and editing lists.
var listRows = []row{
	{operator, "#list(*args any) list", func(c *call) value { return c.tuple(c.args...) }},
	{function, "list(*args any) list", func(c *call) value { return c.tuple(c.collect(c.limited(c.spread()))...) }},
	{method, "toList(collection collection) list", func(c *call) value { return c.toList(c.args[0]) }},
	{method, "flatten(collection collection) list", func(c *call) value {
		return c.flattened(c.args[0], func(item value) bool { return is(item, iterableKind) })
	}},
	{function, "isList(arg value) boolean", func(c *call) value { return c.isA(listKind) }},
	{extension, "len(sequence list) integer", func(c *call) value { return whole(len(c.slice(0))) }},
	{operator, "#indexer(list list, index integer)", func(c *call) value {
		items, i := c.slice(0), c.int(1)
		if i < -len(items) || i >= len(items) {
			c.mismatch("the list has no item %s, as its length is %s", c.show(c.args[1]), c.show(whole(len(items))))
		}
		return items[(i+len(items))%len(items)]
	}},
	{operator, "in(value any, collection collection) boolean", func(c *call) value { return boolean(c.contains(c.args[1], c.args[0])) }},
	{method, "contains(collection collection, value any) boolean", func(c *call) value { return boolean(c.contains(c.args[0], c.args[1])) }},
	{operator, "+(left collection, right collection) list", combine},
	{operator, "*(left list, right integer) list", func(c *call) value { return c.repeatList(c.args[0].(*list), c.int(1)) }},
	{operator, "*(left integer, right list) list", func(c *call) value { return c.repeatList(c.args[1].(*list), c.int(0)) }},
	{method, "delete(collection collection, position integer, count integer = 1) list", func(c *call) value {
		return c.spliced(c.tuple(), c.int(2))
	}},
	{method, "replace(collection collection, position integer, value any, count integer = 1) list", func(c *call) value {
		return c.spliced(c.tuple(c.args[2]), c.int(3))
	}},
	{method, "replaceMany(collection collection, position integer, values collection, count integer = 1) list", func(c *call) value {
		return c.spliced(c.args[2], c.int(3))
	}},
	{method, "insert(collection list, position integer, value any) list", func(c *call) value {
		items := c.slice(0)
		i := clampIndex(c.int(1), len(items))
		return c.mutableList(slices.Concat(items[:i], c.args[2:], items[i:])...)
	}},
	{method, "insert(collection collection, position integer, value any) list", func(c *call) value {
		if c.isA(setKind) {
			c.mismatch("a set has no positions to insert at: use add()")
		}
		return c.inserted(c.int(1), c.tuple(c.args[2]))
	}},
	{method, "insertMany(collection collection, position integer, values collection) list", func(c *call) value {
		return c.inserted(max(0, c.int(1)), c.args[2])
	}},
}

func (m *machine) toList(v value) *list { return m.tuple(m.collect(v)...) }

// spread gives the arguments, with the items of iterators in place of these.
func (c *call) spread() *iterator {
	return c.flattened(c.tuple(c.args...), func(item value) bool { return item.kind() == iteratorKind })
}

func (m *machine) flattened(v value, opens func(value) bool) *iterator {
	var stack []pull
	return m.adapt(v, func(outermost pull) (value, bool) {
		for {
			next, level := outermost, len(stack)
			if level > 0 {
				next = stack[level-1]
			}
			switch item, ok := next(); {
			case !ok && level == 0:
				return nil, false
			case !ok:
				stack = stack[:level-1]
			case opens(item):
				stack = append(stack, m.open(item))
			default:
				return item, true
			}
		}
	})
}

// contains is Python's in.
func (m *machine) contains(collection, wanted value) bool {
	if s, ok := collection.(*set); ok && s.index != nil {
		_, found := s.index[m.hash(wanted)]
		return found
	} else if ok && len(m.collect(m.taken(wanted, 3))) != 2 {
		m.fail("only a key and its value can be among a map's items")
	}
	return !m.yieldAll(collection, func(item value) bool { return !m.equal(item, wanted) })
}

// combine adds two tuples or two sets. Anything else gives an iterator.
func combine(c *call) value {
	switch left := c.args[0].(type) {
	case *list:
		if right, ok := c.args[1].(*list); ok && !left.mutable && !right.mutable {
			return c.tuple(slices.Concat(left.items, right.items)...)
		}
	case *set:
		if right, ok := c.args[1].(*set); ok && !left.view && !right.view {
			return c.newSet(c.items(c.chained(left, right)))
		}
	}
	return c.chained(c.args...)
}

func (m *machine) repeatList(l *list, count int) *list {
	if count <= 0 || len(l.items) == 0 {
		return &list{mutable: l.mutable}
	}
	m.allocate(count, len(l.items)*itemSize)
	return &list{slices.Repeat(l.items, count), l.mutable}
}

// spliced puts values in place of count items, or of all the rest if count is negative.
func (c *call) spliced(values value, count int) value {
	position := c.int(1)
	return c.generate(func(yield func(value) bool) {
		pending, more := true, true
		for i, item := range c.numbered(c.args[0]) {
			if i < position || count >= 0 && i >= position+count {
				more = yield(item)
			} else if pending {
				pending, more = false, c.yieldAll(values, yield)
			}
			if !more {
				return
			}
		}
	})
}

// inserted puts values before a position, or last if there are too few items.
func (c *call) inserted(position int, values value) value {
	return c.generate(func(yield func(value) bool) {
		count := 0
		for item := range c.each(0) {
			if count == position && !c.yieldAll(values, yield) || !yield(item) {
				return
			}
			count++
		}
		if position >= count {
			c.yieldAll(values, yield)
		}
	})
}
