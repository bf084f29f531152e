package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// A decision is a named condition in one stack and one mode.
type decision struct {
	*unit
	guard *ir.Guard
	done  bool
	trace *trace
}

type decisionKey struct {
	name     string
	noValues bool
}

// A mention is one step on the way into named conditions.
type mention struct {
	name string
	span ir.Span
}

// decide returns when a condition holds: with the values at hand, and for any
// values. The second is only worked out where it can lead to a warning.
func (f frame) decide(e *ir.Expr) (guard, always *ir.Guard) {
	f.inCondition, f.mode = true, actual
	if f.reach != function.Ignored {
		f.reach = function.Evaluated // Heat decides conditions while it parses
	}
	guard = f.holds(e)
	if !f.stack.first || !f.stack.run.building() {
		return guard, nil
	}
	return guard, f.unused().holds(e)
}

// holds evaluates a condition: a boolean, a name, or a function that gives one.
func (f frame) holds(e *ir.Expr) *ir.Guard {
	if logic, is := e.Term.(*ir.Logic); is {
		return f.logic(logic)
	}
	v := f.value(e)
	switch {
	case v.IsHole():
		return f.test(e)
	case v.IsNull() || v.Kind() == ir.BoolKind:
		return constant(v.IsNull() || v.Bool())
	case v.Kind() == ir.StringKind:
		return f.named(v, e.Span)
	}
	f.fail(function.Evaluated, ir.Errorf(rulename.InvalidCondition, e.Span, "a condition must be true, false or the name of a condition, not %s", v))
	return f.test(e)
}

func (f frame) logic(logic *ir.Logic) *ir.Guard {
	if logic.Operator == ir.Not {
		return f.holds(logic.Operands[0]).Not()
	}
	// open is when no operand so far has settled the answer.
	var open *ir.Guard
	for _, operand := range logic.Operands {
		g := f.operand(operand, open)
		if logic.Operator == ir.Or {
			g = g.Not()
		}
		open = open.And(g)
	}
	if logic.Operator == ir.Or {
		return open.Not()
	}
	return open
}

// operand evaluates one operand of and or or. Heat computes every function among
// them, but looks a name up only while the answer is open.
func (f frame) operand(e *ir.Expr, open *ir.Guard) *ir.Guard {
	ref, isName := e.Term.(*ir.ConditionRef)
	switch {
	case e.Call() != nil:
		return f.holds(e)
	case open.Truth() == ir.No && isName && ref.Condition != nil:
		return nil
	case open.Truth() == ir.No:
		f.reach = function.Ignored
	default:
		f.guard = f.guard.And(open)
	}
	return f.holds(e)
}

// named returns when a named condition holds.
func (f frame) named(name ir.Value, at ir.Span) *ir.Guard {
	s := f.stack
	c := s.module.conditions[name.Text()]
	if c == nil {
		if !s.module.isIncomplete() {
			d := ir.Errorf(rulename.UnknownCondition, at, "there is no condition %s", name)
			f.fail(function.Evaluated, suggest(d, name, hintNames(s.run, s.module.conditions)))
		}
		return ir.GuardTest("condition "+name.Text(), "true")
	}
	s.deciding = append(s.deciding, mention{c.Name, at})
	defer func() { s.deciding = s.deciding[:len(s.deciding)-1] }()
	d := s.decision(c, f.mode == noValues)
	if !d.done {
		f.fail(function.Evaluated, conditionCycle(s.deciding))
		return ir.GuardTest("condition "+c.Name, "true")
	}
	f.read(d.unit)
	return d.guard
}

func (s *Stack) decision(c *ir.Condition, noValue bool) *decision {
	key := decisionKey{c.Name, noValue}
	d := s.decisions[key]
	if d == nil {
		f := s.frame(s.address(), actual, function.Validated)
		if noValue {
			f = f.unused()
		}
		f.inCondition, d = true, &decision{unit: f.unit}
		collect.Put(&s.decisions, key, d)
		d.trace = s.run.traced(func() {
			var isTaken bool
			if d.guard, isTaken = s.resumeDecision(key); !isTaken {
				d.guard = f.definition(c)
			}
		})
		d.done = true
	}
	s.run.trace.addCondition(key, d)
	return d
}

