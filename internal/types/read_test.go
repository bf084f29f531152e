package types_test

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

func TestReadingBack(t *testing.T) {
	const same = ""
	for name, test := range map[string]struct{ kind, properties, object, want string }{
		"names and ids":        {"Neutron::Port", `{"network": "a", "security_groups": ["b", "id-c", "", "id-b"]}`, `{"network_id": "id-a", "security_groups": ["id-c", "id-b"]}`, same},
		"a name that is gone":  {"Neutron::Port", `{"network": "gone"}`, `{"network_id": "id-a"}`, same},
		"another group":        {"Neutron::Port", `{"security_groups": ["a", "b"]}`, `{"security_groups": ["id-z", "id-b"]}`, `{"security_groups": ["b", "id-z"]}`},
		"what is left open":    {"Neutron::Port", `{"name": "", "fixed_ips": [], "dns_name": "x"}`, `{"name": "n", "fixed_ips": [{"subnet_id": "id-a"}]}`, same},
		"a port that Nova has": {"Neutron::Port", `{"device_owner": "mine"}`, `{"device_owner": "compute:nova"}`, same},
		"spelling": {
			"Neutron::Port", `{"mac_address": "FA:16:3E:00:00:01", "allowed_address_pairs": [{"ip_address": "FD00:0::1/128", "mac_address": null}]}`,
			`{"mac_address": "fa:16:3e:00:00:01", "allowed_address_pairs": [{"ip_address": "fd00::1", "mac_address": "fa:16:3e:00:00:01"}]}`, same,
		},
		"addresses that Neutron chose": {
			"Neutron::Port", `{"fixed_ips": [{"subnet": "a"}, {"subnet": "a", "ip_address": "10.0.0.1"}]}`,
			`{"fixed_ips": [{"subnet_id": "id-a", "ip_address": "10.0.0.1"}, {"subnet_id": "id-a", "ip_address": "10.0.0.2"},
			{"subnet_id": "id-6", "ip_address": "fd00::f816:3eff:fe00:1"}]}`, same,
		},
		"another address": {
			"Neutron::Port", `{"fixed_ips": [{"ip_address": "10.0.0.1"}]}`, `{"fixed_ips": [{"subnet_id": "id-a", "ip_address": "10.0.0.2"}]}`,
			`{"fixed_ips": [{"subnet": "id-a", "ip_address": "10.0.0.2"}]}`,
		},
		"value_specs outrank": {
			"Neutron::Net", `{"shared": false, "value_specs": {"shared": "true", "mtu": "1400", "unshown": 1}}`, `{"shared": true, "mtu": 1400}`, same,
		},
		"a subnet as filled in": {
			"Neutron::Subnet", `{"cidr": "10.0.0.5/24", "gateway_ip": "~", "allocation_pools": [], "tags": ["b", "a"]}`,
			`{"cidr": "10.0.0.0/24", "gateway_ip": null, "allocation_pools": [{"start": "10.0.0.1"}], "tags": ["a", "b"]}`, same,
		},
		"the order of resolvers": {"Neutron::Subnet", `{"dns_nameservers": ["a", "b"]}`, `{"dns_nameservers": ["b", "a"]}`, `{"dns_nameservers": ["b", "a"]}`},
		"a gateway": {
			"Neutron::Router", `{"external_gateway_info": {"network": "a", "enable_snat": true}}`,
			`{"external_gateway_info": {"network_id": "id-a", "enable_snat": false, "external_fixed_ips": [{"subnet_id": "id-s"}]}}`,
			`{"external_gateway_info": {"network": "a", "enable_snat": false}}`,
		},
		"a flavor by its id":     {"Nova::Server", `{"flavor": "id-a", "image": "b"}`, `{"flavor": {"original_name": "a"}, "image": ""}`, same},
		"a type that is hidden":  {"Cinder::Volume", `{"volume_type": "id-a"}`, `{"volume_type": "gone"}`, same},
		"a cell that is down":    {"Nova::Server", `{"name": "a", "metadata": {"a": "b"}, "flavor": "a"}`, `{"status": "UNKNOWN"}`, same},
		"a key with a line feed": {"Nova::KeyPair", `{"public_key": "k\n"}`, `{"public_key": "k"}`, same},
		"a group of each age":    {"Nova::ServerGroup", `{"policies": ["affinity"]}`, `{"policies": ["affinity"]}`, same},
		"a driver's metadata": {
			"Cinder::Volume", `{"metadata": {"a": "b"}, "read_only": false, "volume_type": "id-t"}`, `{"metadata": {"a": "b", "lun": "7"}, "volume_type": "t"}`, same,
		},
		"a converted image":   {"Glance::Image", `{"disk_format": "qcow2", "location": "u", "is_public": false}`, `{"disk_format": "raw", "visibility": "shared"}`, same},
		"a deactivated image": {"Glance::WebImage", `{"active": true}`, `{"status": "deactivated"}`, `{"active": false}`},
		"Swift's spelling": {
			"Swift::Container", `{"X-Container-Read": ".referrer:*, .rlistings", "X-Container-Meta": {"my_key": " 1", "empty": ""}}`,
			`{"X-Container-Read": ".r:*,.rlistings", "X-Container-Meta-My-Key": "1"}`, same,
		},
	} {
		given := parse(t, test.properties)
		in := trait.Input{Properties: given, Given: given.Keys(), ID: func(_ string, name ir.Value, _ ...string) ir.Value {
			if name.Text() == "gone" {
				return ir.Null()
			}
			return ir.String("id-" + strings.TrimPrefix(name.Text(), "id-"))
		}}
		request, want := types.Of("OS::"+test.kind).Request, given
		if test.want != same {
			want = parse(t, test.want)
		}
		if got := request.Read(in, parse(t, test.object)); !ir.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", name, got.PythonJSON(), want.PythonJSON())
		}
		if in.Given = nil; !ir.Equal(request.Read(in, parse(t, test.object)), given) {
			t.Errorf("%s: a default was read back", name)
		}
	}
}
