package query_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

const template = `
heat_template_version: 2021-04-16
parameters:
  open: {type: string}
  wanted: {type: boolean}
  password: {type: string, hidden: true, default: hunter2}
resources:
  port: {type: OS::Neutron::Port, properties: {network: private}}
  web:
    type: OS::Nova::Server
    metadata: {role: front}
    properties:
      flavor: m1.large
      image: {get_param: open}
      admin_pass: {get_param: password}
      key_name: {if: [{get_param: wanted}, demo]}
      tags: [a, {get_param: open}]
      metadata: {owner: ann, z: "", a: ""}
      networks: [{port: {get_resource: port}}, {network: public}]
`

type oneFile string

func (f oneFile) ReadFile(string) ([]byte, error) { return []byte(f), nil }

func instantiate(tb testing.TB, text string) *ir.Graph {
	tb.Helper()
	program, compiled := compiler.New(oneFile(text)).Compile(compiler.Inputs{Template: "/main.yaml"})
	graph, evaluated := eval.Instantiate(program, eval.Options{})
	if found := ir.Merge(compiled, evaluated); ir.HasErrors(found) {
		tb.Fatal(found[0].Message)
	}
	return graph
}

func server() *ir.Type { return schemas.For(nil).Type("OS::Nova::Server").Properties }

func ask(t *testing.T, graph *ir.Graph, expression string) query.Answer {
	t.Helper()
	q, faults := query.Compile(expression, ir.Span{}, server())
	if q == nil {
		t.Fatalf("%s: %s", expression, faults[0].Message)
	}
	return q.Ask(graph.Node("web"), query.NewScope(graph.Root))
}

func TestAnswers(t *testing.T) {
	graph := instantiate(t, template)
	for _, test := range []struct {
		expression string
		want       ir.Truth
		path       string // checked for No
	}{
		{`properties.flavor in ['m1.tiny', 'm1.small']`, ir.No, "properties.flavor"},
		{`properties.flavor.lowerAscii().startsWith('m1.')`, ir.Yes, ""},
		{`properties.flavor.split('.')[1] == 'large'`, ir.Yes, ""},
		{`properties.flavor_update_policy == 'RESIZE'`, ir.Yes, ""},
		{`properties.availability_zone != ''`, ir.No, "properties.availability_zone"},
		{`has(properties.availability_zone)`, ir.No, "properties.availability_zone"},
		{`properties.security_groups.size() == 0 && !properties.config_drive`, ir.Yes, ""},
		{`properties.metadata.all(k, properties.metadata[k] != '')`, ir.No, "properties.metadata.z"},
		{`has(properties.metadata.owner) && !('team' in properties.metadata)`, ir.Yes, ""},
		{`resource.name == 'web' && resource.address == 'web' && resource.kind == 'OS::Nova::Server'`, ir.Yes, ""},
		{`resource.metadata.role == 'back'`, ir.No, "metadata.role"},
		{`resource.name == 'db'`, ir.No, ""},
		{`resources.exists(r, r.kind == 'OS::Neutron::Port' && r.properties.network == 'private')`, ir.Yes, ""},
		{`resources.filter(r, has(r.properties.flavor)).size() == 1`, ir.Yes, ""},

		{`properties.image == 'cirros'`, ir.Maybe, ""},
		{`properties.image in ['cirros']`, ir.Maybe, ""},
		{`has(properties.image)`, ir.Yes, ""},
		{`!has(properties.key_name)`, ir.Maybe, ""},
		{`properties.image == 'cirros' && properties.flavor == 'm1.tiny'`, ir.No, "properties.flavor"},
		{`properties.image == 'cirros' || properties.flavor == 'm1.large'`, ir.Yes, ""},
		{`properties.networks.all(n, n.network != 'public')`, ir.No, "properties.networks.1.network"},
		{`properties.networks.all(n, n.port != 'x' && n.network != 'public')`, ir.No, "properties.networks.1.network"},
		{`properties.networks.exists(n, n.port == 'x')`, ir.Maybe, ""},
		{`properties.tags.size() == 2`, ir.Yes, ""},
		{`'b' in properties.tags`, ir.Maybe, ""},
		{`['a', 'b'] == properties.tags`, ir.Maybe, ""},
		{`properties.tags != ['a', 'b']`, ir.Maybe, ""},
		{`properties.tags.join(',') == 'a,b'`, ir.Maybe, ""},
		{`properties.tags.map(t, t + 'x').exists(t, t == 'bx')`, ir.Maybe, ""},
	} {
		got := ask(t, graph, test.expression)
		if path := strings.Join(got.Path, "."); got.Truth != test.want || got.Err != nil || test.want == ir.No && path != test.path {
			t.Errorf("%s: got %v at %q (%v), want %v at %q", test.expression, got.Truth, path, got.Err, test.want, test.path)
		}
	}
}

