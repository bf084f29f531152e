package workspace

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// Each template is sound, thanks to a declaration that the edit does not name.
func TestAPreviewBlamesNothingOnWhatIsOutOfFocus(t *testing.T) {
	const server = "  server: {type: OS::Nova::Server, properties: {image: a, flavor: b, networks: [network: c], user_data_format: SOFTWARE_CONFIG}}\n"
	const port = "  port: {type: OS::Neutron::Port, properties: {network: c}}\n"
	needsServer := &rule.Rule{Name: "needs-server", Severity: ir.Error, Run: func(p *rule.Pass) {
		for n := range p.Nodes("OS::Neutron::Port") {
			if len(slices.Collect(p.Nodes("OS::Nova::Server"))) == 0 {
				p.Report(n, p.Findingf(n.Resource.NameSpan, "there is no server"))
			}
		}
	}}
	for _, test := range []struct {
		name, outputs, rest, added, settings string
		extra                                []*rule.Rule
	}{
		{name: "selector", rest: server, added: `  app: {type: OS::Heat::PuppetSoftwareConfig, properties: {hosted_on: {where: "properties.flavor == 'b'"}}}` + "\n"},
		{
			name: "signal", outputs: "outputs: {notify: {value: {get_attr: [handle, curl_cli]}}}\n",
			rest: "  handle: {type: OS::Heat::WaitConditionHandle}\n",
			added: `  wait: {type: OS::Heat::WaitCondition, properties: {handle: {get_resource: handle}, timeout: 60}}
  late: {type: OS::Nova::Server, depends_on: wait, properties: {image: a, flavor: b, networks: [network: c], user_data_format: RAW,
    user_data: {list_join: ["\n", ["#!/bin/sh", {get_attr: [handle, curl_cli]}]]}}}
`,
		},
		{
			name: "policy", rest: server, added: port,
			settings: `policies: [{name: has-server, match: "OS::Neutron::Port", require: "resources.exists(r, r.kind == 'OS::Nova::Server')"}]`,
		},
		{name: "embedder's rule", rest: server, added: port, extra: []*rule.Rule{needsServer}},
	} {
		t.Run(test.name, func(t *testing.T) {
			previews := 0
			w := New(t.Context(), Options{Check: analyzer.Options{Extra: test.extra}, Publish: func(_ string, _ *int32, all []ir.Diagnostic) {
				previews++
				for _, d := range all {
					if d.Severity == ir.Error {
						t.Errorf("the preview shows %s: %s", d.Rule, d.Message)
					}
				}
			}})
			dir := filepath.ToSlash(t.TempDir())
			w.Set(dir+"/hotc.yaml", "version: 1\n"+test.settings, 1)
			p := &previewer{Workspace: w, last: map[string]preview{}}
			for version, added := range []string{"", test.added} {
				w.Set(dir+"/main.yaml", "heat_template_version: wallaby\n"+test.outputs+"resources:\n"+test.rest+added, int32(version))
				p.show(w.present(), dir+"/main.yaml")
			}
			if previews != 2 {
				t.Errorf("there were %d previews, want 2", previews)
			}
		})
	}
}
