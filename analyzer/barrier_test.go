package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// So many servers wait for so many subnets that a barrier takes the place of their edges.
func TestRulesSeeThroughABarrier(t *testing.T) {
	const text = `-- main.yaml --
heat_template_version: 2021-04-16
resources:
  net: {type: OS::Neutron::Net}
  handle: {type: OS::Heat::WaitConditionHandle}
  wait: {type: OS::Heat::WaitCondition, properties: {handle: {get_resource: handle}, timeout: 60}}
  last: {type: OS::Neutron::Subnet, depends_on: %s, properties: {network: {get_resource: net}, cidr: 10.1.0.0/24}}
  sender:
    type: OS::Nova::Server
    properties:
      flavor: f
      image: i
      networks: [{network: {get_resource: net}}]
      user_data_format: RAW
      user_data: {str_replace: {template: "#!/bin/sh\nSEND", params: {SEND: {get_attr: [handle, curl_cli]}}}}
`
	check := func(count int, awaited string) (found []string, barriers int) {
		var more strings.Builder
		for i := range count {
			fmt.Fprintf(&more, "  s%d: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.%[1]d.0/24}}\n", i)
			fmt.Fprintf(&more, "  v%d: {type: OS::Nova::Server, properties: {flavor: f, image: i, networks: [{network: {get_resource: net}}]}}\n", i)
		}
		files := fixture{txtar.Parse([]byte(fmt.Sprintf(text, awaited) + more.String()))}
		result := analyzer.Check(project.Open(files, "/", project.Options{}).Compile(compiler.Inputs{Template: "/main.yaml"}), analyzer.Options{})
		for _, d := range result.Diagnostics {
			if d.Severity != ir.Info {
				found = append(found, fmt.Sprint(d.Span, d.Rule, d.Message, len(d.Related)))
			}
		}
		return found, len(result.Graph.Root.Barriers)
	}
	for awaited, rule := range map[string]string{"net": "", "sender": "cycle", "wait": "signal-deadlock"} {
		want, _ := check(2, awaited)
		got, barriers := check(70, awaited)
		if barriers == 0 || !slices.Equal(got, want) || (rule == "") != (got == nil) || !strings.Contains(fmt.Sprint(got), rule) {
			t.Errorf("waiting for %s gives %q with %d barriers, and %q with edges", awaited, got, barriers, want)
		}
	}
}
