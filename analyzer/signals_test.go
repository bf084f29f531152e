package analyzer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
)

// fleet is a group of nodes that each signal one handle and get a deployment.
func fleet(tb testing.TB, size int) *ir.Graph {
	tb.Helper()
	archive := txtar.Parse(fmt.Appendf(nil, `-- main.yaml --
heat_template_version: 2021-04-16
resources:
  handle: {type: OS::Heat::WaitConditionHandle}
  ready:
    type: OS::Heat::WaitCondition
    properties: {handle: {get_resource: handle}, timeout: 60, count: %[1]d}
  nodes:
    type: OS::Heat::ResourceGroup
    properties:
      count: %[1]d
      resource_def: {type: node.yaml, properties: {notify: {get_attr: [handle, curl_cli]}}}
-- node.yaml --
heat_template_version: 2021-04-16
parameters:
  notify: {type: string}
resources:
  boot:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: {list_join: [" ", [{get_param: notify}, '-d ''{"status": "SUCCESS"}''']]}
  server:
    type: OS::Nova::Server
    properties: {image: a, flavor: b, user_data_format: SOFTWARE_CONFIG, user_data: {get_resource: boot}}
  waits:
    type: OS::Heat::SoftwareDeployment
    properties: {server: {get_resource: server}}
  silent:
    type: OS::Heat::SoftwareDeployment
    properties: {server: {get_resource: server}, signal_transport: NO_SIGNAL}
`, size))
	program, compiled := compiler.New(fixture{archive}).Compile(compiler.Inputs{Template: "/main.yaml"})
	graph, evaluated := eval.Instantiate(program, eval.Options{})
	if faults := slices.Concat(compiled, evaluated); ir.HasErrors(faults) {
		tb.Fatal(describe(faults[0]))
	}
	return graph
}

func TestSignalEdges(t *testing.T) {
	var got []string
	for from, edges := range analyzer.SignalEdges(fleet(t, 2)) {
		for _, e := range edges {
			got = append(got, fmt.Sprintf("%s %s %s at %s", from.Address, e.Reason, e.To.Address, e.Span))
		}
	}
	slices.Sort(got)
	want := []string{
		"nodes/0/waits signal nodes/0/server at /node.yaml:15:26",
		"nodes/1/waits signal nodes/1/server at /node.yaml:15:26",
		"ready signal nodes at /main.yaml:6:26",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkGuestRules(b *testing.B) {
	rules := slices.DeleteFunc(analyzer.Rules(), func(r *rule.Rule) bool {
		return !slices.ContainsFunc([]string{"deploy", "signal", "transport"}, func(family string) bool {
			_, err := os.Stat(filepath.Join("internal", family, r.Name+".md"))
			return err == nil
		})
	})
	for _, nodes := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			target := &catalog.Target{Version: 1}
			subject := rule.Subject{Graph: fleet(b, nodes/5-1), Target: target}
			for b.Loop() {
				rule.Apply(subject, rules...)
			}
		})
	}
}

// TestGuestEdits applies the edits of a page's bad example, which must mend it.
func TestGuestEdits(t *testing.T) {
	names := []string{"user-data-format", "user-data-ignored", "deployment-input", "script-input-type", "config-group", "transport"}
	for _, name := range names {
		for _, ending := range []string{"\n", "\r\n"} {
			p := example(t, builtIn(name).Page, "Bad")
			text := strings.ReplaceAll(string(p.Files[0].Data), "\n", ending)
			p.Files[0].Data = []byte(text)
			var edits []ir.Edit
			for _, d := range p.build(t) {
				edits = append(edits, d.Edits...)
			}
			slices.SortFunc(edits, func(a, b ir.Edit) int { return b.Span.Start - a.Span.Start })
			for _, e := range edits {
				text = text[:e.Span.Start] + e.Text + text[e.Span.End:]
			}
			if strings.Count(text, "\n") != strings.Count(text, ending) {
				t.Errorf("%s: the edit mixes line endings", name)
			}
			p.Files[0].Data = []byte(text)
			for _, d := range p.build(t) {
				if d.Severity != ir.Info {
					t.Errorf("%s: after the edit: %s", name, describe(d))
				}
			}
		}
	}
}
