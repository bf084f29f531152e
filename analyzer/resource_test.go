package analyzer_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func oneResource(typeName, properties string) string {
	return fmt.Sprintf("heat_template_version: 2021-04-16\nresources:\n  it:\n    type: %s\n    properties:\n      %s\n", typeName, properties)
}

func TestResourceEdits(t *testing.T) {
	const port, group = "OS::Neutron::Port", "OS::Neutron::SecurityGroup"
	for _, test := range []struct{ typeName, properties, old, edited string }{
		{port, `"network_id": a`, "network_id", "network"},
		{port, "{network: a, fixed_ips: [{subnet_id: b}]}", "subnet_id", "subnet"},
		{port, `{network: a, network_id: a}`, "", ""},
		{"OS::Heat::SoftwareDeployments", "{servers: {}, config: a}", "Deployments", "DeploymentGroup"},
		{group, "rules: [{protocol: tcp, port_range_min: 0, port_range_max: 9}]", "min: 0", "min: 1"},
		{group, "rules:\n      - remote_group_id: a", "- ", "- remote_mode: remote_group_id\n        "},
		{group, "rules: [{remote_group_id: a}]", "", ""},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			text := oneResource(test.typeName, test.properties)
			want := strings.ReplaceAll(strings.Replace(text, test.old, test.edited, 1), "\n", ending)
			text = strings.ReplaceAll(text, "\n", ending)
			for _, d := range (fixture{&txtar.Archive{Files: []txtar.File{{Name: "main.yaml", Data: []byte(text)}}}}).build(t) {
				for _, e := range d.Edits {
					text = text[:e.Span.Start] + e.Text + text[e.Span.End:]
				}
			}
			if text != want {
				t.Errorf("got %q, want %q", text, want)
			}
		}
	}
}
