package deploy

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "script-input-type",
	Summary:  "a number or a boolean as the input of a script",
	Severity: ir.Warning,
	Run:      findTypedScriptInputs,
})

func findTypedScriptInputs(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		isScript := func(group ir.Value) bool { return group.Text() == "script" }
		if d.Config == nil || d.IsIdle() || !slices.ContainsFunc(groupsOf(d.Config), isScript) {
			continue
		}
		if d.Server != nil && d.Server.Owner() != d.Server { // the library's hook takes any type
			continue
		}
		for i, input := range d.Config.Properties.Get("inputs").Items() {
			name, declared := input.Get("name"), input.Get("type")
			if name.IsHole() || declared.Text() != "Number" && declared.Text() != "Boolean" {
				continue
			}
			values := d.Properties.Get("input_values")
			value, given := values.Lookup(name.Text())
			if values.IsHole() || given && !isBareScalar(value) || !given && isEmptyOrOpen(input.Get("default")) {
				continue
			}
			f := pass.Findingf(d.Config.Place("inputs", strconv.Itoa(i), "type"), "a script cannot take input %s as a %s", name, guest.Show(declared))
			f.Label = "the agent turns only String inputs into text"
			f.Effect = "the script hook crashes as it sets the environment, and the deployment fails"
			f = guest.Also(f, d.Place("input_values", name.Text()), "deployment %q runs it with a value that is not text", guest.Name(d.Node))
			if f.Span.Text() == declared.Text() {
				f.Edits = []ir.Edit{{Span: f.Span, Text: "String"}}
			}
			pass.Report(d.Node, guest.Mappings(f, d.Config).Helpf("declare the input with type: String"))
		}
	}
}

// isBareScalar reports whether v is certain to be null, a number or a boolean.
func isBareScalar(v ir.Value) bool {
	kind := v.Type().Kind
	return v.IsNull() || kind == ir.NumberType || kind == ir.IntegerType || kind == ir.BooleanType
}

// isEmptyOrOpen reports whether a default may stay text. Heat converts any but "".
func isEmptyOrOpen(v ir.Value) bool {
	return v.IsHole() || v.Kind() == ir.StringKind && v.Text() == ""
}
