package bind

import (
	"slices"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// call gives a call its term. The names in one that is invalid are still uses.
func (b *binder) call(e *ir.Expr, inCondition bool) {
	b.module.Calls = append(b.module.Calls, e)
	pair := &e.Pairs[0]
	f := function.Named(pair.Key)
	variant, inTemplates := b.version.Functions[pair.Key]
	call := ir.Call{Function: pair.Key, NameSpan: pair.KeySpan, Variant: variant, Args: pair.Value, Result: f.Result.Plain()}
	switch {
	case f.Takes == function.Branches:
		e.Term = b.choice(call)
	case f.Takes == function.Conditions:
		e.Term = b.logic(call, f.Operator)
	case inCondition:
		pair.Value = b.inCondition(pair.Value)
		call.Args = pair.Value
		e.Term = b.term(call, f.Takes, true)
	default:
		b.value(call.Args)
		e.Term = b.term(call, f.Takes, false)
	}
	switch allowed := b.version.ConditionFunctions; {
	case inCondition && slices.Contains(allowed, pair.Key):
	case !inTemplates:
		d := ir.Errorf(rulename.InvalidFunction, pair.KeySpan, "%s was removed from the language before template version %s", pair.Key, b.version.Date)
		if f.Instead != "" {
			d = d.Helpf("use %s", f.Instead)
		}
		e.Term = invalid(call, function.Validated, d)
	case inCondition:
		d := ir.Errorf(rulename.InvalidCondition, pair.KeySpan, "%s cannot be used in a condition", pair.Key)
		e.Term = invalid(call, function.Parsed, d.Helpf("a condition can use only %s", phrase.List(allowed)))
	}
}

func invalid(call ir.Call, stage function.Stage, fault ir.Diagnostic) ir.Term {
	call.Result = ir.AnyType.Plain()
	return &InvalidCall{Call: call, Stage: stage, Fault: fault}
}

// term returns the term of a call whose arguments are bound.
func (b *binder) term(call ir.Call, takes function.Arguments, inCondition bool) ir.Term {
	name, written := call.Args.Text()
	switch {
	case takes == function.AnyName && !written:
		b.use(ir.ReadsParameter, call.Args)
		b.use(ir.NamesResource, call.Args)
		return invalid(call, function.Evaluated, ir.Errorf(rulename.InvalidFunction, call.Args.Span, "%s takes a name that is written out", call.Function))
	case takes == function.ResourceName, takes == function.AnyName && b.resources[name] != nil && !inCondition:
		b.useAll(ir.NamesResource, call.Args)
		return &ir.ResourceRef{Call: call, Resource: b.resources[name]}
	case takes == function.ParameterPath, takes == function.AnyName:
		return b.parameter(call)
	case takes == function.AttributePath:
		return b.attribute(call)
	case takes == function.FilePath:
		return &ir.FileRef{Call: call}
	}
	return new(call)
}

func (b *binder) parameter(call ir.Call) ir.Term {
	ref := &ir.ParameterRef{Call: call, Name: call.Args}
	if args := call.Args.Items; len(args) > 0 {
		ref.Name, ref.Path = args[0], args[1:]
	}
	if name, _ := ref.Name.Text(); name != "" {
		ref.Parameter = b.parameters[name]
	}
	if ref.Parameter != nil && len(ref.Path) == 0 {
		ref.Result = ref.Parameter.Type
	}
	b.use(ir.ReadsParameter, ref.Name)
	return ref
}

func (b *binder) attribute(call ir.Call) ir.Term {
	if args := call.Args.OneOrMany(); len(args) > 0 {
		b.use(ir.ReadsAttribute, args[0], args[1:]...)
	}
	args, mayAskAll := call.Args.Items, call.Variant == "GetAttAllAttributes"
	refuse := func(help string) ir.Term {
		d := ir.Errorf(rulename.InvalidFunction, call.Args.Span, "%s takes a list of a resource and an attribute", call.Function)
		d.Help = help
		return invalid(call, function.Parsed, d)
	}
	switch {
	case len(args) != 2 && !b.version.IsHOT():
		return refuse("")
	case len(args) == 0:
		return refuse("write get_attr: [resource, attribute]")
	case len(args) == 1 && !mayAskAll:
		return refuse("the attribute can be left out only from heat_template_version 2015-10-15")
	}
	ref := &ir.AttributeRef{Call: call, Name: args[0], Resource: b.resources[args[0].Scalar.Text()], SelectsLast: call.Variant == "GetAttThenSelect"}
	if len(args) > 1 && (!mayAskAll || !args[1].IsNull()) {
		ref.Path = args[1:]
	}
	return ref
}

func (b *binder) choice(call ir.Call) ir.Term {
	var parts [3]*ir.Expr
	for i, arg := range call.Args.OneOrMany() {
		if i == 0 {
			parts[0] = b.condition(arg)
		} else if b.value(arg); i < len(parts) {
			parts[i] = arg
		}
	}
	count := len(call.Args.Items)
	if count == 3 || count == 2 && call.Variant == "IfNullable" {
		return &ir.Choice{Call: call, Condition: parts[0], Then: parts[1], Else: parts[2]}
	}
	d := ir.Errorf(rulename.InvalidFunction, call.Args.Span, "%s takes a list of a condition, the value if it holds and the value if it does not", call.Function)
	if count == 2 {
		d = d.Helpf("the last value can be left out only from heat_template_version 2021-04-16")
	}
	return invalid(call, function.Parsed, d)
}

func (b *binder) logic(call ir.Call, operator ir.Operator) ir.Term {
	operands, bare := call.Args.OneOrMany(), operator == ir.Not && b.version.IsHOT()
	if bare {
		operands = []*ir.Expr{call.Args}
	}
	logic := &ir.Logic{Call: call, Operator: operator}
	for _, operand := range operands {
		logic.Operands = append(logic.Operands, b.condition(operand))
	}
	var want string
	switch count := len(call.Args.Items); {
	case call.Args.IsNull():
		want = "conditions, and has none"
	case operator == ir.Not && !bare && count != 1:
		want = "a list of one condition"
	case operator != ir.Not && count < 2:
		want = "a list of two or more conditions"
	default:
		return logic
	}
	return invalid(call, function.Parsed, ir.Errorf(rulename.InvalidCondition, call.Args.Span, "%s takes %s", call.Function, want))
}

// An InvalidCall is one that Heat refuses whatever the values are, if it takes the
// expression as far as Stage.
type InvalidCall struct {
	ir.Call
	Stage function.Stage
	Fault ir.Diagnostic
}
