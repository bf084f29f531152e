package parameter

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Parameters.Define(rule.Rule{
	Name:     "impossible-comparison",
	Summary:  "an equals that is false for every value of its parameter",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for _, t := range calls.Templates.Of(pass) {
			for _, args := range calls.ArgsOf(t.Module, function.Equals) {
				if len(args.Items) == 2 && !compare(pass, args.Items[0], args.Items[1]) {
					compare(pass, args.Items[1], args.Items[0])
				}
			}
			for _, args := range calls.ArgsOf(t.Module, function.Contains) {
				if len(args.Items) == 2 {
					compareItems(pass, args.Items[0], args.Items[1])
				}
			}
		}
	},
})

// compareItems reports a number or a boolean that is sought in a list parameter.
func compareItems(pass *rule.Pass, sought, list *ir.Expr) {
	p := calls.ParameterAt(list)
	if p == nil || p.Type.Kind != ir.ListType || !sought.Scalar.IsNumber() && sought.Scalar.Kind() != ir.BoolKind {
		return
	}
	d := pass.Findingf(sought.Span, "the items of parameter %q are strings, so it never contains %s", p.Name, sought.Scalar)
	d.Effect = "the comparison is always false"
	pass.Report(nil, d.Also(p.NameSpan, "declared here").Helpf("put the value in quotes"))
}

// compare reports a parameter that can never equal the other side, and says
// whether it did.
func compare(pass *rule.Pass, side, other *ir.Expr) bool {
	p := calls.ParameterAt(side)
	// A json parameter keeps an empty string as it is.
	if p == nil || p.Type.Kind == ir.AnyType || p.Type.Kind == ir.JSONType {
		return false
	}
	literal, kind := other.Data(), other.Data().Type().Kind
	if call := other.Call(); call != nil {
		kind = call.Result.Kind
	} else if len(other.Pairs) == 1 || other.Kind == ir.BadExpr { // a misspelt call has its own finding
		return false
	}
	var d ir.Diagnostic
	switch refusing := refusedBy(p, literal); {
	case kind != ir.AnyType && kind != ir.JSONType && family(kind) != family(p.Type.Kind):
		d = pass.Findingf(other.Span, "parameter %q is a %s, which never equals a %s", p.Name, p.Type.Kind, family(kind))
		d = d.Also(p.NameSpan, "declared here").Helpf("compare it with a %s", p.Type.Kind)
	case other.Kind == ir.ScalarExpr && refusing.Kind != "" && !p.Hidden:
		d = pass.Findingf(other.Span, "parameter %q can never be %s", p.Name, literal).Also(refusing.Span, "it is not among these")
	default:
		return false
	}
	d.Effect = "the comparison is always false"
	pass.Report(nil, d)
	return true
}

// family joins the kinds that can be equal in Python, where true is 1.
func family(kind ir.TypeKind) string {
	if kind == ir.BooleanType || kind == ir.IntegerType || kind == ir.NumberType {
		return "boolean or number"
	}
	return kind.String()
}

// refusedBy returns the list of allowed values that lacks v, or a constraint of no kind.
func refusedBy(p *ir.Parameter, v ir.Value) ir.Constraint {
	return collect.First(p.Type.Constraints, func(c ir.Constraint) bool {
		return c.Kind == ir.AllowedValues && !v.IsNull() && conform.Satisfies(c, p.Type, v) == ir.No
	})
}
