package bind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

type text string

func (t text) ReadFile(string) ([]byte, error) { return []byte(t), nil }

// table gives a template's terms with their types, and its uses.
func table(template string) (terms, uses []string) {
	m := compiler.New(text(template)).Document("/t.yaml", input.Template).Module
	for _, e := range m.Calls {
		_, term, _ := strings.Cut(fmt.Sprintf("%T %s", e.Term, e.Call().Result.Kind), ".")
		terms = append(terms, term)
	}
	kinds := [...]string{ir.ReadsParameter: "read", ir.ListsParameter: "list", ir.NamesResource: "resource", ir.ReadsAttribute: "attribute", ir.TestsCondition: "test"}
	for _, use := range m.Uses {
		uses = append(uses, kinds[use.Kind]+" "+use.Name.Span.Text())
	}
	return terms, uses
}

func TestBothFormatsGiveTheSameTerms(t *testing.T) {
	wantTerms := []string{"Logic boolean", "Call boolean", "ParameterRef number", "Choice any", "ResourceRef any", "AttributeRef any"}
	wantUses := []string{"read n", "resource a", "test big", "resource a", "attribute a"}
	for _, template := range []string{`
heat_template_version: 2021-04-16
parameters: {n: {type: number}}
conditions: {big: {not: {equals: [{get_param: n}, 1]}}}
resources:
  a: {type: T}
  b: {type: T, depends_on: a, properties: {x: {if: [big, {get_resource: a}, {get_attr: [a, ip]}]}}}
`, `
AWSTemplateFormatVersion: '2010-09-09'
Parameters: {n: {Type: Number}}
Conditions: {big: {"Fn::Not": [{"Fn::Equals": [{Ref: n}, 1]}]}}
Resources:
  a: {Type: T}
  b: {Type: T, DependsOn: a, Properties: {x: {"Fn::If": [big, {Ref: a}, {"Fn::GetAtt": [a, ip]}]}}}
`} {
		if terms, uses := table(template); !slices.Equal(terms, wantTerms) || !slices.Equal(uses, wantUses) {
			t.Errorf("the terms are %q and the uses %q in%s", terms, uses, template)
		}
	}
}

func TestAnAliasMeansWhatFitsItsPlace(t *testing.T) {
	m := compiler.New(text(`
heat_template_version: 2021-04-16
conditions: {same: &same {equals: [&join {list_join: ["", []]}, ""]}}
outputs: {data: {value: *same}, joined: {value: *join}}
`)).Document("/t.yaml", input.Template).Module
	test := ir.ByName(m.Conditions)["same"].Body.Call()
	if _, refused := test.Args.Items[0].Term.(*bind.InvalidCall); !refused {
		t.Error("a condition may call list_join")
	}
	if _, called := m.Output("joined").Value.Term.(*ir.Call); !called || m.Output("data").Value.Term != nil {
		t.Error("the outputs are read as conditions")
	}
}

func TestAFaultyTemplateKeepsItsUses(t *testing.T) {
	terms, uses := table(`
resources:
  a: {propertes: {x: {Ref: old}, y: {if: [c, {get_attr: b}]}}}
`)
	if got := strings.Join(slices.Concat(terms, uses), ", "); got != "InvalidCall any, Choice any, InvalidCall any, read old, test c, attribute b" {
		t.Error(got)
	}
}
