package eval

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval/internal/funcs"
)

// value evaluates e. What a two-argument if leaves out is null.
func (f frame) value(e *ir.Expr) ir.Value {
	v, _ := f.item(e)
	return v
}

// item evaluates e as a list's item or a map's value, and says whether it is
// there: a two-argument if may leave it out.
func (f frame) item(e *ir.Expr) (ir.Value, ir.Truth) {
	switch {
	case e == nil:
		return ir.Null(), ir.Yes
	case e.Kind == ir.BadExpr || !f.stack.run.step(e.Span):
		return ir.Poison(), ir.Yes
	case e.Kind == ir.ScalarExpr && e.Scalar.Trail() != nil: // a group's member has values in its place
		return e.Scalar, ir.Yes
	case e.Kind == ir.ScalarExpr:
		return e.Scalar.At(e.Span), ir.Yes
	}
	if sel := f.stack.selectors[e]; sel != nil {
		return f.selected(e, sel), ir.Yes
	}
	if call := f.callAt(e); call != nil {
		return f.call(e, call)
	}
	f.checkLookalike(e)
	return f.collection(e, f.item), ir.Yes
}

func (f frame) collection(e *ir.Expr, item func(*ir.Expr) (ir.Value, ir.Truth)) ir.Value {
	if e.Kind == ir.MapExpr {
		entries := make([]ir.Entry, 0, len(e.Pairs))
		for _, pair := range e.Pairs {
			if v, there := item(pair.Value); there != ir.No {
				entries = append(entries, ir.Entry{Key: pair.Key, Value: v})
			}
		}
		return f.stack.run.bounded(ir.Map(entries...).At(e.Span), e.Span)
	}
	items, lengthKnown := make([]ir.Value, 0, len(e.Items)), true
	for _, element := range e.Items {
		if v, there := item(element); there != ir.No {
			items, lengthKnown = append(items, v), lengthKnown && there == ir.Yes
		}
	}
	if !lengthKnown {
		return ir.Derived(ir.ListType.Plain(), items...).At(e.Span)
	}
	return f.stack.run.bounded(ir.List(items...).At(e.Span), e.Span)
}

// callAt returns the pair of a function call, or nil if e is data.
func (f frame) callAt(e *ir.Expr) *ir.Pair {
	if e == nil || len(e.Pairs) != 1 {
		return nil
	}
	if f.inCondition && slices.Contains(f.stack.module.version.ConditionFunctions, e.Pairs[0].Key) {
		return &e.Pairs[0]
	}
	return f.stack.module.version.Call(e)
}

// isComputed reports whether e's shape is known only once it is evaluated.
func (f frame) isComputed(e *ir.Expr) bool {
	return e != nil && (f.callAt(e) != nil || e.Kind == ir.BadExpr || e.Scalar.IsHole())
}

func (f frame) call(e *ir.Expr, call *ir.Pair) (ir.Value, ir.Truth) {
	version := f.stack.module.version
	variant, inTemplates := version.Functions[call.Key]
	switch inConditions := slices.Contains(version.ConditionFunctions, call.Key); {
	case f.inCondition && !inConditions && inTemplates:
		d := ir.Errorf(ruleCondition, call.KeySpan, "%s cannot be used in a condition", call.Key)
		return f.fail(parsed, d.Helpf("a condition can use only %s", list(version.ConditionFunctions))), ir.Yes
	case !inTemplates && (!f.inCondition || !inConditions):
		return f.fail(validated, rejectedFunction(call, version.Date)), ir.Yes
	case call.Key == "if" || call.Key == "Fn::If":
		return f.choose(e, call, variant == "IfNullable")
	}
	return f.function(e, call, variant), ir.Yes
}

// function runs the functions that need a stack, and hands the rest to funcs.
func (f frame) function(e *ir.Expr, call *ir.Pair, variant string) ir.Value {
	switch call.Key {
	case "get_param":
		return f.getParam(e, call.Value)
	case "get_resource":
		return f.getResource(e, call.Value)
	case "Ref":
		return f.ref(e, call.Value)
	case "get_attr", "Fn::GetAtt":
		return f.getAttr(e, call, variant)
	case "get_file":
		return f.getFile(e, call.Value)
	case "resource_facade", "Fn::ResourceFacade":
		return f.resourceFacade(e, call)
	case "yaql":
		return f.yaql(e, call.Value)
	case "Fn::FindInMap":
		return f.findInMap(e, call.Value)
	case "Fn::GetAZs":
		return f.availabilityZones(e, call.Value)
	case "and", "or", "not", "Fn::And", "Fn::Or", "Fn::Not":
		return truthValue(f.logic(call)).At(e.Span)
	case "equals", "Fn::Equals":
		variant = "Equals"
	case "contains":
		variant = "Contains"
	}
	return f.pure(e, call, variant)
}

func (f frame) pure(e *ir.Expr, call *ir.Pair, variant string) ir.Value {
	fn, known := funcs.Lookup(call.Key, variant)
	args := f.arguments(call.Value, fn.Separate)
	if !known {
		return ir.Derived(ir.AnyType.Plain(), args).At(e.Span)
	}
	if fault := fn.Check(call.Value, f.isComputed); fault != nil {
		return f.fail(stepOf(call.Key, fault), functionFault(e, args, fault))
	}
	result, fault := fn.Run(args)
	switch {
	case fault != nil && fault.Limit:
		f.stack.run.refuse(e.Span, "%s", fault.Message)
		return ir.Poison()
	case fault != nil && fault.Uncertain:
		f.warn(functionFault(e, args, fault))
		return ir.Derived(ir.AnyType.Plain(), args).At(e.Span)
	case fault != nil:
		return f.fail(evaluated, functionFault(e, args, fault))
	case result.Trail() != nil && result.Len() == 0: // an argument passed through
		return result.Via(e.Span, nil)
	}
	return f.stack.run.computed(result.At(e.Span), e.Span)
}

// stepOf returns when Heat meets a fault in arguments as they are written.
func stepOf(function string, fault *funcs.Fault) reach {
	switch {
	case !fault.Static:
		return evaluated
	case function == "make_url" || function == "repeat" && slices.Contains(fault.Path, "for_each"):
		return validated
	}
	return parsed
}

// arguments evaluates a call's arguments. Where Heat takes them apart first, one
// that an if leaves out is null and keeps its place.
func (f frame) arguments(args *ir.Expr, separate bool) ir.Value {
	if !separate || args == nil || args.Kind == ir.ScalarExpr || f.isComputed(args) {
		return f.value(args)
	}
	return f.collection(args, func(e *ir.Expr) (ir.Value, ir.Truth) { return f.value(e), ir.Yes })
}

func functionFault(e *ir.Expr, args ir.Value, fault *funcs.Fault) ir.Diagnostic {
	at, _ := e.Pairs[0].Value.Descend(fault.Path...)
	d := ir.Errorf(ruleFunction, at.Place().Or(e.Span), "%s", fault.Message)
	d.Help = fault.Help
	if origin := valueAt(args, fault.Path).Origin(); !e.Span.Contains(origin) {
		d = d.Also(origin, "the value comes from here")
	}
	return d
}

func valueAt(v ir.Value, path []string) ir.Value {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.Items()) {
			v = v.Items()[i]
		} else {
			v, _ = v.Lookup(step)
		}
	}
	return v
}
