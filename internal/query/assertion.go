package query

import (
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// An Assertion is a question about a whole stack after a run. It sees resources,
// outputs and changes. It is safe for concurrent use.
type Assertion struct {
	query   Query
	checked *ast.AST
	source  source
}

// An Outcome is what an assertion is about.
type Outcome struct {
	Resources *Scope
	Outputs   ir.Value // a map
	Changes   ir.Value // a list, as in a preview's JSON
}

// ChangeType returns the type of an item of changes. A field that the JSON leaves out reads as empty.
func ChangeType() *ir.Type {
	record := func(fields map[*ir.Type]string) *ir.Type {
		t := &ir.Type{Kind: ir.MapType}
		for of, names := range fields {
			for name := range strings.FieldsSeq(names) {
				t.Fields = append(t.Fields, &ir.Field{Name: name, Type: of})
			}
		}
		slices.SortFunc(t.Fields, func(a, b *ir.Field) int { return strings.Compare(a.Name, b.Name) })
		return t
	}
	listOf := func(elem *ir.Type) *ir.Type { return &ir.Type{Kind: ir.ListType, Elem: elem} }
	text, flag, number := ir.StringType.Plain(), ir.BooleanType.Plain(), ir.IntegerType.Plain()
	difference := record(map[*ir.Type]string{listOf(nil): "path", nil: "before after sketch", flag: "unknown drift", number: "old_index"})
	cause := record(map[*ir.Type]string{listOf(text): "through", text: "because file parameter", number: "line"})
	return record(map[*ir.Type]string{
		text: "address type action from imported", flag: "possible erases retained external delete_action temporary",
		listOf(text): "because", listOf(difference): "diff", listOf(cause): "causes",
	})
}

// An assertionEnvironment is shared, since to make one costs more than to check an expression.
type assertionEnvironment struct {
	sync.Mutex // the checker writes to declared

	env      *cel.Env
	declared *declarations
	changes  *ir.Type
}

var assertions = sync.OnceValues(func() (*assertionEnvironment, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, err
	}
	e := &assertionEnvironment{changes: &ir.Type{Kind: ir.ListType, Elem: ChangeType()}}
	e.declared = &declarations{Provider: base.CELTypeProvider(), objects: map[string]*ir.Type{}, variables: []string{"resources", "outputs", "changes"}}
	e.env, err = base.Extend(cel.CustomTypeProvider(e.declared), cel.EnableMacroCallTracking(),
		cel.Variable("resources", cel.ListType(e.declared.typeOf("resources", resourceType(nil)))),
		cel.Variable("outputs", cel.MapType(types.StringType, types.DynType)),
		cel.Variable("changes", e.declared.typeOf("changes", e.changes)))
	return e, err
})

// CompileAssertion is like [Compile].
func CompileAssertion(expression string, at ir.Span) (*Assertion, []ir.Diagnostic) {
	e, err := assertions()
	if err != nil {
		return nil, []ir.Diagnostic{ir.Errorf("", at, "the expression cannot be checked: %v", err)}
	}
	e.Lock()
	defer e.Unlock()
	a := &Assertion{source: source{expression, at}}
	var faults []ir.Diagnostic
	if a.checked, faults = a.query.build(e.env, e.declared, expression, at); faults != nil {
		return nil, faults
	}
	return a, nil
}

// CheckOutputs finds the outputs that the assertion reads, and that the template does not have.
func (a *Assertion) CheckOutputs(template *ir.Module) (faults []ir.Diagnostic) {
	for _, e := range ast.MatchDescendants(ast.NavigateAST(a.checked), ast.KindMatcher(ast.SelectKind)) {
		s := e.AsSelect()
		if name := s.FieldName(); s.Operand().AsIdent() == "outputs" && !s.IsTestOnly() && template.Output(name) == nil {
			d := ir.Errorf("", a.source.word("outputs."+name, 0), "the template has no output %q", name)
			faults = append(faults, d.Suggest(name, spelling.Among(template.Outputs, name, func(o *ir.Output) string { return o.Name })))
		}
	}
	return faults
}

// Ask evaluates the assertion. Unless it holds, facts has a sentence on each value that it rests on, with no secret.
func (a *Assertion) Ask(o Outcome) (answer Answer, facts []string) {
	e, _ := assertions() // it has been made
	r := &reading{scope: o.Resources, given: map[string]part{"outputs": {value: o.Outputs}, "changes": {value: o.Changes, typ: e.changes}}}
	if answer = a.query.answer(r); answer.Truth == ir.Yes {
		return answer, nil
	}
	e.Lock()
	defer e.Unlock()
	return answer, newExplainer(e.env, a.checked, r).explain(a.checked.Expr())
}
