package yaql

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
)

// Ordering, grouping, pairing and cutting collections.
var groupRows = []row{
	{method, "orderBy|orderByDescending(collection collection, selector lambda) list", func(c *call) value {
		return &ordering{source: c.args[0], keys: []sortKey{{c.lambda(1), c.name != "orderBy", c.at}}}
	}},
	{method, "thenBy|thenByDescending(collection ordering, selector lambda) list", func(c *call) value {
		o := c.args[0].(*ordering)
		o.keys = append(o.keys, sortKey{c.lambda(1), c.name != "thenBy", c.at})
		return o
	}},
	{method, "groupBy(collection collection, keySelector lambda, valueSelector lambda = _, aggregator lambda = _) list", groupBy},
	{method, "join(collection1 collection, collection2 collection, predicate lambda, selector lambda) list", joinCollections},
	{method, "zip(*collections collection) list", func(c *call) value { return c.zipped(nil) }},
	{method, "zipLongest(*collections collection, **kwargs any) list", func(c *call) value {
		return c.zipped(orElse(c.get(c.named, text("default")), null{}))
	}},
	{method, "slice(collection collection, length integer) list", func(c *call) value {
		return c.adapt(c.args[0], func(next pull) (value, bool) {
			if part := c.toList(c.taken(&iterator{next: next}, c.count(1))); len(part.items) > 0 {
				return part, true
			}
			return nil, false
		})
	}},
	{method, "splitAt(collection collection, index integer) list", func(c *call) value {
		items := c.slice(0)
		i := clampIndex(c.int(1), len(items))
		return c.mutableList(c.tuple(items[:i]...), c.tuple(items[i:]...))
	}},
	{method, "splitWhere(collection collection, predicate lambda) list", func(c *call) value {
		return c.cut(1, func(item value) bool { return c.lambda(1).test(item) })
	}},
	{method, "sliceWhere(collection collection, predicate lambda) list", func(c *call) value {
		var last value
		return c.cut(0, func(item value) bool {
			previous := last
			last = c.lambda(1).run(item)
			return previous != nil && !c.equal(previous, last)
		})
	}},
}

// An ordering sorts its source when it is first read, and can be read again.
type ordering struct {
	source value
	keys   []sortKey
	sorted *list
}

type sortKey struct {
	selector   *lambda
	descending bool
	at         *node
}

func (*ordering) kind() kind { return orderingKind }

func (m *machine) sorted(o *ordering) []value {
	defer m.enter().leave()
	if o.sorted != nil {
		return o.sorted.items
	}
	type record struct {
		item value
		keys []value // computed when first needed: Heat computes none for a single item
	}
	key := func(r *record, i int) value {
		if i == len(r.keys) {
			r.keys = append(r.keys, o.keys[i].selector.run(r.item))
		}
		return r.keys[i]
	}
	records := collect.Map(slices.Collect(m.items(o.source)), func(item value) *record { return &record{item: item} })
	slices.SortStableFunc(records, func(a, b *record) int {
		for i, k := range o.keys {
			if order := m.order(k, key(a, i), key(b, i)); order != 0 {
				return order
			}
		}
		return 0
	})
	o.sorted = m.tuple(collect.Map(records, func(r *record) value { return r.item })...)
	return o.sorted.items
}

func (m *machine) order(k sortKey, a, b value) int {
	defer m.moveTo(m.moveTo(k.at))
	if k.descending {
		a, b = b, a
	}
	switch {
	case truthy(m.apply("<", a, b)):
		return -1
	case truthy(m.apply(">", a, b)):
		return 1
	}
	return 0
}

func groupBy(c *call) value {
	groups := c.newDict()
	for item := range c.each(0) {
		member, key := c.lambda(2).run(item), c.lambda(1).run(item)
		group, ok := c.get(groups, key).(*list)
		if !ok {
			group = c.mutableList()
			c.put(groups, key, group)
		}
		group.items = append(group.items, member)
	}
	a := &aggregator{call: c, mayBeOld: true}
	return c.mapped(&list{items: c.entries(groups)}, func(entry value) value { return a.aggregate(entry.(*list)) })
}

// An aggregator gives groupBy's last lambda the members of a group. Before YAQL
// 1.1.2 it gave [key, members]; if the lambda fails, and no group has shown that
// it was written for the new way, the old one is tried.
type aggregator struct {
	*call
	mayBeOld bool
	failure  *Error
}

func (a *aggregator) aggregate(entry *list) (result value) {
	if a.lambda(3) == nil {
		return entry
	}
	if a.failure == nil {
		members := entry.items[1].(*list)
		if a.failure = catch(func() { result = a.lambda(3).run(members) }); a.failure == nil {
			a.mayBeOld = a.mayBeOld && len(members.items) == 2 && is(result, listKind) &&
				len(result.(*list).items) == 2 && a.equal(result.(*list).items[0], members.items[0])
			return a.tuple(entry.items[0], result)
		}
	}
	if a.failure.mismatch && a.mayBeOld {
		err := catch(func() { result = a.lambda(3).run(entry) })
		if err != nil && err.Limit {
			panic(err)
		}
		if err == nil && is(result, listKind|dictKind|setKind|valuesKind|textKind) && len(a.collect(result)) == 2 {
			return result
		}
	}
	panic(a.failure)
}

func joinCollections(c *call) value {
	others := c.memorized(c.args[1])
	return c.generate(func(yield func(value) bool) {
		for left := range c.each(0) {
			for right := range c.items(others) {
				if c.lambda(2).test(left, right) && !yield(c.lambda(3).run(left, right)) {
					return
				}
			}
		}
	})
}

// zipped ends with the shortest collection, or with a filler, the longest.
func (c *call) zipped(filler value) value {
	return c.generate(func(yield func(value) bool) {
		sources := collect.Map(c.args, c.open)
		for {
			items, live := make([]value, len(sources)), false
			for i, next := range sources {
				item, ok := next()
				if !ok && filler == nil {
					return
				}
				items[i], live = orElse(item, filler), live || ok
			}
			if !live || !yield(c.tuple(items...)) {
				return
			}
		}
	})
}

// cut ends a part before each item that is a boundary, and drops so many items there.
func (c *call) cut(dropped int, isBoundary func(value) bool) value {
	return c.generate(func(yield func(value) bool) {
		items, start := c.slice(0), 0
		for i, item := range items {
			if isBoundary(item) {
				if !yield(c.tuple(items[start:i]...)) {
					return
				}
				start = i + dropped
			}
		}
		if start < len(items) {
			yield(c.tuple(items[start:]...))
		}
	})
}
