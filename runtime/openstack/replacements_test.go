package openstack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

// answering has a proxy answer some requests itself, with a plain page.
func answering(method, pathEnd string, status int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		matches := r.Method == method && strings.HasSuffix(r.URL.Path, pathEnd)
		if matches {
			http.Error(w, "default backend", status)
		}
		return matches
	}
}

func TestAServerOutlivesItsFailedReplacement(t *testing.T) {
	port, floating := some("port", "Neutron::Port", "network: private"), some("ip", "Neutron::FloatingIP", "floating_network: public")
	for name, test := range map[string]struct {
		before, after string // its networks; ADDRESS is the one that it has on private
		unplugged     int
	}{
		"it has a port":                {"[{port: @port}, {network: other}]", "[{port: @port}, {network: other}]", 1},
		"it has a fixed address":       {"[{network: private, fixed_ip: 10.0.0.9}]", "[{network: private, fixed_ip: 10.0.0.9}]", 1},
		"it had the address by luck":   {"[{network: private}, {network: other}]", "[{network: private, fixed_ip: ADDRESS}]", 1},
		"hotc made its port":           {"[{subnet: private-subnet}]", "[{subnet: private-subnet, fixed_ip: ADDRESS}]", 1},
		"Nova chose its network":       {"[{allocate_network: auto}]", "[{network: private, fixed_ip: ADDRESS}]", 1},
		"another address is wanted":    {"[{allocate_network: auto}]", "[{network: private, fixed_ip: 10.0.0.9}]", 0},
		"its floating IP is wanted":    {"[{subnet: private-subnet, floating_ip: @ip}]", "[{subnet: private-subnet, floating_ip: @ip}]", 0},
		"nothing of its own is wanted": {"[{network: private}]", "[{network: private}]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLayout(t, func(p *project) {
				first := []string{port, floating, server("networks: " + test.before)}
				p.apply(first...)
				db := p.only("server")
				held := p.only("port", "device_id", db.id(), "network_id", p.only("network", "name", "private").id())
				p.change("floatingip", p.only("floatingip"), p.json(`{"port_id": %q}`, held.id()))
				wiring, ports := p.wiring(db), len(p.objects["port"])
				after := "networks: " + strings.ReplaceAll(test.after, "ADDRESS", held.addresses()[0])
				for _, zone := range []string{"no-such-zone", "full"} {
					db.set("_events", "")
					p.fails("resource-failed", port, floating, server(after, "availability_zone: "+zone))
					p.apply(first...)
					p.expect("the server", p.only("server").id(), db.id())
					p.expect("its wiring", p.wiring(db), wiring)
					p.expect("what it gave up", db.text("_events"), strings.Repeat("unplug", test.unplugged))
					p.expectCount("port", ports)
				}
				p.apply(port, floating, server(after, "availability_zone: nova"))
				p.only("server", "availability_zone", "nova")
				p.destroy()
				p.expectCount("port", 0)
			})
		})
	}
}

func TestAServerGivesUpAPortFromAnUnfinishedUpdate(t *testing.T) {
	inEachLayout(t, func(p *project) {
		port := some("port", "Neutron::Port", "network: private")
		p.apply(port, server("networks: [{network: private}]"))
		attached := 0
		p.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/os-interface") {
				attached++
			}
			return attached > 1 && answering(http.MethodPost, "/os-interface", http.StatusForbidden)(w, r)
		}
		p.fails("resource-failed", port, server("networks: [{port: @port}, {network: other}]"))
		p.before = nil
		p.apply(port, server("networks: [{port: @port}]", "availability_zone: nova"))
		p.only("port", "device_id", p.only("server", "availability_zone", "nova").id())
	})
}

func TestAPortGetsItsAddressAndFloatingIPBack(t *testing.T) {
	for _, addresses := range []string{"[]", "[{subnet: private-subnet}]", "[{ip_address: 10.0.0.9}]"} {
		inEachLayout(t, func(p *project) {
			stack := func(properties ...string) []string {
				return []string{
					some("port", "Neutron::Port", append(properties, "network: private")...),
					some("ip", "Neutron::FloatingIP", "floating_network: public", "port_id: @port"),
				}
			}
			p.apply(stack("fixed_ips: " + addresses)...)
			port, floating := p.only("port"), p.only("floatingip")
			before := port.shown("id", "fixed_ips") + floating.shown("port_id", "fixed_ip_address")
			replaced := stack("fixed_ips: [{ip_address: "+port.addresses()[0]+"}]", "propagate_uplink_status: true", "replacement_policy: REPLACE_ALWAYS")
			p.before = answering(http.MethodPost, "/ports", http.StatusForbidden)
			p.fails("403", replaced...)
			p.expect("its addresses meanwhile", fmt.Sprint(port.addresses()), "[]")
			p.before = nil
			p.apply(stack("fixed_ips: " + addresses)...)
			p.expect("the port", p.only("port").shown("id", "fixed_ips")+floating.shown("port_id", "fixed_ip_address"), before)
		})
	}
}

