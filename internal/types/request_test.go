package types_test

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

func parse(t *testing.T, text string) ir.Value {
	t.Helper()
	v, err := ir.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// input gives each name the id "NAME@PATH".
func input(t *testing.T, properties string) trait.Input {
	return trait.Input{Properties: parse(t, properties), Name: "physical", ID: func(_ string, name ir.Value, path ...string) ir.Value {
		return ir.String(name.Text() + "@" + strings.Join(path, "."))
	}}
}

func TestRequests(t *testing.T) {
	for _, test := range []struct{ kind, changed, properties, want string }{
		{
			"Neutron::Port", "", `{"network": "n", "qos_policy": "", "tags": ["a"], "security_groups": ["", "web"], "no_fixed_ips": false,
			"fixed_ips": [{"subnet": "s", "ip_address": null}], "admin_state_up": true, "value_specs": {"admin_state_up": false}}`,
			`{"port": {"name": "physical", "network_id": "n@network", "security_groups": ["web@security_groups.1"],
			"fixed_ips": [{"subnet_id": "s@fixed_ips.0.subnet"}], "admin_state_up": false}}`,
		},
		{
			"Neutron::Port", "name security_groups qos_policy dns_name port_security_enabled fixed_ips", `{}`,
			`{"port": {"name": "physical", "security_groups": ["default@security_groups.0"], "qos_policy_id": null, "dns_name": ""}}`,
		},
		{"Neutron::Subnet", "gateway_ip host_routes", `{"gateway_ip": ""}`, `{"subnet": {"gateway_ip": null, "host_routes": []}}`},
		{"Neutron::FloatingIP", "fixed_ip_address", `{"port_id": "p"}`, `{"floatingip": {"port_id": "p@port_id"}}`},
		{"Neutron::FloatingIP", "port_id", `{"port_id": ""}`, `{"floatingip": {"port_id": null}}`},
		{
			"Cinder::Volume", "", `{"size": 1, "name": "", "read_only": true, "image": "i", "scheduler_hints": {"a": "b"}}`,
			`{"volume": {"name": "physical", "size": 1, "imageRef": "i@image"}, "OS-SCH-HNT:scheduler_hints": {"a": "b"}}`,
		},
		{
			"Nova::Server", "", `{"flavor": "f", "image": "i", "metadata": {"n": [1]}, "security_groups": ["web"], "user_data_format": "RAW",
			"networks": [{"network": "n", "port": "p"}, {"network": "n", "fixed_ip": "10.0.0.5"}], "block_device_mapping_v2": [{"swap_size": 1}]}`,
			`{"server": {"name": "physical", "flavorRef": "f@flavor", "imageRef": "i@image", "metadata": {"n": "[1]"}, "security_groups": [{"name": "web"}],
			"networks": [{"port": "p@networks.0.port"}, {"uuid": "n@networks.1.network", "fixed_ip": "10.0.0.5"}], "block_device_mapping_v2": [
			{"source_type": "image", "destination_type": "local", "boot_index": 0, "delete_on_termination": true, "uuid": "i@image"},
			{"source_type": "blank", "destination_type": "local", "boot_index": -1, "delete_on_termination": true, "guest_format": "swap", "volume_size": 1}]}}`,
		},
		{
			"Octavia::Pool", "", `{"listener": "l", "protocol": "HTTP", "session_persistence": {"type": "SOURCE_IP", "cookie_name": null}}`,
			`{"pool": {"name": "physical", "listener_id": "l@listener", "protocol": "HTTP", "session_persistence": {"type": "SOURCE_IP"}}}`,
		},
		{"Octavia::PoolMember", "", `{"pool": "p", "subnet": "s", "address": "a"}`, `{"member": {"subnet_id": "s@subnet", "address": "a"}}`},
		{"Designate::Zone", "", `{"name": "a.b.", "type": "PRIMARY", "description": "", "primaries": ["c"]}`, `{"name": "a.b.", "type": "PRIMARY"}`},
		{"Designate::RecordSet", "", `{"zone": "z", "name": "", "type": "A", "records": ["a"]}`, `{"name": "physical", "type": "A", "records": ["a"]}`},
		{"Barbican::Secret", "", `{"payload": "p", "name": null}`, `{"payload": "p", "payload_content_type": "text/plain"}`},
		{"Barbican::Order", "", `{"type": "asymmetric", "algorithm": "rsa", "mode": "cbc"}`, `{"type": "asymmetric", "meta": {"algorithm": "rsa"}}`},
		{
			"Barbican::GenericContainer", "", `{"secrets": [{"name": "a", "ref": "1"}, {"name": "A", "ref": "2"}]}`,
			`{"type": "generic", "secret_refs": [{"name": "a", "secret_ref": "2"}]}`,
		},
		{"Barbican::RSAContainer", "", `{"public_key_ref": "1", "private_key_ref": ""}`, `{"type": "rsa", "secret_refs": [{"name": "public_key", "secret_ref": "1"}]}`},
		{
			"Aodh::PrometheusAlarm", "", `{"query": "q", "threshold": 1, "alarm_actions": ["", "log://"], "ok_queues": ["a b"], "severity": "low"}`,
			`{"name": "physical", "type": "prometheus", "severity": "low", "prometheus_rule": {"comparison_operator": null, "query": "q", "threshold": 1},
			"alarm_actions": ["log://"], "ok_actions": ["trust+zaqar://?queue_name=a+b"], "insufficient_data_actions": []}`,
		},
	} {
		request := types.Of("OS::" + test.kind).Request
		build := request.Create
		if test.changed != "" {
			build = request.Update(strings.Fields(test.changed)...)
		}
		if got := request.Body(build(input(t, test.properties))); !ir.Equal(got, parse(t, test.want)) {
			t.Errorf("%s %s:\n got %s\nwant %s", test.kind, test.changed, got.PythonJSON(), test.want)
		}
	}
}
