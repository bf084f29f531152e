package yaql

import (
	"strings"
	"unicode"
)

// Variables, definitions and calls by name.
var systemRows = []row{
	{function, "let(*args any, **kwargs any)", func(c *call) value { return c.bindings(c.scope) }},
	{function, "with(*args any)", func(c *call) value { return c.bindings(c.scope) }},
	{method, "unpack(sequence collection, *args string)", unpack},
	{function, "def(name string, func lambda)", func(c *call) value {
		s := &scope{parent: c.scope, defines: camelCase(c.text(0))}
		s.definition = &lambda{c.machine, c.lambda(1).body, s}
		return s
	}},
	{operator, "->(left context, right lambda)", func(c *call) value { return c.lambda(1).within(c.args[0].(*scope)) }},
	{method, "assert(obj any, condition lambda, message string = _)", func(c *call) value {
		subject := c.memorized(c.args[0])
		switch {
		case c.lambda(1).test(subject):
		case c.args[2] == nil:
			c.fail("the assertion does not hold")
		default:
			c.fail("the assertion does not hold: %s", c.show(c.args[2]))
		}
		return subject
	}},
	{function, "call(name string, args list, kwargs map, receiver any = _)", callByName},
}

// bindings returns a scope in which the arguments are variables.
func (c *call) bindings(parent *scope) *scope {
	s := &scope{parent: parent, positional: c.args}
	if c.named != nil {
		for i, name := range c.named.keys {
			s.bind(string(name.(text)), c.named.values[i])
		}
	}
	return s
}

// defined returns the overload of a function that def made.
func defined(body *lambda) *overload {
	anything := &parameter{kinds: knownKind | holeKind}
	run := func(c *call) value { return body.within(c.bindings(body.scope)) }
	return &overload{row: row{function, "(*args any, **kwargs any)", run}, rest: anything, named: anything}
}

// camelCase is the library's convention, which it also forces on the names given to def.
func camelCase(name string) string {
	var b strings.Builder
	runes := []rune(strings.TrimRight(name, "_"))
	for i := 0; i < len(runes); i++ {
		if i > 0 && runes[i] == '_' && isWordRune(runes[i+1]) {
			i++
			runes[i] = unicode.ToUpper(runes[i])
		}
		b.WriteRune(runes[i])
	}
	return b.String()
}

func unpack(c *call) value {
	s, names := &scope{parent: c.scope}, c.args[1:]
	// The library reads ahead even without names, so an iterator loses its first item.
	items := c.collect(c.taken(c.args[0], len(names)+1))
	if len(names) == 0 {
		s.positional = c.slice(0)
		return s
	}
	if len(items) != len(names) {
		c.fail("unpack needs exactly as many items as names, which is %d", len(names))
	}
	for i, name := range names {
		s.bind(string(name.(text)), items[i])
	}
	return s
}

func callByName(c *call) value {
	defer c.enter().leave()
	target := internalName(strings.TrimRight(c.text(0), "_"))
	var args []argument
	if c.args[3] != nil {
		target.form, args = method, []argument{{value: c.args[3]}}
	}
	for item := range c.each(1) {
		args = append(args, argument{value: item})
	}
	for i, key := range c.dict(2).keys {
		name, ok := key.(text)
		if !ok || name == "" {
			c.fail("the keys of call's kwargs must be names")
		}
		args = append(args, argument{name: string(name), value: c.dict(2).values[i]})
	}
	return c.dispatch(target, c.scope, args)
}

// internalName understands the names that the library gives to operators and properties.
func internalName(name string) callee {
	switch name {
	case "*equal":
		return callee{operator, "="}
	case "*not_equal":
		return callee{operator, "!="}
	case "#list", "#map", "#indexer":
		return callee{operator, name}
	}
	for prefix, f := range map[string]form{"#operator_": operator, "#unary_operator_": operator, "#property#": property} {
		if bare, ok := strings.CutPrefix(name, prefix); ok {
			return callee{f, bare}
		}
	}
	return callee{function, name}
}
