package openstack

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/provider"
)

func backups() string {
	return some("backups", "Swift::Container", "name: backups", "PurgeOnDelete: true")
}

func TestANameThatAnotherStackHasIsRefused(t *testing.T) {
	for _, resource := range []string{backups(), key()} {
		inEachLayout(t, func(p *project) {
			p.apply(resource)
			p.request.Stack = "staging"
			p.refuses("name-in-use", volume(), resource)
		})
	}
}

func TestAContainerThatAnotherMakesFirstIsLeftToIt(t *testing.T) {
	theirs := func() *bucket {
		return &bucket{http.Header{}, map[string][]byte{"a": []byte("a")}}
	}
	for name, meddle := range map[string]func(*project){
		"just before the request": func(p *project) {
			p.before = func(_ http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/backups") {
					p.containers["backups"] = theirs()
				}
				return false
			}
			p.fails("is not this stack's", backups())
		},
		"after a create that failed": func(p *project) {
			p.before = answering(http.MethodPut, "/backups", http.StatusForbidden)
			p.fails("403", backups())
			p.containers["backups"] = theirs()
		},
	} {
		p := newProject(t)
		meddle(p)
		p.before = nil
		p.destroy()
		p.expect(name, fmt.Sprint(p.containers["backups"]), fmt.Sprint(theirs()))
	}
}

func TestAResumedCreateFindsOnlyItsOwnContainer(t *testing.T) {
	p := newProject(t)
	container, ctx := providers(p.Open(), host{})["OS::Swift::Container"].Provider, p.Context()
	r := resource(t, `{"name": "backups"}`)
	for range 2 {
		if err := container.Create(ctx, r); err != nil {
			t.Fatal(err)
		}
	}
	if shown, err := container.(provider.Fetcher).Fetch(ctx, r, "HeadContainer"); err != nil || strings.Contains(shown.PythonJSON(), "hotc") {
		t.Errorf("the attribute is %s (%v)", shown, err)
	}
	if err := container.Create(ctx, resource(t, `{"name": "backups"}`)); !strings.Contains(fmt.Sprint(err), "is not this stack's") {
		t.Errorf("with another's container under the name: %v", err)
	}
}

type warned struct {
	host

	warnings *[]string
}

func (w warned) Warn(message string) { *w.warnings = append(*w.warnings, message) }

func TestAContainerThatAnOlderRunTookOverIsOnlyLetGo(t *testing.T) {
	for takenOver, left := range map[bool]int{true: 1, false: 0} {
		p, warnings := newProject(t), []string{}
		p.containers["backups"] = &bucket{http.Header{}, map[string][]byte{"a": []byte("a")}}
		r := resource(t, `{"name": "backups", "PurgeOnDelete": true}`)
		r.ID, r.Created, r.Data, r.Host = "backups", true, p.json(`{"taken_over": %t}`, takenOver), warned{warnings: &warnings}
		err := providers(p.Open(), host{})["OS::Swift::Container"].Delete(p.Context(), r)
		if err != nil || len(p.containers) != left || len(warnings) != left {
			t.Errorf("taken over %t: %v is left, after %q and %v", takenOver, p.containers, warnings, err)
		}
	}
}

func TestALinkThatSomeoneElseMadeIsNeitherDisplacedNorUndone(t *testing.T) {
	inEachLayout(t, func(p *project) {
		router := p.add("router", `{"external_gateway_info": {"network_id": %q}}`, p.only("network", "name", "public").id())
		port := p.add("port", `{"fixed_ips": [{"ip_address": "10.0.0.9"}]}`)
		floating := p.add("floatingip", `{"port_id": %q}`, port.id())
		look := func() string { return router.shown("external_gateway_info") + floating.shown("port_id") }
		before := look()
		gateway := func(network string) string {
			return some("gateway", "Neutron::RouterGateway", "router_id: "+router.id(), "network: "+network)
		}
		association := func(port string) string {
			return some("association", "Neutron::FloatingIPAssociation", "floatingip_id: "+floating.id(), "port_id: "+port)
		}
		p.fails("not this stack's", gateway("other"))
		p.fails("not this stack's", some("port", "Neutron::Port", "network: private"), association("@port"))
		p.fails("not this stack's", server("networks: [{subnet: private-subnet, floating_ip: "+floating.id()+"}]"))
		p.apply(gateway("public"), association(port.id()))
		p.destroy()
		p.expectSaid("it was there before the stack")
		p.expect("the links", look(), before)
	})
}

func TestAStacksOwnLinksMove(t *testing.T) {
	p := newProject(t)
	router, floating := p.add("router", `{}`), p.add("floatingip", `{}`)
	for _, network := range []string{"private", "other"} {
		p.apply(some("port", "Neutron::Port", "network: "+network),
			some("gateway", "Neutron::RouterGateway", "router_id: "+router.id(), "network: "+network),
			some("association", "Neutron::FloatingIPAssociation", "floatingip_id: "+floating.id(), "port_id: @port"))
		p.expect("the gateway", router["external_gateway_info"].Get("network_id").Text(), p.only("network", "name", network).id())
		p.expect("the association", floating.text("port_id"), p.only("port").id())
	}
	p.destroy()
	p.expect("after destroy", router.shown("external_gateway_info")+floating.shown("port_id"), "[{}][null]")
}