func TestResourcesAreUnknownWhileOneMayNotExist(t *testing.T) {
	graph := instantiate(t, template+"  extra: {type: OS::Heat::None, condition: {get_param: wanted}}\n")
	if got := ask(t, graph, `resources.size() == 2`); got.Truth != ir.Maybe {
		t.Errorf("got %v", got)
	}
}

func TestFailures(t *testing.T) {
	graph := instantiate(t, template)
	if got := ask(t, graph, `properties.metadata.team == 'x'`); got.Truth != ir.No || !strings.Contains(fmt.Sprint(got.Err), "team") {
		t.Errorf("a missing key gives %v", got)
	}
	if got := ask(t, graph, `properties.metadata[properties.admin_pass] == 'x'`); got.Err == nil || strings.Contains(fmt.Sprint(got), "hunter2") {
		t.Errorf("a secret key gives %v", got)
	}
	for _, costly := range []string{
		strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(x, ", 9) + "true" + strings.Repeat(")", 9),
		"[] == " + strings.Repeat("[0,1,2,3,4,5,6,7,8,9].map(x, ", 9) + "x" + strings.Repeat(")", 9),
		"['ab'].all(s, " + strings.Repeat("[s+s+s+s].all(s, ", 20) + "s != ''" + strings.Repeat(")", 21),
		"[[1]].all(l, " + strings.Repeat("[l+l+l+l].all(l, ", 20) + "2 in l" + strings.Repeat(")", 21),
	} {
		if got := ask(t, graph, costly); !errors.Is(got.Err, query.ErrCost) {
			t.Errorf("%s gives %v", costly, got)
		}
	}
}

func TestMistakesArePlacedInTheScalar(t *testing.T) {
	for _, test := range []struct{ written, expression, want string }{
		{`properties.flavour == 'x'`, "", `1:12 flavour: there is no field "flavour" here; did you mean "flavor"?`},
		{`"'é' == \"é\" && properties.imgae != ''"`, `'é' == "é" && properties.imgae != ''`, `1:29 imgae: there is no field "imgae" here; did you mean "image"?`},
		{">-\n  properties.networks.all(n,\n  n.network != n.networ)", "properties.networks.all(n, n.network != n.networ)", `3:18 networ: there is no field "networ" here; did you mean "network"?`},
		{"|\n  true &&\n  propertys.name == ''\n", "true &&\npropertys.name == ''\n", `3:3 propertys: there is no variable "propertys"; did you mean "properties"?`},
		{`properties.name.startWith('a')`, "", `1:17 startWith: there is no function "startWith"; did you mean "startsWith"?`},
		{`resources.all(r, r.knid != '')`, "", `1:20 knid: there is no field "knid" here; did you mean "kind"?`},
		{`properties.flavor > 3`, "", `1:19 >: > cannot be applied to (string, int)`},
		{`properties.flavor`, "", `1:1 properties.flavor: the expression must give true or false, but gives string`},
		{`properties.name = 'a'`, "", `1:17 =: the expression is not valid CEL`},
		{`properties.name.matches('(')`, "", `1:25 ': invalid matches argument`},
	} {
		if test.expression == "" {
			test.expression = test.written
		}
		q, faults := query.Compile(test.expression, ir.Span{File: ir.NewFile("f", test.written), End: len(test.written)}, server())
		if q != nil || len(faults) != 1 {
			t.Errorf("%s: got %v", test.written, faults)
			continue
		}
		d := faults[0]
		if got := fmt.Sprintf("%s %s: %s; %s", d.Span, d.Span.Text(), d.Message, d.Help); !strings.HasPrefix(got, "f:"+test.want) {
			t.Errorf("got  %s\nwant f:%s", got, test.want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`properties.networks.all(n, has(n.port)) || resource in resources`)
	f.Add("'%s'.format([properties]) == string(dyn(resource))\n&& {resource: 1}.size() > é")
	graph := instantiate(f, template)
	f.Fuzz(func(t *testing.T, expression string) {
		at := ir.Span{File: ir.NewFile("f", expression), End: len(expression)}
		q, faults := query.Compile(expression, at, server())
		for _, d := range faults {
			if !at.Contains(d.Span) {
				t.Errorf("%s is outside the expression", d.Message)
			}
		}
		if q != nil && strings.Contains(fmt.Sprint(q.Ask(graph.Node("web"), query.NewScope(graph.Root))), "hunter2") && !strings.Contains(expression, "hunter") {
			t.Error("the answer shows a secret")
		}
	})
}

func BenchmarkAsk(b *testing.B) {
	graph := instantiate(b, template)
	q, _ := query.Compile(`properties.flavor in ['m1.tiny', 'm1.small']`, ir.Span{}, server())
	for b.Loop() {
		q.Ask(graph.Node("web"), nil)
	}
}
