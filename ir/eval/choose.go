package eval

import "github.com/hotc-project/hotc/ir"

// choose evaluates an if. nullable allows the form with two arguments.
func (f frame) choose(e *ir.Expr, call *ir.Pair, nullable bool) (ir.Value, ir.Truth) {
	var args []*ir.Expr
	if call.Value != nil {
		args = call.Value.Items
	}
	if len(args) != 3 && (len(args) != 2 || !nullable) {
		d := ir.Errorf(ruleFunction, call.Value.Place().Or(e.Span),
			"%s takes a list of a condition, the value if it holds and the value if it does not", call.Key)
		if len(args) == 2 {
			d = d.Helpf("the last value can be left out only from heat_template_version 2021-04-16")
		}
		return f.fail(parsed, d), ir.Yes
	}
	f.unit.sawIf = true
	guard, always := f.decide(args[0])
	otherwise := always // nil when it was not worked out
	if always != nil {
		otherwise = always.Not()
	}
	then, thenThere := f.branch(args[1:2], guard, always)
	other, otherThere := f.branch(args[2:], guard.Not(), otherwise)

	taken := guard.Truth()
	if f.mode == blind {
		taken = f.prefer
	}
	switch {
	case taken == ir.Yes:
		return then, thenThere
	case taken == ir.No:
		return other, otherThere
	case thenThere != otherThere:
		return either(then, other).At(e.Span), ir.Maybe
	}
	return either(then, other).At(e.Span), thenThere
}

// branch evaluates the one expression in the list, if there is one, as used
// when the guard holds.
func (f frame) branch(optional []*ir.Expr, guard, always *ir.Guard) (ir.Value, ir.Truth) {
	if len(optional) == 0 {
		return ir.Null(), ir.No
	}
	f.always = f.always.And(always)
	if guard = f.guard.And(guard); guard.Possible() != ir.No {
		f.guard = guard
		return f.item(optional[0])
	}
	if f.mode == blind {
		f.reach = ignored
		return f.item(optional[0])
	}
	if f.checksUnused() {
		f.unused().item(optional[0])
	}
	return ir.Null(), ir.Yes
}

// either returns what is certain of a value that is one of two. A mistake in
// one branch spoils only that branch, so poison does not spread from here.
func either(a, b ir.Value) ir.Value {
	switch {
	case a.IsPoisoned() && b.IsPoisoned():
		return ir.Poison()
	case a.IsPoisoned() || b.IsPoisoned():
		return ir.Unknown(ir.AnyType.Plain(), ir.List(a, b).Sources()...).SecretIf(a.IsSecret() || b.IsSecret())
	case a.Kind() == b.Kind() && a.Len() == 0 && ir.Equal(a, b):
		return a.SecretIf(b.IsSecret())
	case a.Type().Kind == b.Type().Kind:
		return ir.Derived(a.Type().Kind.Plain(), a, b)
	}
	return ir.Derived(ir.AnyType.Plain(), a, b)
}
