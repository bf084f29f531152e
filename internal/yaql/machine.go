package yaql

import (
	"strconv"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
)

// A machine is the state of one evaluation.
type machine struct {
	Options
	library library
	secret  bool
	at      *node // where an error is reported

	steps, bytes, depth int
	matching            time.Duration        // spent in regular expressions
	generators          map[*iterator]func() // those that are suspended, and how to stop them
	patterns            map[[2]string]*regex // by source and flags
	hashed              []value              // those that were hashed by address
}

func (m *machine) fail(format string, args ...any) { panic(m.at.errorf(format, args...)) }

// mismatch fails in the way that lets groupBy try its older convention.
func (m *machine) mismatch(format string, args ...any) {
	err := m.at.errorf(format, args...)
	err.mismatch = true
	panic(err)
}

func (m *machine) step(count int) {
	if m.steps += count; m.steps > maxSteps {
		panic(m.at.limitf("the expression takes more than %d steps: look for a sequence that never ends", maxSteps))
	}
}

// weigh charges for reading a long string or a large integer.
func (m *machine) weigh(v value) {
	switch v := v.(type) {
	case text:
		m.step(len(v) / bytesPerStep)
	case integer:
		words := len(v.Bits())
		m.step(words/4 + words*words/512)
	}
}

func (m *machine) allocate(count, size int) {
	if size > 0 && count > (maxBytes-m.bytes)/size {
		panic(m.at.limitf("the expression needs more than %d MiB of memory", maxBytes>>20))
	}
	m.bytes += count * size
}

// enter takes a step one level down. Use it as defer m.enter().leave().
func (m *machine) enter() *machine {
	m.step(1)
	if m.depth >= maxDepth {
		panic(m.at.limitf("calls or data are nested more than %d deep: look for a def that calls itself without end", maxDepth))
	}
	m.depth++
	return m
}

func (m *machine) leave() { m.depth-- }

// requireLive guards what depends on the moment or on chance.
func (m *machine) requireLive() {
	if !m.Live {
		panic(undecided{})
	}
}

// A scope is what YAQL calls a context: variables, and a function from def.
type scope struct {
	parent     *scope
	positional []value // $1, $2 and so on
	named      map[string]value
	defines    string
	definition *lambda
}

func (*scope) kind() kind { return scopeKind }

// variableName drops the dollar. $ alone is $1.
func variableName(name string) string {
	if name = strings.TrimPrefix(name, "$"); name == "" {
		return "1"
	}
	return name
}

func (s *scope) bind(name string, v value) {
	collect.Put(&s.named, variableName(name), v)
}

// variable returns a variable's value. One that nothing binds is null.
func (m *machine) variable(s *scope, name string) value {
	position := 0
	if name[0] >= '1' && name[0] <= '9' {
		position, _ = strconv.Atoi(name)
	}
	for ; s != nil; s = s.parent {
		if v, ok := s.named[name]; ok {
			return v
		}
		if position > 0 && position <= len(s.positional) {
			return s.positional[position-1]
		}
		m.step(1)
	}
	return null{}
}

// A lambda is an argument that its function evaluates when and as often as it likes.
type lambda struct {
	machine *machine
	body    *node
	scope   *scope
}

func (*lambda) kind() kind { return lambdaKind }

// run evaluates the lambda with args as $1, $2 and so on. One that was not given
// returns its first argument.
func (l *lambda) run(args ...value) value {
	if l == nil {
		return args[0]
	}
	inner := &struct { // one allocation for both
		scope
		room [2]value
	}{}
	inner.parent, inner.positional = l.scope, append(inner.room[:0], args...)
	return l.within(&inner.scope)
}

func (l *lambda) test(args ...value) bool { return truthy(l.run(args...)) }

func (l *lambda) within(s *scope) value { return l.machine.eval(l.body, s) }

func (m *machine) eval(n *node, s *scope) value {
	defer m.enter().leave()
	switch n.kind {
	case variableNode:
		return m.variable(s, n.name)
	case callNode:
		return m.evalCall(n, function, s, nil)
	case operatorNode:
		if n.name == "=" || n.name == "!=" { // half of all calls, and they take any operands
			return m.compare(n, s)
		}
		return m.evalCall(n, operator, s, nil)
	case accessNode:
		receiver := m.eval(n.args[0], s)
		if n.name == "?." && is(receiver, nullKind) {
			return receiver
		}
		return m.access(receiver, n.args[1], s)
	case groupNode:
		return m.eval(n.args[0], s)
	case pairNode:
		return &pair{m.eval(n.args[0], s), m.eval(n.args[1], s)}
	default:
		return n.value
	}
}

func (m *machine) compare(n *node, s *scope) value {
	defer m.moveTo(m.moveTo(n))
	return m.equality(n.name, m.eval(n.args[0], s), m.eval(n.args[1], s))
}

// access evaluates what follows a dot: a method, a key, a key of every item, or a property.
func (m *machine) access(receiver value, member *node, s *scope) value {
	if member.kind == callNode {
		return m.evalCall(member, method, s, receiver)
	}
	defer m.moveTo(m.moveTo(member))
	switch {
	case member.kind != wordNode:
		m.mismatch("a bare name or a call must follow a dot: read any other key with [ ] or get()")
	case is(receiver, dictKind):
		return m.lookup(receiver.(*dict), member.value)
	case is(receiver, iterableKind):
		return m.mapped(m.limited(receiver), func(item value) value { return m.access(item, member, s) })
	case is(receiver, nullKind):
		m.fail("cannot read %q from null: use ?. or filter nulls out with where($ != null)", member.name)
	case m.library[callee{property, member.name}] == nil:
		m.fail("cannot read %q from %s", member.name, receiver.kind())
	}
	return m.dispatch(callee{property, member.name}, s, []argument{{value: receiver}})
}

// moveTo makes n the place of errors, and returns the previous place.
func (m *machine) moveTo(n *node) (previous *node) {
	previous, m.at = m.at, n
	return previous
}

// lookup returns the value of a key that must be there.
func (m *machine) lookup(d *dict, key value) value {
	if v := m.get(d, key); v != nil {
		return v
	}
	advice := ": use get() if the key may be missing"
	if name, ok := key.(text); ok && !m.secret {
		names := collect.Map(collect.Where(m.filled(d).keys, func(k value) bool { return k.kind() == textKind }), m.str)
		advice = suggestion(string(name), names, advice)
	}
	shown := m.show(key)
	if m.at.kind == wordNode {
		shown = strconv.Quote(m.at.name) // written in the expression, so no secret
	}
	panic(m.at.errorf("the map has no key %s%s", shown, advice))
}

func suggestion(name string, candidates []string, otherwise string) string {
	if best, _ := spelling.Nearest(name, candidates); best != "" {
		return ": did you mean " + strconv.Quote(best) + "?"
	}
	return otherwise
}
