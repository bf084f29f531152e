package eval

import (
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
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
	if e.Term != nil {
		return f.term(e)
	}
	f.checkMissedCall(e)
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

func (f frame) term(e *ir.Expr) (v ir.Value, there ir.Truth) {
	switch t := e.Term.(type) {
	case *ir.ParameterRef:
		v = f.getParam(e, t)
	case *ir.ResourceRef:
		v = f.getResource(e, t)
	case *ir.AttributeRef:
		v = f.getAttr(e, t)
	case *ir.FileRef:
		v = f.getFile(e, t.Args)
	case *ir.Choice:
		return f.choose(e, t)
	case *ir.Logic:
		v = f.logic(t).Value().At(e.Span)
	case *bind.InvalidCall:
		v = f.fail(t.Stage, t.Fault)
	case *ir.Call:
		v = f.call(e, t)
	}
	return v, ir.Yes
}

func (f frame) call(e *ir.Expr, call *ir.Call) ir.Value {
	fn := function.Named(call.Function)
	if !fn.IsPure() {
		return fn.Evaluate(caller{f}, e)
	}
	args := f.arguments(call.Args, fn.Separate)
	if fault := fn.Check(call); fault != nil {
		return f.fail(fault.Stage, functionFault(e, args, fault))
	}
	result, fault := fn.Run(call, args)
	switch {
	case fault != nil && fault.Limit:
		return caller{f}.Refuse(e.Span, fault.Message)
	case fault != nil && fault.Uncertain:
		f.warn(functionFault(e, args, fault))
		return ir.Derived(ir.AnyType.Plain(), args).At(e.Span)
	case fault != nil:
		return f.fail(function.Evaluated, functionFault(e, args, fault))
	case result.Trail() != nil && result.Len() == 0: // an argument passed through
		return result.Via(e.Span, nil)
	}
	return f.stack.run.computed(result.At(e.Span), e.Span)
}

// arguments evaluates a call's arguments. Where Heat takes them apart first, one
// that an if leaves out is null and keeps its place.
func (f frame) arguments(args *ir.Expr, separate bool) ir.Value {
	if !separate || args.Kind == ir.ScalarExpr || args.IsComputed() {
		return f.value(args)
	}
	return f.collection(args, func(e *ir.Expr) (ir.Value, ir.Truth) { return f.value(e), ir.Yes })
}

func functionFault(e *ir.Expr, args ir.Value, fault *function.Fault) ir.Diagnostic {
	at, _ := e.Call().Args.Descend(fault.Path...)
	d := ir.Errorf(ruleFunction, at.Place().Or(e.Span), "%s", fault.Message)
	d.Help = fault.Help
	if origin := inspect.At(args, fault.Path).Origin(); !e.Span.Contains(origin) {
		d = d.Also(origin, "the value comes from here")
	}
	return d
}
