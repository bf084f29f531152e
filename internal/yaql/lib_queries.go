package yaql

import (
	"math/big"
	"slices"
)

// Filtering, searching and reducing collections.
var queryRows = []row{
	{method, "where|filter(collection collection, predicate lambda) list", func(c *call) value {
		return c.filtered(c.args[0], func(item value) bool { return c.lambda(1).test(item) })
	}},
	{method, "select|map(collection collection, selector lambda) list", func(c *call) value {
		return c.mapped(c.args[0], func(item value) value { return c.lambda(1).run(item) })
	}},
	{method, "selectMany(collection collection, selector lambda) list", selectMany},
	{method, "limit|take(collection collection, count integer) list", func(c *call) value { return c.taken(c.args[0], c.count(1)) }},
	{method, "skip(collection collection, count integer) list", func(c *call) value {
		left := c.count(1)
		return c.filtered(c.args[0], func(value) bool { left--; return left < 0 })
	}},
	{method, "takeWhile(collection collection, predicate lambda) list", func(c *call) value {
		return c.generate(func(yield func(value) bool) {
			c.yieldAll(c.args[0], func(item value) bool { return c.lambda(1).test(item) && yield(item) })
		})
	}},
	{method, "skipWhile(collection collection, predicate lambda) list", func(c *call) value {
		started := false
		return c.filtered(c.args[0], func(item value) bool {
			started = started || !c.lambda(1).test(item)
			return started
		})
	}},
	{extension, "append(collection collection, *args any) list", func(c *call) value { return c.chained(c.args[0], c.tuple(c.args[1:]...)) }},
	{extension, "concat(first collection, *collections collection) list", func(c *call) value { return c.chained(c.args...) }},
	{extension, "distinct(collection collection, keySelector lambda = _) list", func(c *call) value { return c.distinct(c.args[0], c.lambda(1)) }},
	{extension, "enumerate(collection collection, start integer = 0) list", func(c *call) value {
		numbers := c.counter(c.big(1), big.NewInt(1))
		return c.mapped(c.args[0], func(item value) value { return c.mutableList(numbers(), item) })
	}},
	{method, "reverse(collection collection) list", func(c *call) value {
		items := slices.Collect(c.each(0))
		slices.Reverse(items)
		return &iterator{next: c.open(c.tuple(items...))}
	}},
	{method, "memorize(collection collection) list", func(c *call) value { return c.memorized(c.args[0]) }},
	{method, "defaultIfEmpty(collection collection, default collection) list", func(c *call) value {
		collection := c.memorized(c.args[0])
		if _, ok := c.open(collection)(); ok {
			return collection
		}
		return c.args[1]
	}},
	{function, "isIterable(value value) boolean", func(c *call) value { return c.isA(iterableKind) }},

	{extension, "any(collection collection, predicate lambda = _) boolean", func(c *call) value {
		return boolean(c.search(func(item value) bool { return c.lambda(1) == nil || c.lambda(1).test(item) }) >= 0)
	}},
	{extension, "all(collection collection, predicate lambda = _) boolean", func(c *call) value {
		return boolean(c.search(func(item value) bool { return !c.lambda(1).test(item) }) < 0)
	}},
	{method, "indexOf|lastIndexOf(collection collection, item any) integer", func(c *call) value {
		return whole(c.search(func(item value) bool { return c.equal(item, c.args[1]) }))
	}},
	{method, "indexWhere|lastIndexWhere(collection collection, predicate lambda) integer", func(c *call) value {
		return whole(c.search(func(item value) bool { return c.lambda(1).test(item) }))
	}},
	{extension, "len(collection iterator) integer", countItems},
	{method, "count(collection collection) integer", countItems},
	{method, "first(collection collection, default any = _)", func(c *call) value {
		item, _ := c.open(c.args[0])()
		return c.required(orElse(item, c.args[1]), "a default")
	}},
	{method, "last(collection collection, default any = _)", func(c *call) value {
		if items := c.slice(0); len(items) > 0 {
			return items[len(items)-1]
		}
		return c.required(c.args[1], "a default")
	}},
	{method, "single(collection collection)", func(c *call) value {
		items := c.collect(c.taken(c.args[0], 2))
		if len(items) != 1 {
			c.fail("single needs a collection of exactly one item")
		}
		return items[0]
	}},

	{method, "sum(collection collection, initial any = _)", func(c *call) value {
		return c.reduce(c.args[1], func(a, b value) value { return c.apply("+", a, b) })
	}},
	{method, "max|min(collection collection, initial any = _)", func(c *call) value { return c.reduce(c.args[1], c.extreme) }},
	{method, "aggregate|reduce(collection collection, selector lambda, seed any = _)", func(c *call) value {
		return c.reduce(c.args[2], func(a, b value) value { return c.lambda(1).run(a, b) })
	}},
	{method, "accumulate(collection collection, selector lambda, seed any = _) list", accumulate},
}

func countItems(c *call) value {
	count := 0
	for range c.each(0) {
		count++
	}
	return whole(count)
}

// count returns an argument that counts items.
func (c *call) count(i int) int {
	if c.int(i) < 0 || !c.big(i).IsInt64() {
		c.fail("%s cannot count %s items", c.name, c.show(c.args[i]))
	}
	return c.int(i)
}

// required returns a result that is nil if the collection was empty.
func (c *call) required(result value, remedy string) value {
	if result == nil {
		c.fail("%s has no result for an empty collection: give it %s", c.name, remedy)
	}
	return result
}

// search returns the position of the first match, or of the last for the
// functions that are named so, or -1.
func (c *call) search(matches func(value) bool) int {
	found := -1
	for i, item := range c.numbered(c.args[0]) {
		if matches(item) {
			if found = i; c.name != "lastIndexOf" && c.name != "lastIndexWhere" {
				break
			}
		}
	}
	return found
}

func (m *machine) distinct(v value, key *lambda) *iterator {
	seen := m.newDict()
	return m.filtered(v, func(item value) bool { return m.put(seen, key.run(item), nil) })
}

func selectMany(c *call) value {
	return c.generate(func(yield func(value) bool) {
		c.yieldAll(c.args[0], func(item value) bool {
			if item = c.lambda(1).run(item); is(item, iterableKind) {
				return c.yieldAll(item, yield)
			}
			return yield(item)
		})
	})
}

func (c *call) reduce(total value, f func(a, b value) value) value {
	for item := range c.each(0) {
		if total != nil {
			item = f(total, item)
		}
		total = item
	}
	return c.required(total, "a value to start from")
}

func accumulate(c *call) value {
	var total value
	return c.adapt(c.args[0], func(next pull) (value, bool) {
		if total == nil && c.args[2] != nil {
			total = c.args[2]
			return total, true
		}
		item, ok := next()
		if total == nil {
			total = c.required(item, "a value to start from")
		} else if ok {
			total = c.lambda(1).run(total, item)
		}
		if !ok {
			return nil, false
		}
		return total, true
	})
}
