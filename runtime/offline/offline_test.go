package offline_test

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/offline"
)

// No parameter has a value, and the server stands where a case puts its own.
const template = `heat_template_version: 2021-04-16
parameters:
  a: {type: string}
  b: {type: string}
  n: {type: number}
  flag: {type: boolean}
  names: {type: comma_delimited_list}
  data: {type: json}
  secret: {type: string, hidden: true}
conditions:
  is_a: {equals: [{get_param: a}, x]}
  is_b: {equals: [{get_param: b}, x]}
resources:
  port: {type: OS::Neutron::Port, properties: {network: private}}
  other: {type: OS::Neutron::Port, properties: {network: private}}
  it: `

type oneFile string

func (f oneFile) ReadFile(name string) ([]byte, error) {
	if path.Base(name) != "main.yaml" {
		return nil, fs.ErrNotExist
	}
	return []byte(f), nil
}

func changes(t *testing.T, before, after string) string {
	t.Helper()
	request := func(resource string) runtime.ApplyRequest {
		program, findings := compiler.New(oneFile(template + resource + "\n")).Compile(compiler.Inputs{Template: "/main.yaml"})
		if ir.HasErrors(findings) {
			t.Fatal(findings)
		}
		return runtime.ApplyRequest{Stack: "s", Program: program, Controls: runtime.Controls{AllowDataLoss: []ir.Address{"*"}}}
	}
	cloud := offline.New()
	if _, findings := cloud.Assume(request(before)); ir.HasErrors(findings) {
		t.Fatal(findings)
	}
	result, err := cloud.Preview(request(after), false)
	if err != nil {
		t.Fatal(err, result.Diagnostics)
	}
	var all []string
	for _, c := range result.Changes {
		if c.Action != runtime.Keep {
			all = append(all, fmt.Sprintf("%s%s %s", c.Action, map[bool]string{true: "?"}[c.Possible], c.Address))
		}
	}
	return strings.Join(all, ", ")
}

// A ? marks a change that is only possible. Each side by itself must give no change.
func TestUnknowns(t *testing.T) {
	server := func(userData string) string {
		return "{type: OS::Nova::Server, properties: {flavor: f, image: i, networks: [{network: n}], user_data: " + userData + "}}"
	}
	volume := func(more, size string) string {
		return "{type: OS::Cinder::Volume, " + more + "properties: {size: " + size + "}}"
	}
	group := func(count, size string) string {
		return "{type: OS::Heat::ResourceGroup, properties: {count: " + count + ", resource_def: {type: OS::Cinder::Volume, properties: {name: 'v%index%', size: " + size + "}}}}"
	}
	withReader := func(group string) string {
		return group + "\n  reader: " + server("{list_join: [',', {get_attr: [it, refs]}]}")
	}
	script := func(text, params string) string {
		return server("{str_replace: {template: '" + text + "', params: {" + params + "}}}")
	}
	booted := func(image string) string { return strings.Replace(server("x"), "image: i", "image: "+image, 1) }
	for name, c := range map[string]struct{ before, after, want string }{
		"another parameter":         {server("{get_param: a}"), server("{get_param: b}"), "replace? it"},
		"a parameter for a literal": {server("x"), server("{get_param: a}"), "replace? it"},
		"a literal for a parameter": {server("{get_param: a}"), server("x"), "replace? it"},
		"another key":               {server("{get_param: [data, x]}"), server("{get_param: [data, y]}"), "replace? it"},
		"another attribute":         {server("{get_attr: [port, name]}"), server("{get_attr: [other, name]}"), "replace? it"},
		"another index":             {server("{get_attr: [port, fixed_ips, 0, ip_address]}"), server("{get_attr: [port, fixed_ips, 1, ip_address]}"), "replace? it"},
		"another resource":          {server("{get_resource: port}"), server("{get_resource: other}"), "replace it"},
		"text around a secret":      {script("run P", "P: {get_param: secret}"), script("run -v P", "P: {get_param: secret}"), "replace it"},
		"a placeholder's new name":  {script("run P", "P: {get_attr: [port, name]}"), script("run Q", "Q: {get_attr: [port, name]}, R: 1"), ""},
		"an unknown template":       {server("{str_replace: {template: {get_param: a}, params: {P: 1}}}"), server("{str_replace: {template: {get_param: a}, params: {Q: 1}}}"), "replace? it"},
		"another delimiter":         {server("{list_join: [',', {get_param: names}]}"), server("{list_join: [';', {get_param: names}]}"), "replace? it"},
		"another digest":            {server("{digest: [md5, {get_param: a}]}"), server("{digest: [sha1, {get_param: a}]}"), "replace? it"},
		"another query":             {server("{yaql: {expression: $.data.x, data: {get_param: data}}}"), server("{yaql: {expression: $.data.y, data: {get_param: data}}}"), "replace? it"},
		"another test":              {server("{if: [is_a, x, y]}"), server("{if: [is_b, x, y]}"), "replace? it"},
		"another branch":            {server("{if: [is_a, x, y]}"), server("{if: [is_a, x, z]}"), "replace? it"},
		"the same test, by name":    {server("{if: [is_a, x, y]}"), server("{if: [{equals: [{get_param: a}, x]}, x, y]}"), ""},
		"an edit under a condition": {volume("condition: is_a, ", "1"), volume("condition: is_a, ", "2"), "update? it"},
		"another condition":         {volume("condition: is_a, ", "1"), volume("condition: {not: is_a}, ", "1"), "delete? it"},
		"a new condition":           {volume("", "1"), volume("condition: {get_param: flag}, ", "1"), "delete? it"},
		"no more condition":         {volume("condition: is_a, ", "1"), volume("", "1"), "create? it"},
		"an edit of all members":    {group("{get_param: n}", "1"), group("{get_param: n}", "2"), "update? it/0"},
		"an unknown count":          {group("1", "1"), group("{get_param: n}", "1"), "create? it, delete? it/0"},
		"what reads a group":        {withReader(group("{get_param: n}", "1")), withReader(group("{get_param: n}", "2")), "update? it/0"},
		"another name":              {booted("debian"), booted("ubuntu"), "update it"},
		"an id for a name":          {booted("debian"), booted("0b6f3c1e-5d0a-4c57-9a51-7c1f0f1f2a10"), "update? it"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, pair := range [][3]string{{c.before, c.before, ""}, {c.after, c.after, ""}, {c.before, c.after, c.want}} {
				if got := changes(t, pair[0], pair[1]); got != pair[2] {
					t.Errorf("from %s\nto %s\ngives %q, want %q", pair[0], pair[1], got, pair[2])
				}
			}
		})
	}
}

func TestACycleThroughABarrierIsFound(t *testing.T) {
	text := template + "{type: OS::Neutron::Subnet, depends_on: p7, properties: {network: private, cidr: 10.1.0.0/24}}\n"
	for i := range 70 {
		text += fmt.Sprintf("  p%d: {type: OS::Neutron::Port, properties: {network: private}}\n", i)
		text += fmt.Sprintf("  s%d: {type: OS::Neutron::Subnet, properties: {network: private, cidr: 10.0.%[1]d.0/24}}\n", i)
	}
	program, _ := compiler.New(oneFile(text)).Compile(compiler.Inputs{Template: "/main.yaml"})
	if _, findings := offline.New().Assume(runtime.ApplyRequest{Stack: "s", Program: program}); len(findings) != 1 || findings[0].Rule != "cycle" {
		t.Errorf("the findings are %v", findings)
	}
}
