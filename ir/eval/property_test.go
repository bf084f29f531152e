package eval_test

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/hotc-project/hotc/ir"
)

// expression draws template text that mixes functions, conditions and values of
// every kind, so that a good share of it is wrong.
func expression(t *rapid.T, depth int) string {
	leaves := []string{
		"a", `"a,b"`, "1", "null", "true", "[a, b]", "{a: b}", "{get_param: s}", "{get_param: n}", "{get_param: l}",
		"{get_param: j}", "{get_param: [j, a]}", "{get_param: [l, 1]}", "{get_attr: [v, value]}", "{get_attr: [g, value]}",
	}
	forms := []string{
		"[%s, %s]", "{a: %s, b: %s}", "{if: [on_, %s, %s]}", "{if: [{not: big}, %s, %s]}", "[{if: [big, %s]}, %s]",
		"{list_join: [%s, %s]}", "{list_concat: [%s, %s]}", "{map_merge: [%s, %s]}", "{str_split: [%s, %s]}",
		"{str_replace: {template: %s, params: {a: %s}}}", "{repeat: {for_each: {a: %s}, template: %s}}", "{contains: [%s, %s]}",
		`{yaql: {expression: "$.data[0]", data: [%s, %s]}}`,
	}
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "value")
	}
	return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), expression(t, depth-1), expression(t, depth-1))
}

// A check with values missing never finds an error in a stack that runs with
// them, and what it takes as known is what the run gives.
func TestUnknownsCauseNoFalseError(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		stack := files{"main.yaml": header + `
parameters:
  s: {type: string}
  n: {type: number}
  b: {type: boolean}
  l: {type: comma_delimited_list}
  j: {type: json}
conditions:
  on_: {get_param: b}
  big: {and: [on_, {equals: [{get_param: n}, 2]}]}
resources:
  v: {type: OS::Heat::Value, properties: {value: {get_param: s}}}
  g:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_param: n}, resource_def: {type: OS::Heat::Value, properties: {value: "m%index%"}}}
  probe: {type: OS::Heat::Value, properties: {value: ` + expression(t, 2) + `}}
outputs:
  out: {value: {get_attr: [probe, value]}}`}
		var all, some []*ir.Binding
		for _, p := range [][]string{{"s", "", "a"}, {"n", "0", "2"}, {"b", "true", "false"}, {"l", "", "x,y"}, {"j", "[]", `{"a": "z"}`}} {
			b := &ir.Binding{Name: p[0], Value: ir.String(rapid.SampledFrom(p[1:]).Draw(t, p[0]))}
			if all = append(all, b); rapid.Bool().Draw(t, "given") {
				some = append(some, b)
			}
		}
		program, _ := stack.compile(all...)
		outputs, failures := apply(program, world{})
		full, certain := stack.build(all...)
		if ir.HasErrors(failures) && !ir.HasErrors(certain) {
			t.Fatalf("the check misses what fails the run:\n%s", describe(failures))
		}
		if ir.HasErrors(certain) {
			return
		}
		partial, found := stack.build(some...)
		if ir.HasErrors(found) {
			t.Fatalf("false error:\n%s", describe(found))
		}
		for _, graph := range []*ir.Graph{full, partial} {
			if ir.Compare(graph.Root.Outputs, outputs) == ir.No {
				t.Fatalf("the check has %s, and the run gives %s", graph.Root.Outputs, outputs)
			}
		}
	})
}

func FuzzInstantiate(f *testing.F) {
	f.Add("parameters: {p: {type: json, default: [1]}}\nconditions: {c: {not: {equals: [{get_param: p}, 1]}}}\n" +
		"resources: {a: {type: main.yaml, condition: c, depends_on: a}}\noutputs: {o: {value: {get_attr: [a, resource.a.o, 0]}}}")
	f.Add("resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: OS::Heat::Value, properties: " +
		"{value: {if: [true, {yaql: {expression: $.data, data: '%index%'}}]}}}}}}\noutputs: {o: {value: {get_attr: [g]}}}")
	f.Fuzz(func(t *testing.T, body string) {
		_, found := files{"main.yaml": header + body}.build()
		for _, d := range found {
			if d.Rule == "" || d.Message == "" || !d.Span.IsValid() || d.Span.End > len(d.Span.File.Text()) {
				t.Errorf("incomplete finding: %s", describe([]ir.Diagnostic{d}))
			}
		}
	})
}