func TestAnAddressThatIsTakenMeanwhileIsDoneWithout(t *testing.T) {
	p := newProject(t)
	p.apply(server())
	db, held := p.only("server"), p.only("port")
	p.fails("availability zone", server("networks: [{network: private, fixed_ip: "+held.addresses()[0]+"}]", "availability_zone: typo"))
	p.keep("port", p.draft(held.value().Without("id").With("device_id", ir.String("theirs"))))
	p.apply(server())
	p.expectSaid("cannot have its former address back")
	p.only("port", "device_id", db.id())
}

func key(properties ...string) string {
	return line("key", "Nova::KeyPair", map[string]string{"name": "deploy", "save_private_key": "true"}, properties...)
}

func TestAKeyPairComesBackWithTheSameKey(t *testing.T) {
	inEachLayout(t, func(p *project) {
		user := server("key_name: @key")
		p.apply(key(), user)
		before := p.only("keypair").text("public_key")
		p.fails("invalid", key("public_key: garbage"), user)
		p.expectCount("keypair", 0)
		p.expect("changes", p.apply(key(), user), "update key")
		p.expect("the key", p.only("keypair").text("public_key"), before)
		if state := string(p.containers["hotc-state"].objects["s/state.json"]); !strings.Contains(state, "private part of key") {
			p.t.Error("the private key is lost")
		}
		p.apply(key("public_key: another"), user)
		p.expect("the key", p.only("keypair").text("public_key"), "another")
		p.destroy()
		p.expectCount("keypair", 0)
	})
}

func TestWhatIsRetainedOutlivesItsReplacement(t *testing.T) {
	for name, test := range map[string]struct{ kind, before, after string }{
		"a key pair":                   {"keypair", with(key(), retain), with(key("name: other"), retain)},
		"a key pair, from now on":      {"keypair", key(), with(key("name: other"), retain)},
		"a volume, from now on":        {"volume", volume(), with(volume("availability_zone: nova"), retain)},
		"a server, from now on":        {"server", server(), with(server("availability_zone: nova"), retain)},
		"one that asks for an address": {"server", server(), with(server("availability_zone: nova", "networks: [{network: private, fixed_ip: 10.0.0.9}]"), retain)},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLayout(t, func(p *project) {
				p.apply(test.before)
				old := p.only(test.kind)
				p.apply(test.after)
				p.expectCount(test.kind, 2)
				p.expect("what was done to the old one", p.only(test.kind, "id", old.id()).text("_events"), "")
			})
		})
	}
}

func TestWhatTheCloudRefusedToDeleteIsKept(t *testing.T) {
	for kind, test := range map[string]struct{ resource, guard string }{
		"volume": {volume(), "_has_snapshot"}, "server": {server(), "locked"}, "image": {image(), "protected"},
	} {
		t.Run(kind, func(t *testing.T) {
			inEachLayout(t, func(p *project) {
				p.apply(test.resource)
				made := p.objects[kind][len(p.objects[kind])-1]
				made[test.guard] = ir.Bool(true)
				p.fails("resource-failed")
				made[test.guard] = ir.Bool(false)
				p.expect("changes", p.apply(with(test.resource, retain)), "")
				p.only(kind, "id", made.id())
			})
		})
	}
	inEachLayout(t, func(p *project) {
		files := some("files", "Swift::Container", "name: files")
		p.apply(files)
		p.containers["files"].objects["a"] = []byte("a")
		p.fails("holds 1 objects")
		p.expect("changes", p.apply(files), "")
	})
}

func TestWhatIsBeingDeletedIsNotKept(t *testing.T) {
	for _, test := range []struct{ kind, resource, shown string }{
		{"volume", volume(), `{"status": "deleting"}`},
		{"volume", volume(), `{"status": "error_deleting"}`},
		{"server", server(), `{"OS-EXT-STS:task_state": "deleting"}`},
		{"image", image(), `{"status": "pending_delete"}`},
	} {
		p := newProject(t)
		name, _, _ := strings.Cut(test.resource, ":")
		stack := []string{test.resource, some("spare", "Cinder::Volume", "size: 2")}
		p.apply(stack...)
		id := p.checked(name).ID
		p.before = answering(http.MethodDelete, id, http.StatusForbidden)
		p.fails("403", stack[1])
		p.only(test.kind, "id", id).merge(p.json("%s", test.shown))
		p.expect(test.shown, p.preview(stack...), "replace "+name)
	}
}

func TestADetachThatWasCutShortIsWaitedFor(t *testing.T) {
	p := newProject(t)
	p.apply(attached()...)
	data := p.only("volume")
	p.before = answering(http.MethodDelete, data.id(), http.StatusForbidden)
	p.fails("403", attached()[:2]...)
	p.before = nil
	p.expect("after a refusal", p.preview(attached()...), "")
	p.begin(data, "detaching", func() { p.unmount(data) })
	p.expect("changes", p.preview(attached()...), "create link")
}

