package openstack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// diffs previews, and gives each difference on a line, with a star if it undoes drift.
func (p *project) diffs(resources ...string) string {
	p.t.Helper()
	result, err := p.backend().Preview(p.Context(), p.compile(resources))
	p.heard(result, err)
	var lines []string
	for _, c := range result.Changes {
		for _, d := range c.Diff {
			lines = append(lines, fmt.Sprintf("%s %s%s %s", c.Action, c.Address.Name(), map[bool]string{true: "*"}[d.Drift], d.AsDrift()))
		}
	}
	return strings.Join(lines, "\n")
}

func (p *project) expectQuiet(resources ...string) {
	p.t.Helper()
	if p.expect("changes", p.preview(resources...), ""); p.said != "<nil>\n" {
		p.t.Errorf("the preview says: %s", p.said)
	}
}

var (
	firewall = some("web", "Neutron::SecurityGroup", "name: web", "rules: [{protocol: tcp, port_range_min: 443, port_range_max: 443}]")
	nic      = some("nic", "Neutron::Port", "name: nic", "network: private", "security_groups: [@web]")
)

func TestDriftIsShownAndUndone(t *testing.T) {
	floating := some("ip", "Neutron::FloatingIP", "floating_network: public", "port_id: @nic")
	for name, test := range map[string]struct {
		resources []string
		meddle    func(*project)
		want      string
	}{
		"a port loses its groups": {
			[]string{firewall, nic}, func(p *project) { p.only("port")["security_groups"] = ir.List() }, `update nic* security_groups[0] is missing: "0000`,
		},
		"a rule is added": {
			[]string{firewall},
			func(p *project) {
				p.add("security_group_rule", `{"security_group_id": %q, "direction": "ingress", "ethertype": "IPv4", "protocol": "udp"}`, p.only("security_group").id())
			},
			`update web* rules[1] was added: {"direction":"ingress","ethertype":"IPv4","protocol":"udp"}`,
		},
		"a rule is deleted": {
			[]string{firewall}, func(p *project) { p.drop("security_group_rule", p.only("security_group_rule", "protocol", "tcp")) }, "update web* rules[0] is missing",
		},
		"a default rule is deleted": {
			[]string{firewall}, func(p *project) { p.drop("security_group_rule", p.only("security_group_rule", "ethertype", "IPv6")) }, "lets IPv6 out is gone",
		},
		"a value_spec changes": {
			[]string{some("n", "Neutron::Net", "name: n", "value_specs: {mtu: 1400}")},
			func(p *project) { p.only("network", "name", "n")["mtu"] = ir.Int(1300) }, "update n* value_specs.mtu is 1300, not 1400",
		},
		"an address is detached": {
			[]string{firewall, nic, floating}, func(p *project) { p.only("floatingip")["port_id"] = ir.Null() }, "update ip* port_id is missing",
		},
		"a server's address is detached": {
			[]string{some("ip", "Neutron::FloatingIP", "floating_network: public"), server("networks: [{subnet: private-subnet, floating_ip: @ip}]")},
			func(p *project) { p.only("floatingip")["port_id"] = ir.Null() }, "update db* networks[0].floating_ip is missing",
		},
		"a server is unplugged": {[]string{server()}, func(p *project) { p.unplug(p.only("port")) }, "update db* networks[0] is missing"},
		"a server loses its groups": {
			[]string{firewall, server("security_groups: [@web]", "networks: [{subnet: private-subnet}]")},
			func(p *project) { p.only("port")["security_groups"] = ir.List() }, "update db* security_groups[0] is missing",
		},
		"a server is resized": {
			[]string{server()},
			func(p *project) {
				p.only("server")["flavor"] = fields.Wrap("id", p.only("flavor", "name", "m1.small")["id"])
			}, `not "m1.tiny"`,
		},
		"a server gains metadata": {
			[]string{server("metadata: {a: [1]}")},
			func(p *project) { p.only("server").merge(p.json(`{"metadata": {"a": "[1]", "b": "2"}}`)) }, `update db* metadata.b was added: "2"`,
		},
		"an image loses a property": {
			[]string{image("extra_properties: {a: b}")}, func(p *project) { delete(p.only("image", "name", "app"), "a") }, `update app* extra_properties.a is missing: "b"`,
		},
		"a container without a name is opened": {
			[]string{some("files", "Swift::Container", "X-Container-Read: 'p1:ann'")},
			func(p *project) {
				for name, b := range p.containers {
					if name != "hotc-state" {
						b.header.Set("X-Container-Read", ".r:*")
					}
				}
			},
			`update files* X-Container-Read is ".r:*", not "p1:ann"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.apply(test.resources...)
			test.meddle(p)
			if got := p.diffs(test.resources...); !strings.Contains(got, test.want) || strings.Contains(got, "\n") {
				t.Errorf("the preview has\n%s\nwant one line with %s", got, test.want)
			}
			p.request.KeepDrift = true
			p.expectQuiet(test.resources...)
			p.request.KeepDrift = false
			p.apply(test.resources...)
			p.expectQuiet(test.resources...)
		})
	}
}

func TestAnAddedRuleIsNoEditOfADeletedOne(t *testing.T) {
	p := newProject(t)
	group := some("web", "Neutron::SecurityGroup", "rules: [{protocol: tcp, port_range_min: 443, port_range_max: 443}, {protocol: icmp}]")
	p.apply(group)
	p.only("security_group_rule", "protocol", "tcp").merge(p.json(`{"port_range_min": 22, "port_range_max": 22}`))
	lines := strings.Split(p.diffs(group), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], "rules[1] was added") || !strings.Contains(lines[1], "rules[0] is missing") {
		t.Errorf("the preview has %q", lines)
	}
}

func TestAPortGetsItsAddressBack(t *testing.T) {
	p := newProject(t)
	port := some("nic", "Neutron::Port", "network: private", "fixed_ips: [{subnet: private-subnet}]")
	p.apply(port)
	address := p.only("port")["fixed_ips"]
	p.only("port")["fixed_ips"] = ir.List()
	p.expect("changes", p.apply(port), "update nic")
	p.expect("address", p.only("port")["fixed_ips"].Sorted().String(), address.Sorted().String())
}

func TestAnUnpluggedServerGetsItsAddressBack(t *testing.T) {
	for entry, want := range map[string]string{"{network: private}": "update db, create link", "{subnet: private-subnet}": "update db"} {
		t.Run(entry, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			resources := []string{
				server("networks: [" + entry + "]"), some("ip", "Neutron::FloatingIP", "floating_network: public"),
				some("link", "Neutron::FloatingIPAssociation", "floatingip_id: @ip", "port_id: {get_attr: [db, addresses, private, 0, port]}"),
				some("told", "Heat::SoftwareConfig", "config: {get_attr: [db, addresses, private, 0, addr]}"),
			}
			p.apply(resources...)
			address := p.only("port")["fixed_ips"]
			p.unplug(p.only("port"))
			p.expect("changes", p.apply(resources...), want)
			p.expect("address", p.only("port")["fixed_ips"].String(), address.String())
			p.expect("the floating IP's port", p.only("floatingip").text("port_id"), p.only("port").id())
			p.expectQuiet(resources...)
		})
	}
}

func TestDriftReachesNothingThatReadsTheResource(t *testing.T) {
	p := newProject(t)
	resources := []string{firewall, nic, server("user_data: {str_replace: {template: A B, params: {A: {get_attr: [nic, name]}, B: {get_attr: [nic, mac_address]}}}}")}
	p.apply(resources...)
	p.only("port", "name", "nic").merge(p.json(`{"name": "other", "mac_address": "fa:16:3e:ff:ff:ff"}`))
	p.expect("preview", p.preview(resources...), "update nic")
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/ports/") {
			w.WriteHeader(http.StatusForbidden)
			return true
		}
		return false
	}
	p.fails("403", resources...)
	p.before = nil
	p.expect("preview after a failure", p.preview(resources...), "update nic")
	p.expect("changes", p.apply(resources...), "update nic")
}

func TestDriftThatNoUpdateUndoesIsOnlyReported(t *testing.T) {
	p := newProject(t)
	p.apply(server(), volume())
	debian := p.only("image", "name", "debian")
	p.only("server")["image"], p.only("volume")["size"] = fields.Wrap("id", debian["id"]), ir.Int(5)
	p.expect("changes", p.apply(server(), volume()), "")
	p.expectSaid(`warning[drift]: "data" was changed outside hotc: size is 5, not 1`)
	p.expectSaid(fmt.Sprintf(`warning[drift]: "db" was changed outside hotc: image is %q, not "cirros"`, debian.id()))

	accepted := []string{server("image: debian", "image_update_policy: REPLACE"), volume("size: 5")}
	p.expect("changes", p.apply(accepted...), "update data, update db")
	p.expect("events", p.only("server").text("_events")+p.only("volume").text("_events"), "")
	p.expectQuiet(accepted...)
}

func TestANewerImageUnderTheSameNameIsNoDrift(t *testing.T) {
	p := newProject(t)
	p.apply(server())
	p.only("image", "name", "cirros").set("name", "cirros-old")
	p.add("image", `{"name": "cirros", "status": "active"}`)
	p.expectQuiet(server())
}

func TestANewerFlavorUnderTheSameNameIsNoDrift(t *testing.T) {
	p := newProject(t)
	tiny := p.only("flavor", "name", "m1.tiny")
	p.apply(server("flavor: " + tiny.id()))
	db := p.only("server")
	db["flavor"] = db["flavor"].With("original_name", ir.String("m1.tiny"))
	tiny.set("name", "retired")
	p.add("flavor", `{"name": "m1.tiny"}`)
	p.expectQuiet(server("flavor: " + tiny.id()))
}

func TestAServerInErrorIsReportedAndLeftAlone(t *testing.T) {
	p := newProject(t)
	p.apply(server("name: db"))
	p.only("server").merge(p.json(`{"status": "ERROR", "name": "other", "fault": {"message": "the host is down"}}`))
	p.expect("changes", p.apply(server("name: db")), "")
	p.expectSaid("warning[in-error]")
	p.expectSaid("the host is down")
	p.expectSaid(`name is "other", not "db"`)
}

func TestPortsThatNeutronHidesAreNotDetached(t *testing.T) {
	p := newProject(t)
	p.apply(server())
	p.only("server").merge(p.json(`{"addresses": {"private": [{"addr": "10.0.0.5"}]}}`))
	p.Roles = []string{"reader"}
	p.expectQuiet(server())
}

func TestKeptDriftOutlivesAnUpdateOfSomethingElse(t *testing.T) {
	inEachLayout(t, func(p *project) {
		p.apply(volume("name: data", "description: one", "metadata: {a: b}"))
		data := p.only("volume")
		data["name"], data["metadata"] = ir.String("other"), data["metadata"].With("a", ir.String("c")).With("driver", ir.String("own"))
		p.request.IgnoreDrift = runtime.IgnoreDrift{{Address: "*", Properties: []string{"name"}}}
		edited := volume("name: data", "description: two", "metadata: {a: b, c: d}")
		p.expect("diff", p.diffs(edited), `update data description is "one", not "two"
update data* metadata.a is "c", not "b"
update data metadata.c is missing: "d"`)
		p.apply(edited)
		p.expect("volume", data.shown("name", "description", "metadata"), `["other", "two", {"driver": "own", "a": "b", "c": "d"}]`)
	})
}

func TestAMisspeltIgnoreDriftIsPointedOut(t *testing.T) {
	p := newProject(t)
	p.request.IgnoreDrift = runtime.IgnoreDrift{{Address: "d*", Properties: []string{"nmae", "size"}}, {Address: "web/*", Properties: []string{"name"}}}
	p.preview(volume())
	p.expectSaid(`the property "nmae"`)
	p.expectSaid(`names "web", and the template has no such resource`)
	p.expect("warnings", fmt.Sprint(strings.Count(p.said, "warning")), "2")
}

func TestDriftShowsNoSecret(t *testing.T) {
	p := newProject(t)
	resources := []string{some("token", "Heat::RandomString"), server("name: db", "metadata: {token: {get_attr: [token, value]}}")}
	p.apply(resources...)
	db := p.only("server")
	token := db["metadata"].Get("token").Text()
	db.merge(p.json(`{"name": "is %s", "metadata": {"token": "the-one-set-by-hand"}}`, token))
	status, _ := json.Marshal(p.checked("db"))
	for _, shown := range []string{p.diffs(resources...), string(status)} {
		if strings.Contains(shown, token) || strings.Contains(shown, "by-hand") || strings.Count(shown, ir.Mask) != 3 {
			t.Errorf("it shows %s", shown)
		}
	}
}

func TestDriftCostsOneListingForEachType(t *testing.T) {
	calls := func(count int) []string {
		p := newProject(t)
		p.layout = fmt.Sprintf("inner: {type: OS::Heat::ResourceGroup, properties: {count: %d, resource_def: {type: inner.yaml}}}", count)
		resources := []string{
			firewall, nic, server("networks: [{port: @nic}]"), volume(), image(),
			some("mount", "Cinder::VolumeAttachment", "volume_id: @data", "instance_uuid: @db"),
			some("ip", "Neutron::FloatingIP", "floating_network: public"), some("link", "Neutron::FloatingIPAssociation", "floatingip_id: @ip", "port_id: @nic"),
			some("router", "Neutron::Router"), some("gateway", "Neutron::RouterGateway", "router_id: @router", "network: public"),
		}
		if result, err := p.backend().Apply(p.Context(), p.compile(resources)); err != nil {
			t.Fatal(result.Diagnostics, err)
		}
		before := len(p.Seen().Requests)
		p.expectQuiet(resources...)
		return p.Seen().Requests[before:]
	}
	if few, many := calls(2), calls(45); len(few) != len(many) {
		t.Errorf("with 2 of each it asks %q, and with 45 %q", few, many)
	}
}

func TestTypesShareTheListingsOfPortsAndRules(t *testing.T) {
	p := newProject(t)
	resources := []string{
		some("web", "Neutron::SecurityGroup"), rule(), bootingServer, some("port", "Neutron::Port", "network: private"), server("networks: [port: @port]"),
		some("net", "Neutron::Net"), some("subnet", "Neutron::Subnet", "network: @net", "cidr: 10.9.0.0/24"), some("router", "Neutron::Router"),
		some("link", "Neutron::RouterInterface", "router: @router", "subnet: @subnet"),
	}
	p.apply(resources...)
	before := len(p.Seen().Requests)
	p.expect("changes", p.preview(resources...), "")
	asked := strings.Join(p.Seen().Requests[before:], "\n")
	if strings.Count(asked, "/ports") != 1 || strings.Count(asked, "/security-group") != 1 {
		t.Errorf("it asks:\n%s", asked)
	}
}

func TestAFailedListingOfPortsIsNoDrift(t *testing.T) {
	p := newProject(t)
	resources := []string{bootingServer, "other" + bootingServer}
	p.apply(resources...)
	refusals := 0
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		forBoth := len(r.URL.Query()["device_id"]) > 1
		if forBoth {
			refusals++
			w.WriteHeader(http.StatusRequestURITooLong)
		}
		return forBoth
	}
	if p.expectQuiet(resources...); refusals == 0 {
		t.Error("the ports were not listed together")
	}
}
