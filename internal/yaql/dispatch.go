package yaql

import (
	"math"
	"math/big"
	"slices"
	"strings"
)

// An argument is a node, a value, or a node and what it came to.
type argument struct {
	name  string
	node  *node
	value value
}

// skips reports whether the argument is a gap that leaves a parameter at its
// default. Among the rest of the arguments, a gap is a value.
func (a argument) skips(position int) bool {
	return position >= 0 && a.node != nil && a.node.kind == gapNode
}

// evalCall evaluates a call or an operator. Only a method has a receiver.
func (m *machine) evalCall(n *node, f form, s *scope, receiver value) value {
	defer m.moveTo(m.moveTo(n))
	args := make([]argument, 0, 4) // a fixed size keeps it off the heap
	if receiver != nil {
		args = append(args, argument{value: receiver})
	}
	for _, arg := range n.args {
		args = append(args, argument{node: arg})
	}
	return m.dispatch(callee{f, n.name}, s, args)
}

// apply runs an operator on values.
func (m *machine) apply(name string, a, b value) value {
	return m.dispatch(callee{operator, name}, nil, []argument{{value: a}, {value: b}})
}

// dispatch evaluates the arguments that are not lazy, and runs the overload that accepts them.
func (m *machine) dispatch(target callee, s *scope, args []argument) value {
	m.step(1 + len(args))
	overloads := m.overloads(target, s)
	if !takesPairs(overloads) {
		args = m.nameArguments(args)
	}
	evaluated := false
	for _, o := range overloads {
		if !o.fits(args) {
			continue
		}
		if !evaluated {
			m.evalArguments(o, s, args) // overloads of one shape agree on what is lazy
			evaluated = true
		}
		if o.accepts(args) {
			result := o.run(m.bind(o, target.name, s, args))
			m.checkSize(result)
			return result
		}
	}
	m.refuse(target, overloads, args, evaluated)
	return nil
}

func (m *machine) overloads(target callee, s *scope) []*overload {
	for ; s != nil && target.form == function; s = s.parent {
		if m.step(1); s.definition != nil && s.defines == target.name {
			return []*overload{defined(s.definition)}
		}
	}
	overloads := m.library[target]
	if overloads == nil {
		if m.secret && m.at.name != target.name {
			m.fail("there is no function of the name that is given")
		}
		panic(m.library.unknown(target, m.at.span))
	}
	return overloads
}

// nameArguments turns name => value into named arguments. The last of a name counts.
func (m *machine) nameArguments(args []argument) []argument {
	named := args[:0]
	for _, arg := range args {
		if n := arg.node; n != nil && n.kind == pairNode {
			if n.args[0].kind != wordNode {
				panic(n.errorf("the name of an argument must be a bare word"))
			}
			arg = argument{name: n.args[0].name, node: n.args[1]}
			m.step(len(named) / 8)
			if i := slices.IndexFunc(named, func(a argument) bool { return a.name == arg.name }); i >= 0 {
				named[i] = arg
				continue
			}
		}
		named = append(named, arg)
	}
	return named
}

// parameterFor returns the parameter that takes an argument, or nil, and its
// position if it is neither the rest nor the named rest.
func (o *overload) parameterFor(i int, arg argument) (*parameter, int) {
	if arg.name != "" {
		if i = slices.IndexFunc(o.parameters, func(p parameter) bool { return p.name == arg.name }); i < 0 {
			return o.named, -1
		}
	}
	if i >= len(o.parameters) {
		return o.rest, -1
	}
	return &o.parameters[i], i
}

// fits reports whether the number and the names of the arguments are right.
func (o *overload) fits(args []argument) bool {
	var given uint32
	for i, arg := range args {
		p, position := o.parameterFor(i, arg)
		switch {
		case p == nil:
			return false
		case position < 0, arg.skips(position):
		case given&(1<<position) != 0:
			return false
		default:
			given |= 1 << position
		}
	}
	for position, p := range o.parameters {
		if !p.optional && given&(1<<position) == 0 {
			return false
		}
	}
	return true
}

