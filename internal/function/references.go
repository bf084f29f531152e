package function

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// These functions name a part of the template, or choose between parts. Each
// becomes a term of its own, which the evaluator knows.
var (
	_ = define(Function{
		Names: []string{"get_param"}, Takes: ParameterPath, Usage: "name or [name, path…]",
		Doc: "A parameter's value, or a part of it.",
	})
	_ = define(Function{
		Names: []string{"get_resource"}, Takes: ResourceName, Usage: "resource",
		Doc: "A resource's ID. It makes this wait for that resource.",
	})
	_ = define(Function{
		Names: []string{"Ref"}, Takes: AnyName, Usage: "name", Instead: "get_param or get_resource",
		Doc: "A parameter's value, or a resource's ID.",
	})
	_ = define(Function{
		Names: []string{"get_attr", "Fn::GetAtt"}, Takes: AttributePath, Usage: "[resource, attribute, path…]",
		Doc: "A resource's attribute, or in HOT a part of it. It makes this wait for that resource.",
	})
	_ = define(Function{
		Names: []string{"get_file"}, Takes: FilePath, Usage: "path", Result: ir.StringType,
		Doc: "The content of a file. The path is written out, and starts at this template.",
	})
	_ = define(Function{
		Names: []string{"if", "Fn::If"}, Takes: Branches, Usage: "[condition, then, else]",
		Doc: "One of two values. The other is never evaluated.",
	})
	_ = logic("not", ir.Not, "condition", "The opposite of a condition.")
	_ = logic("Fn::Not", ir.Not, "[condition]", "The opposite of a condition.")
	_ = logic("and Fn::And", ir.And, "[condition…]", "Whether all conditions hold.")
	_ = logic("or Fn::Or", ir.Or, "[condition…]", "Whether any condition holds.")
)

func logic(names string, operator ir.Operator, usage, doc string) *Function {
	return define(Function{Names: strings.Fields(names), Takes: Conditions, Operator: operator, Usage: usage, Doc: doc, Result: ir.BooleanType})
}