func TestAServerInErrorSaysWhyItKeepsItsVolume(t *testing.T) {
	p := newProject(t)
	p.apply(attached()...)
	p.only("server").set("status", "ERROR")
	p.fails("openstack server reboot --hard")
	p.terminate(p.only("server"))
	p.destroy()
	p.expectCount("volume", 0)
}

func TestASnapshotIsOfWhatIsDeleted(t *testing.T) {
	const policy = "deletion_policy: Snapshot"
	for kind, test := range map[string]struct {
		resource, copies string
		had              int
	}{"volume": {volume(), "backup", 0}, "server": {server(), "image", 2}} {
		p := newProject(t)
		p.apply(with(test.resource, policy))
		p.before = answering(http.MethodDelete, p.only(kind).id(), http.StatusForbidden)
		p.fails("403")
		p.before = nil
		p.apply(with(test.resource, policy))
		p.apply()
		p.expectCount(kind, 0)
		p.expectCount(test.copies, test.had+2)
	}
}

func rule(properties ...string) string {
	return some("ssh", "Neutron::SecurityGroupRule", append(properties, "security_group: @web", "protocol: tcp", "port_range_min: 22")...)
}

func TestARuleIsReplacedForItsDescriptionAndComesBack(t *testing.T) {
	inEachLayout(t, func(p *project) {
		web := some("web", "Neutron::SecurityGroup")
		described := func() string { return p.only("security_group_rule", "protocol", "tcp").shown("description") }
		p.apply(web, rule("description: one"))
		p.expect("changes", p.apply(web, rule("description: two")), "replace ssh")
		p.expect("the rule", described(), `["two"]`)
		p.before = answering(http.MethodPost, "/security-group-rules", http.StatusForbidden)
		p.fails("403", web, rule("description: three"))
		p.before = nil
		p.apply(web, rule("description: two"))
		p.expect("the rule", described(), `["two"]`)
	})
}

func TestARuleKeepsADescriptionThatLeavesNoRoomForTheMark(t *testing.T) {
	p, long, web := newProject(t), strings.Repeat("x", 255), some("web", "Neutron::SecurityGroup")
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/security-group-rules") {
			return false
		}
		p.before = nil
		p.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway) // the reply is lost
		return true
	}
	p.apply(web, rule("description: "+long))
	p.expect("the description", p.only("security_group_rule", "protocol", "tcp")["description"].Text(), long)
	p.apply(web)
	p.expectCount("security_group_rule", 2)
}

func TestARuleMovesIntoItsGroupAndOut(t *testing.T) {
	for _, description := range []string{"''", "shell"} {
		inEachLayout(t, func(p *project) {
			bare := some("web", "Neutron::SecurityGroup")
			inline := some("web", "Neutron::SecurityGroup", "rules: [{protocol: tcp, port_range_min: 22}]")
			for _, last := range [][]string{{bare}, {bare, rule()}} {
				p.apply(bare, rule("description: "+description))
				before := p.only("security_group_rule", "protocol", "tcp")
				p.apply(inline)
				if now := p.only("security_group_rule", "protocol", "tcp"); (now.id() == before.id()) != (description == "''") {
					p.t.Errorf("the rule was %v, and is %v", before, now)
				}
				p.expect("drift", fmt.Sprint(p.checked("web").Drift), "[]")
				p.apply(last...)
				p.expectCount("security_group_rule", 1+len(last))
			}
		})
	}
}

func TestARenamedLinkStays(t *testing.T) {
	inEachLayout(t, func(p *project) {
		stack := func(suffix string) []string {
			return slices.Concat(attached()[:2], []string{
				some("port", "Neutron::Port", "network: private"), some("router", "Neutron::Router"), some("web", "Neutron::SecurityGroup"),
				some("ip", "Neutron::FloatingIP", "floating_network: public"), some("ip2", "Nova::FloatingIP", "pool: public"),
				some("association"+suffix, "Neutron::FloatingIPAssociation", "floatingip_id: @ip", "port_id: @port"),
				some("gateway"+suffix, "Neutron::RouterGateway", "router_id: @router", "network: public"),
				some("interface"+suffix, "Neutron::RouterInterface", "router: @router", "subnet: other-subnet"),
				some("route"+suffix, "Neutron::ExtraRoute", "router_id: @router", "destination: 10.9.0.0/24", "nexthop: 10.1.0.9"),
				some("attachment"+suffix, "Cinder::VolumeAttachment", "instance_uuid: @db", "volume_id: @data"),
				some("files"+suffix, "Swift::Container", "name: files", "PurgeOnDelete: true"),
				suffix + rule(), suffix + key(),
			})
		}
		p.apply(stack("a")...)
		p.containers["files"].objects["kept"] = []byte("kept")
		look := func() string { return fmt.Sprint(p.objects, p.containers["files"]) }
		before := look()
		p.apply(stack("b")...)
		p.expect("the cloud", look(), before)
		p.destroy()
		p.expectCount("port", 0)
		p.expectCount("keypair", 0)
		p.expect("the container", fmt.Sprint(p.containers["files"]), "<nil>")
	})
}
