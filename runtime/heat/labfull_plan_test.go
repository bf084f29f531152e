//go:build lab && labfull

package heat

import (
	"fmt"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

func TestServersAndPortsAreAsTheTemplateSays(t *testing.T) {
	histories(t, map[string]func(history){"server": revertedServer, "port": revertedPort, "metadata": readMetadata, "member": refusedMember})
}

func revertedServer(h history) {
	const text = `
resources:
  port: {type: OS::Neutron::Port, properties: {network: private}}
  db: {type: OS::Nova::Server, properties: {%s flavor: m1.tiny, image: cirros, networks: [{port: {get_resource: port}}, {subnet: private-subnet}, {network: private}]}}
outputs: {id: {value: {get_resource: db}}}`
	server := output(h.apply(fmt.Sprintf(text, ""), "create db, create port"))
	h.fails(h.request(fmt.Sprintf(text, "availability_zone: nowhere,")), "resource-failed")
	again := output(h.apply(fmt.Sprintf(text, ""), "update db"))
	if ports := h.get(cloud.Compute, "servers", again, "os-interface"); again != server || ports.Len() != 3 {
		h.Errorf("the server was %s, and is %s with %s", server, again, ports.PythonJSON())
	}
}

func revertedPort(h history) {
	const text = "resources: {port: {type: OS::Neutron::Port, properties: {network: %s}}}\noutputs: {id: {value: {get_resource: port}}}"
	port := output(h.apply(fmt.Sprintf(text, "private"), "create port"))
	h.fails(h.request(fmt.Sprintf(text, "public")), "resource-failed")
	if again := output(h.apply(fmt.Sprintf(text, "private"), "update port")); again != port || h.get(cloud.Network, "ports", port).Get("fixed_ips").Len() != 1 {
		h.Errorf("the port was %s, and is %s", port, h.get(cloud.Network, "ports", again).PythonJSON())
	}
}

func readMetadata(h history) {
	const text = `
parameters: {word: {type: string}}
resources:
  gen: {type: OS::Heat::RandomString, properties: {salt: {get_param: word}}}
  web: {type: OS::Heat::DeployedServer, metadata: {word: {get_attr: [gen, value]}}, properties: {software_config_transport: POLL_SERVER_HEAT}}`
	h.apply(text, "create gen, create web", flag("word", "a"))
	h.apply(text, "replace gen, update? web", flag("word", "b"))
}

func refusedMember(h history) {
	const text = `
resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: %d, resource_def: {type: OS::Cinder::Volume, properties: {size: 1}}}}}
outputs: {id: {value: {get_attr: [g, refs, 1]}}}`
	volume := output(h.apply(fmt.Sprintf(text, 2), "create g/0, create g/1"))
	defer h.snapshot(volume)()
	h.fails(h.request(fmt.Sprintf(text, 1)), "resource-failed")
	if again := output(h.apply(fmt.Sprintf(text, 2), "")); again != volume {
		h.Errorf("the volume was %s, and is %s", volume, again)
	}
}

func TestWhatHeatDoesNotShowIsForeseen(t *testing.T) {
	histories(t, map[string]func(history){"gaps": failedGroup, "doubt": doubtfulWipe})
}

func failedGroup(h history) {
	const text = "resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 1, %s resource_def: {type: OS::Heat::TestResource, properties: {fail: %t}}}}}"
	h.apply(fmt.Sprintf(text, "removal_policies: [{resource_list: ['0']}],", false), "create g/1")
	h.fails(h.request(fmt.Sprintf(text, "", true)), "resource-failed")
	h.apply(fmt.Sprintf(text, "", false), "replace g/1")
}

func doubtfulWipe(h history) {
	const text = `
parameters: {protocol: {type: string}}
resources:
  word: {type: OS::Heat::TestResource, properties: {value: {get_param: protocol}}}
  group: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: {get_attr: [word, output]}}]}}
  ssh: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: group}, protocol: tcp, port_range_min: 22, port_range_max: 22}}
outputs: {id: {value: {get_resource: ssh}}}`
	h.apply(text, "create group, create ssh, create word", flag("protocol", "udp"))
	h.get(cloud.Network, "security-group-rules", output(h.apply(text, "update? group, replace? ssh, update word", flag("protocol", "icmp"))))
}