func (m *machine) evalArguments(o *overload, s *scope, args []argument) {
	for i := range args {
		arg := &args[i]
		switch p, position := o.parameterFor(i, *arg); {
		case arg.skips(position):
		case p.lazy && arg.node == nil:
			arg.value = &lambda{m, &node{span: m.at.span, value: arg.value}, s}
		case p.lazy:
			arg.value = &lambda{m, arg.node, s}
		case arg.node != nil:
			arg.value = m.eval(arg.node, s)
		}
	}
}

func (o *overload) accepts(args []argument) bool {
	for i, arg := range args {
		if p, position := o.parameterFor(i, arg); !arg.skips(position) && arg.value.kind()&p.kinds == 0 {
			return false
		}
	}
	return true
}

func (m *machine) bind(o *overload, name string, s *scope, args []argument) *call {
	c := &call{machine: m, name: name, scope: s}
	c.args = c.room[:0]
	for i := range o.parameters {
		c.args = append(c.args, o.parameters[i].fallback)
	}
	if o.named != nil {
		c.named = m.newDict()
	}
	for i, arg := range args {
		p, position := o.parameterFor(i, arg)
		if arg.skips(position) {
			continue
		}
		if m.weigh(arg.value); p.kinds == iterableKind {
			arg.value = m.limited(arg.value)
		}
		switch {
		case position >= 0:
			c.args[position] = arg.value
		case arg.name != "":
			m.put(c.named, text(arg.name), arg.value)
		default:
			c.args = append(c.args, arg.value)
		}
	}
	return c
}

// refuse explains why no overload takes the arguments. With a hole among them, that is undecided.
func (m *machine) refuse(target callee, overloads []*overload, args []argument, evaluated bool) {
	var given, usages []string
	advice := ""
	for _, arg := range args {
		if arg.value == nil {
			continue
		}
		if is(arg.value, iteratorKind|orderingKind|valuesKind) && slices.Contains([]string{"#indexer", "len", "*"}, target.name) {
			advice = ": add .toList() to make a list of it"
		}
		given = append(given, arg.value.kind().String())
	}
	for _, o := range overloads {
		usages = append(usages, target.name+o.signature[strings.Index(o.signature, "("):strings.Index(o.signature, ")")+1])
	}
	usage := strings.ReplaceAll(strings.Join(usages, " or "), " = _", " = ...")
	switch operands := strings.Join(given[:min(len(given), 8)], " and "); {
	case target.name == "#map":
		m.mismatch("every item of a map must be key => value")
	case target.name == "#list":
		m.mismatch("the items of a list cannot be => pairs: a map is written in braces")
	case target.name == "#indexer" && !evaluated:
		m.mismatch("[ ] takes an index, or a key and perhaps a default")
	case target.name == "#indexer":
		m.mismatch("cannot index %s with %s%s", given[0], given[len(given)-1], advice)
	case !evaluated:
		m.mismatch("the arguments do not fit %s", usage)
	case target.form&extension == 0 || advice != "":
		m.mismatch("%q does not work on %s%s", target.name, operands, advice)
	default:
		m.mismatch("%q does not work on %s: it is %s", target.name, operands, usage)
	}
}

// A call is an overload's arguments: one for each parameter, then the rest.
type call struct {
	*machine
	name  string
	scope *scope
	args  []value
	named *dict
	room  [3]value // for args, which are seldom more
}

// text returns a string argument, or "" for null.
func (c *call) text(i int) string {
	t, _ := c.args[i].(text)
	return string(t)
}

// int returns an integer argument, clamped so that two can be added.
func (c *call) int(i int) int {
	const bound = math.MaxInt / 4
	n := c.big(i)
	if !n.IsInt64() {
		return n.Sign() * bound
	}
	return int(max(-bound, min(n.Int64(), bound)))
}

func (c *call) big(i int) *big.Int  { return bigOf(c.args[i]) }
func (c *call) flag(i int) bool     { return truthy(c.args[i]) }
func (c *call) isNull(i int) bool   { return c.args[i].kind() == nullKind }
func (c *call) dict(i int) *dict    { return c.filled(c.args[i].(*dict)) }
func (c *call) each(i int) sequence { return c.items(c.args[i]) }
func (c *call) slice(i int) []value { return c.collect(c.args[i]) }

// lambda returns a lazy argument, or nil if it was not given.
func (c *call) lambda(i int) *lambda {
	l, _ := c.args[i].(*lambda)
	return l
}