// definition evaluates the body of a named condition, which unlike an operand
// cannot be another name.
func (f frame) definition(c *ir.Condition) *ir.Guard {
	if logic, is := c.Body.Term.(*ir.Logic); is {
		return f.logic(logic)
	}
	v := f.value(c.Body)
	switch kind := v.Type().Kind; {
	case v.Kind() == ir.BoolKind:
		return constant(v.Bool())
	case v.IsHole() && (kind == ir.BooleanType || kind == ir.AnyType):
		return f.test(c.Body)
	}
	d := ir.Errorf(rulename.InvalidCondition, c.Body.Place().Or(c.NameSpan), "condition %q must be true or false, but is %s", c.Name, describe(v))
	if c.Body.Call() == nil {
		f.fail(function.Validated, d.Helpf("write true, false, or one of the functions %s", phrase.List(f.stack.module.version.ConditionFunctions)))
	} else {
		f.fail(function.Evaluated, d.Helpf("compare the value with equals, or make the parameter a boolean"))
	}
	return f.test(c.Body)
}

// checkConditions evaluates the conditions that nothing has used.
func (s *Stack) checkConditions() {
	for _, c := range s.module.Conditions {
		s.frame(s.address(), actual, function.Ignored).named(ir.String(c.Name), c.NameSpan)
	}
}

// conditionCycle describes the loop at the end of the path. It starts at the
// loop's earliest place, so that it is the same wherever it was entered.
func conditionCycle(path []mention) ir.Diagnostic {
	last := path[len(path)-1]
	loop := path[1+max(0, slices.IndexFunc(path, func(m mention) bool { return m.name == last.name })):]
	if len(loop) == 0 {
		loop = path
	}
	first := slices.Index(loop, slices.MinFunc(loop, func(a, b mention) int { return a.span.Start - b.span.Start }))
	loop = slices.Concat(loop[first:], loop[:first])
	d := ir.Errorf(ruleCycle, loop[0].span, "condition %q is defined in terms of itself", loop[len(loop)-1].name)
	for i, m := range loop[1:] {
		d = d.Also(m.span, "%q uses %q", loop[i].name, m.name)
	}
	return d
}

func constant(holds bool) *ir.Guard {
	var always *ir.Guard
	if holds {
		return always
	}
	return always.Not()
}

// test returns the guard for an expression that cannot be decided. Equal text
// is the same test, and a comparison with a literal excludes those of the same
// subject with other literals.
func (f frame) test(e *ir.Expr) *ir.Guard {
	if call := e.Call(); function.Is(call, function.Equals) && len(call.Args.Items) == 2 {
		subject, literal := call.Args.Items[0], call.Args.Items[1]
		if subject.Kind == ir.ScalarExpr {
			subject, literal = literal, subject
		}
		if literal.Kind == ir.ScalarExpr {
			return f.testFor(subject, literal.Scalar)
		}
	}
	return f.testFor(e, ir.Bool(true))
}

// testFor knows that a parameter with few values has one of them: the last is
// "none of the others".
func (f frame) testFor(subject *ir.Expr, literal ir.Value) *ir.Guard {
	text := subject.Data().PythonJSON()
	is := func(value ir.Value) *ir.Guard {
		g := ir.GuardTest(text, value.PythonJSON())
		if f.stack.run.options.Steady {
			return g.Signed(f.value(subject).Signature())
		}
		return g
	}
	choices := choicesOf(subject)
	switch i := conform.Position(choices, literal); {
	case i < 0:
		return is(literal)
	case i < len(choices)-1 || i == 0:
		return is(choices[i])
	}
	var none *ir.Guard
	for _, other := range choices[:len(choices)-1] {
		none = none.And(is(other).Not())
	}
	return none
}

// choicesOf returns the few values that a subject can have, going by its type.
func choicesOf(subject *ir.Expr) []ir.Value {
	ref, is := subject.Term.(*ir.ParameterRef)
	if !is {
		return nil
	}
	if ref.Result.Kind == ir.BooleanType {
		return []ir.Value{ir.Bool(true), ir.Bool(false)}
	}
	if ref.Result.Kind == ir.ListType {
		return nil
	}
	return conform.First(ref.Result, ir.AllowedValues).Allowed
}
