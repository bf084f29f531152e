package yaql

import (
	"cmp"
	"slices"
)

// Sets.
var setRows = []row{
	{function, "set(*args value) list", func(c *call) value { return c.newSet(c.items(c.limited(c.spread()))) }},
	{method, "toSet(collection collection) list", func(c *call) value { return c.newSet(c.each(0)) }},
	{function, "isSet(arg value) boolean", func(c *call) value { return c.isA(setKind) }},
	{extension, "len(set set) integer", func(c *call) value { return whole(len(c.slice(0))) }},
	{operator, "<|<=|>|>=(left set, right set) boolean", func(c *call) value {
		small, large := c.args[0].(*set), c.args[1].(*set)
		order := cmp.Compare(len(small.items), len(large.items))
		if order > 0 {
			small, large = large, small
		}
		return c.holds(order) && boolean(c.subset(small, large))
	}},
	{method, "union(left set, right set) list", func(c *call) value { return c.newSet(c.items(c.chained(c.frozen(), c.args[1]))) }},
	{method, "add(set set, *values value) list", func(c *call) value {
		return c.newSet(c.items(c.chained(c.frozen(), c.tuple(c.args[1:]...))))
	}},
	{method, "intersect(left set, right set) list", func(c *call) value {
		left := c.frozen()
		return c.newSet(c.items(c.filtered(c.args[1], func(item value) bool { return c.contains(left, item) })))
	}},
	{method, "difference(left set, right set) list", difference},
	{operator, "-(left set, right set) list", difference},
	{method, "remove(set set, *values value) list", func(c *call) value {
		return c.newSet(c.items(c.lacking(c.frozen(), c.newSet(slices.Values(c.args[1:])))))
	}},
	{method, "symmetricDifference(left set, right set) list", func(c *call) value {
		left, right := c.frozen(), c.newSet(c.each(1))
		return c.newSet(c.items(c.chained(c.lacking(right, left), c.lacking(left, right))))
	}},
}

func difference(c *call) value {
	return c.newSet(c.items(c.lacking(c.frozen(), c.newSet(c.each(1)))))
}

// frozen returns the first argument, which must be a real set and not a view of a map.
func (c *call) frozen() *set {
	s := c.args[0].(*set)
	if s.view {
		c.fail("%q does not work on a map's keys or items: add .toSet()", c.name)
	}
	return s
}

// lacking gives the members of a that b lacks.
func (m *machine) lacking(a, b *set) *iterator {
	return m.filtered(a, func(item value) bool { return !m.contains(b, item) })
}

func (m *machine) subset(a, b *set) bool {
	_, found := m.lacking(a, b).next()
	return !found
}

func (m *machine) newSet(items sequence) *set {
	members := m.newDict()
	for item := range items {
		m.put(members, item, nil)
	}
	return &set{items: m.hashOrder(members.keys), index: members.index}
}

// hashOrder puts integers in the order of CPython's hash table, so that a set of
// them reads as it does in Heat. Strings keep their order: in Heat, theirs
// changes from one process to the next.
func (m *machine) hashOrder(items []value) []value {
	const smallest, largeTable = 8, 50000
	if slices.ContainsFunc(items, func(v value) bool { return !is(v, intKind|boolKind) || bigOf(v).BitLen() > 60 }) {
		return items
	}
	table := make([]value, smallest)
	for i, item := range items {
		m.place(table, item)
		used := i + 1
		if used*5 < (len(table)-1)*3 {
			continue
		}
		size, wanted := smallest, used*4
		if used > largeTable {
			wanted = used * 2
		}
		for size <= wanted {
			size *= 2
		}
		old := table
		table = make([]value, size)
		for _, member := range old {
			if member != nil {
				m.place(table, member)
			}
		}
	}
	return slices.DeleteFunc(table, func(v value) bool { return v == nil })
}

// place follows CPython's probes: a run of neighbours, then a jump by the upper bits.
func (m *machine) place(table []value, item value) {
	const neighbours, jumpShift = 9, 5
	hash := bigOf(item).Int64()
	if hash == -1 {
		hash = -2
	}
	mask, perturb := uint64(len(table)-1), uint64(hash)
	for i := perturb & mask; ; i = (i*5 + 1 + perturb) & mask {
		m.step(1)
		last := i
		if i+neighbours <= mask {
			last += neighbours
		}
		if free := slices.Index(table[i:last+1], nil); free >= 0 {
			table[i:][free] = item
			return
		}
		perturb >>= jumpShift
	}
}