func TestAProxys404LosesNothing(t *testing.T) {
	stack := []string{volume(), backups(), key(), server(), some("net", "Neutron::Net")}
	for _, test := range []struct{ method, pathEnd string }{
		{http.MethodGet, "/state.json"}, {http.MethodGet, "/journal.1"}, {http.MethodGet, "/lock"},
		{http.MethodHead, "/hotc-state"}, {http.MethodHead, "/backups"}, {http.MethodGet, "/deploy"},
	} {
		p := newProject(t)
		p.apply(stack...)
		p.before = answering(test.method, test.pathEnd, http.StatusNotFound)
		p.refuses("not the service's own", stack...)
	}
	for _, pathEnd := range []string{"/backups", "/deploy", "/state.json"} {
		p := newProject(t)
		p.apply(stack...)
		p.before = answering(http.MethodDelete, pathEnd, http.StatusNotFound)
		p.heard(p.backend().Destroy(p.Context(), runtime.DestroyRequest{Stack: "s"}))
		p.expectSaid("not the service's own")
	}
}

func TestAStateThatSwiftOnceDeniedIsNotOverwritten(t *testing.T) {
	p := newProject(t)
	p.apply(volume())
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("X-Trans-Id", "tx1")
		return answering(http.MethodGet, "/state.json", http.StatusNotFound)(w, r)
	}
	p.refuses("cannot write the state", volume())
}

func TestWhatPolicyHidesIsNotGone(t *testing.T) {
	inEachLayout(t, func(p *project) {
		stack := []string{some("net", "Neutron::Net"), some("sub", "Neutron::Subnet", "network: @net", "cidr: 10.7.0.0/24"), some("web", "Neutron::SecurityGroup")}
		p.apply(stack...)
		user, roles := p.User, p.Roles
		p.User, p.Roles = "u2", []string{"reader"}
		p.refuses("not-visible", stack...)
		p.refuses("not-visible")
		p.User, p.Roles = user, roles
		p.expect("changes", p.apply(stack...), "")
		p.drop("security_group", p.only("security_group"))
		p.User = "u3"
		p.expect("for another member", p.apply(stack...), "create web")
	})
}

func TestAnotherUsersKeyPairIsLeftAlone(t *testing.T) {
	inEachLayout(t, func(p *project) {
		p.apply(key(), server("key_name: @key"))
		p.User = "u2"
		p.expect("changes", p.apply(key(), server("key_name: @key", "name: new")), "update db")
		p.refuses("not-visible", key("name: other"))
		p.expect("its user", p.only("keypair").text("user_id"), "u1")
	})
}

func TestANameAndItsIDAreTheSame(t *testing.T) {
	inEachLayout(t, func(p *project) {
		p.add("security_group", `{"name": "web"}`)
		stack := func(spell func(kind, name string) string) []string {
			return []string{
				some("ip", "Neutron::FloatingIP", "floating_network: "+spell("network", "public")),
				some("port", "Neutron::Port", "network: "+spell("network", "private"), "security_groups: ["+spell("security_group", "web")+"]"),
				server("image: "+spell("image", "cirros"), "flavor: "+spell("flavor", "m1.tiny"), "networks: [{subnet: "+spell("subnet", "other-subnet")+"}]"),
				volume("image: "+spell("image", "debian"), "volume_type: "+spell("volume_type", "fast")),
			}
		}
		byName, byID := stack(func(_, name string) string { return name }), stack(func(kind, name string) string { return p.only(kind, "name", name).id() })
		p.apply(byName...)
		p.before = answering(http.MethodGet, "/networks", http.StatusServiceUnavailable)
		p.refuses("503", byID...)
		p.before = nil
		p.expect("to ids", p.apply(byID...), "")
		p.expect("to names", p.apply(byName...), "")
	})
}

func TestANewStackHasNoNamesake(t *testing.T) {
	p := newProject(t)
	p.apply(volume())
	p.options.StateDir = t.TempDir()
	p.refuses("with its state in Swift", volume())
	p.add("stack", `{"stack_name": "staging"}`)
	for _, p.options.StateDir = range []string{"", t.TempDir()} {
		p.request.Stack = "staging"
		p.refuses("in Heat", volume())
	}
	p.before = answering(http.MethodGet, "/stacks", http.StatusBadGateway)
	p.refuses("cannot tell whether there is a stack", volume())
	p.before = answering(http.MethodGet, "/stacks", http.StatusForbidden)
	p.apply(volume())
	p.before = answering(http.MethodGet, "/stacks", http.StatusBadGateway)
	p.expect("once it exists", p.apply(volume("size: 2")), "update data")
}

func TestAnImportNeedsSwiftsAnswerOnOwners(t *testing.T) {
	p := newProject(t)
	p.apply(volume())
	p.request.Stack, p.options.StateDir = "staging", t.TempDir()
	p.apply()
	p.request.Imports = []runtime.Import{{Address: "data", ID: p.only("volume").id()}}
	p.before = answering(http.MethodHead, "/hotc-state", http.StatusBadGateway)
	p.refuses("cannot list the stacks", volume())
	p.before = answering(http.MethodHead, "/hotc-state", http.StatusUnauthorized)
	p.apply(volume())
}

func TestACheckFindsWhatIsInError(t *testing.T) {
	inEachLayout(t, func(p *project) {
		p.apply(server(), volume(), image(), some("net", "Neutron::Net"))
		for name, test := range map[string]struct{ kind, shown, reason string }{
			"db":   {"server", `{"status": "ERROR", "fault": {"message": "the host is down"}}`, "the host is down"},
			"data": {"volume", `{"status": "error_extending"}`, "error_extending"},
			"app":  {"image", `{"status": "killed"}`, "killed"},
			"net":  {"network", `{"status": "ERROR"}`, "ERROR"},
		} {
			sound := p.checked(name)
			p.only(test.kind, "id", sound.ID).merge(p.json("%s", test.shown))
			if now := p.checked(name); sound.Faulty || !now.Faulty || !strings.Contains(now.Reason, test.reason) {
				p.t.Errorf("it was %+v, and is %+v", sound, now)
			}
		}
	})
}
