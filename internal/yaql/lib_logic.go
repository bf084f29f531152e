package yaql

// Equality, the order of null, booleans and branching.
var logicRows = []row{
	{operator, "=|!=(left value, right value) boolean", func(c *call) value { return c.equality(c.name, c.args[0], c.args[1]) }},
	{operator, "<|<=|>|>=(left null, right null) boolean", func(c *call) value { return c.holds(0) }},
	{operator, "<|<=|>|>=(left null, right value) boolean", func(c *call) value { return c.holds(-1) }},
	{operator, "<|<=|>|>=(left value, right null) boolean", func(c *call) value { return c.holds(1) }},

	{operator, "and|or(left lambda, right lambda)", func(c *call) value {
		if left := c.lambda(0).run(); truthy(left) == (c.name == "or") {
			return left
		}
		return c.lambda(1).run()
	}},
	{operator, "not(arg value) boolean", func(c *call) value { return boolean(!c.flag(0)) }},
	{function, "bool(value value) boolean", func(c *call) value { return boolean(c.flag(0)) }},
	{function, "isBoolean(value value) boolean", func(c *call) value { return c.isA(boolKind) }},

	{function, "switch(*args case)", switchOn},
	{function, "selectCase(*args lambda) integer", func(c *call) value {
		i := 0
		for i < len(c.args) && !c.lambda(i).test() {
			i++
		}
		return whole(i)
	}},
	{function, "selectAllCases(*args lambda) list", func(c *call) value {
		return c.generate(func(yield func(value) bool) {
			for i := range c.args {
				if c.lambda(i).test() && !yield(whole(i)) {
					return
				}
			}
		})
	}},
	{function, "examine(*args lambda) list", func(c *call) value {
		return c.mapped(c.tuple(c.args...), func(test value) value { return boolean(test.(*lambda).test()) })
	}},
	{method, "switchCase(case integer, *args lambda)", func(c *call) value {
		last := len(c.args) - 1
		if i := c.int(0); i >= 0 && i < last {
			return c.lambda(i + 1).run()
		}
		if last == 0 {
			return null{}
		}
		return c.lambda(last).run()
	}},
	{function, "coalesce(*args lambda)", func(c *call) value {
		for i := range c.args {
			if v := c.lambda(i).run(); i == len(c.args)-1 || !is(v, nullKind) {
				return v
			}
		}
		return null{}
	}},
}

// holds reports whether the comparison that was called is true of operands in this order.
func (c *call) holds(order int) boolean {
	if order == 0 {
		return c.name == "<=" || c.name == ">="
	}
	return (order < 0) == (c.name[0] == '<')
}

// equality applies the operator = or !=.
func (m *machine) equality(name string, left, right value) boolean {
	return m.equal(left, right) == (name == "=")
}

func (c *call) isA(kinds kind) boolean { return boolean(is(c.args[0], kinds)) }

func switchOn(c *call) value {
	for i := range c.args {
		if c.lambda(i).body.kind != pairNode {
			c.mismatch("every argument of switch must be condition => value")
		}
	}
	for i := range c.args {
		if sides := c.lambda(i).body.args; truthy(c.eval(sides[0], c.scope)) {
			return c.eval(sides[1], c.scope)
		}
	}
	return null{}
}
