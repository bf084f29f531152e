package yaql

import "slices"

// Building, reading and merging maps.
var dictRows = []row{
	{operator, "#map(*args pair) map", func(c *call) value { return c.withPairs(c.newDict(), c.args) }},
	{function, "dict(*args pair) map", func(c *call) value { return c.withPairs(c.newDict(), c.args) }},
	{function, "dict(items collection) map", dictOfItems},
	{method, "toDict(collection collection, keySelector lambda, valueSelector lambda = _) map", func(c *call) value {
		d := c.mutableDict()
		for item := range c.each(0) {
			c.put(d, c.lambda(1).run(item), c.lambda(2).run(item))
		}
		return d
	}},
	{function, "isDict(arg value) boolean", func(c *call) value { return c.isA(dictKind) }},
	{extension, "len(dict map) integer", func(c *call) value { return whole(c.args[0].(*dict).size()) }},
	{operator, "#indexer(dict map, key value)", func(c *call) value { return c.lookup(c.args[0].(*dict), c.args[1]) }},
	{operator, "#indexer(dict map, key value, default any)", getOrDefault},
	{method, "get(dict map, key value, default any = null)", getOrDefault},
	{method, "containsKey(dict map, key value) boolean", func(c *call) value { return boolean(c.get(c.args[0].(*dict), c.args[1]) != nil) }},
	{method, "containsValue(dict map, value any) boolean", func(c *call) value {
		return boolean(c.contains(&dictValues{c.dict(0).values}, c.args[1]))
	}},
	{method, "keys(dict map) list", func(c *call) value { return &set{c.dict(0).keys, c.dict(0).positions(), true} }},
	{method, "values(dict map) list", func(c *call) value { return &dictValues{c.dict(0).values} }},
	{method, "items(dict map) list", func(c *call) value { return &set{items: c.entries(c.dict(0)), view: true} }},
	{operator, "+(left map, right map) map", func(c *call) value { return c.merged(c.dict(0), c.dict(1)) }},
	{method, "set(dict map, *args pair) map", func(c *call) value { return c.withPairs(c.merged(c.dict(0)), c.args[1:]) }},
	{method, "set(dict map, replacements map) map", func(c *call) value { return c.merged(c.dict(0), c.dict(1)) }},
	{method, "set(dict map, key value, value any) map", func(c *call) value {
		d := c.merged(c.dict(0))
		c.put(d, c.args[1], c.args[2])
		return d
	}},
	{method, "delete(dict map, *keys value) map", func(c *call) value { return c.without(c.dict(0), slices.Values(c.args[1:])) }},
	{method, "deleteAll(dict map, keys collection) map", func(c *call) value { return c.without(c.dict(0), c.each(1)) }},
	{method, "mergeWith(dict map, another map, listMerger lambda = _, itemMerger lambda = _, maxLevels integer = 0) map", func(c *call) value {
		return c.mergeDicts(c.dict(0), c.dict(1), c.int(4))
	}},
}

func getOrDefault(c *call) value { return orElse(c.get(c.args[0].(*dict), c.args[1]), c.args[2]) }

func (m *machine) withPairs(d *dict, pairs []value) *dict {
	for _, p := range pairs {
		m.put(d, p.(*pair).key, p.(*pair).value)
	}
	return d
}

func (m *machine) entries(d *dict) []value {
	m.step(len(d.keys))
	items := make([]value, len(d.keys))
	for i, key := range d.keys {
		items[i] = m.tuple(key, d.values[i])
	}
	return items
}

func dictOfItems(c *call) value {
	d := c.newDict()
	for item := range c.each(0) {
		entry := c.collect(c.taken(item, 2))
		if len(entry) < 2 {
			c.fail("every item for dict must hold a key and a value")
		}
		c.put(d, entry[0], entry[1])
	}
	return d
}

func (m *machine) without(d *dict, keys sequence) *dict {
	dropped, result := m.newSet(keys), m.mutableDict()
	for i, key := range d.keys {
		if !m.contains(dropped, key) {
			m.put(result, key, d.values[i])
		}
	}
	return result
}

// mergeDicts merges down to a number of levels, or all the way for 0.
func (c *call) mergeDicts(left, right *dict, levels int) *dict {
	defer c.enter().leave()
	result := c.merged(left)
	result.mutable = true
	for i, key := range right.keys {
		v := right.values[i]
		if old := c.get(left, key); old != nil {
			v = c.mergeValues(key, old, v, levels)
		}
		c.put(result, key, v)
	}
	return result
}

func (c *call) mergeValues(key, left, right value, levels int) value {
	switch {
	case levels == 1 || !is(right, dictKind|listKind):
		if c.lambda(3) == nil {
			return right
		}
		return c.lambda(3).run(left, right)
	case !is(left, right.kind()):
		c.fail("cannot merge %s with %s under the key %s", left.kind(), right.kind(), c.show(key))
	case is(right, dictKind):
		return c.mergeDicts(c.filled(left.(*dict)), c.filled(right.(*dict)), levels-1)
	case c.lambda(2) != nil:
		return c.lambda(2).run(left, right)
	case left.(*list).mutable != right.(*list).mutable:
		c.fail("cannot merge the lists under the key %s: add .toList() to the one that split, insert or the like gave", c.show(key))
	}
	return c.toList(c.limited(c.distinct(c.chained(left, right), nil)))
}
