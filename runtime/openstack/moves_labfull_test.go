//go:build lab && labfull

package openstack_test

import (
	"fmt"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestMovesAndReplace(t *testing.T) {
	t.Parallel()
	const template = `heat_template_version: 2021-04-16
resources:
  port: {type: OS::Neutron::Port, properties: {network: private}}
  %s
outputs:
  server: {value: %s}
`
	const server = "{type: OS::Nova::Server, properties: {flavor: m1.tiny, image: cirros, networks: [{port: {get_resource: port}}, {network: private, port_extra_properties: {admin_state_up: true}}]}}"
	p, folder := labtest.NewProject(t), t.TempDir()
	h := &heir{Project: p, t: t, folder: folder, stack: p.Stack("moves"), inputs: []string{"main.yaml"}}
	write(t, folder, "main.yaml", fmt.Sprintf(template, "web: "+server, "{get_attr: [web, name]}"))
	name := h.run("apply").Get("outputs", "server")
	h.ids = p.IDs()

	write(t, folder, "main.yaml", fmt.Sprintf(template, "app: {type: OS::Heat::ResourceGroup, properties: {resource_def: "+server+"}}", "{get_attr: [app, resource.0.name]}"))
	h.expectRefused("`moved: {web: app/0}`")
	p.Same("the name", h.run("apply", "--move", "web=app/0").Get("outputs", "server"), name)
	h.expectSettled("--move", "web=app/0")

	if ir.Equal(h.run("apply", "--replace", "app").Get("outputs", "server"), name) {
		t.Error("the server was not replaced")
	}
	h.run("preview", "--replace", "app", "--exit-code")
	h.destroy()
}
