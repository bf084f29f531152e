package yaql

import (
	"math/big"
	"slices"
)

// Sequences that are computed as they are read, and need not end.
var generatorRows = []row{
	{function, "range(stop integer) list", func(c *call) value { return c.numbers(new(big.Int), c.big(0), big.NewInt(1)) }},
	{function, "range(start integer, stop integer, step integer = 1) list", func(c *call) value {
		if c.int(2) == 0 {
			c.fail("the step of a range cannot be zero")
		}
		return c.numbers(c.big(0), c.big(1), c.big(2))
	}},
	{function, "sequence(start integer = 0, step integer = 1) list", func(c *call) value { return c.numbers(c.big(0), nil, c.big(1)) }},
	{method, "repeat(value any, times integer = -1) list", func(c *call) value {
		endless := &iterator{next: func() (value, bool) { return c.args[0], true }}
		if c.int(1) < 0 {
			return endless
		}
		return c.taken(endless, c.int(1))
	}},
	{method, "cycle(collection collection) list", func(c *call) value {
		items := c.memorized(c.args[0])
		next := c.open(items)
		return &iterator{next: func() (value, bool) {
			if item, ok := next(); ok {
				return item, true
			}
			next = c.open(items)
			return next()
		}}
	}},
	{function, "generate(initial any, predicate lambda, producer lambda, selector lambda = _, decycle boolean = false) list", generate},
	{function, "generateMany(initial any, producer lambda, selector lambda = _, decycle boolean = false, depthFirst boolean = false) list", generateMany},
}

// counter returns a function that gives start, then start plus step, and so on.
func (m *machine) counter(start, step *big.Int) func() integer {
	return func() integer {
		current := integer{start}
		start = new(big.Int).Add(start, step)
		m.checkSize(integer{start})
		return current
	}
}

// numbers counts up or down to stop, or for ever if that is nil.
func (m *machine) numbers(start, stop, step *big.Int) *iterator {
	next := m.counter(start, step)
	return &iterator{next: func() (value, bool) {
		if n := next(); stop == nil || stop.Cmp(n.Int) == step.Sign() {
			return n, true
		}
		return nil, false
	}}
}

func generate(c *call) value {
	return c.generate(func(yield func(value) bool) {
		seen := c.newDict()
		for item := c.args[0]; c.lambda(1).test(item); item = c.lambda(2).run(item) {
			if c.flag(4) && !c.put(seen, item, nil) || !yield(c.lambda(3).run(item)) {
				return
			}
		}
	})
}

func generateMany(c *call) value {
	return c.generate(func(yield func(value) bool) {
		seen, waiting, depthFirst := c.newDict(), []value{c.args[0]}, c.flag(4)
		for len(waiting) > 0 {
			var item value
			if last := len(waiting) - 1; depthFirst {
				item, waiting = waiting[last], waiting[:last]
			} else {
				item, waiting = waiting[0], waiting[1:]
			}
			if c.flag(3) && !c.put(seen, item, nil) {
				continue
			}
			if !yield(c.lambda(2).run(item)) {
				return
			}
			produced := slices.Collect(c.items(c.lambda(1).run(item)))
			if depthFirst {
				slices.Reverse(produced)
			}
			waiting = append(waiting, produced...)
		}
	})
}
