package openstack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// newFullProject is on a cloud that also has Octavia, Designate and Barbican.
func newFullProject(t *testing.T) *project {
	t.Parallel()
	p := newProject(t)
	p.serveOctavia()
	p.serveDesignate()
	p.serveBarbican()
	return p
}

// balanced returns a load balancer with one part of each type. Each edit is a resource's name, a space and a property.
func balanced(edits ...string) (resources []string) {
	for _, part := range []struct {
		name, kind string
		defaults   map[string]string
	}{
		{"lb", "LoadBalancer", map[string]string{"vip_subnet": "private-subnet"}},
		{"listener", "Listener", map[string]string{"loadbalancer": "@lb", "protocol": "HTTP", "protocol_port": "80"}},
		{"pool", "Pool", map[string]string{"listener": "@listener", "protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"}},
		{"member", "PoolMember", map[string]string{"pool": "@pool", "address": "10.0.0.5", "protocol_port": "80"}},
		{"monitor", "HealthMonitor", map[string]string{"pool": "@pool", "type": "TCP", "delay": "5", "timeout": "3", "max_retries": "3"}},
		{"policy", "L7Policy", map[string]string{"listener": "@listener", "action": "REJECT"}},
		{"rule", "L7Rule", map[string]string{"l7policy": "@policy", "type": "PATH", "compare_type": "EQUAL_TO", "value": "/a"}},
	} {
		var own []string
		for _, edit := range edits {
			if property, is := strings.CutPrefix(edit, part.name+" "); is {
				own = append(own, property)
			}
		}
		resources = append(resources, line(part.name, "Octavia::"+part.kind, part.defaults, own...))
	}
	return resources
}

func (p *project) expectParts(each int) {
	p.t.Helper()
	for kind := range partKeys {
		p.expectCount(kind, each)
	}
}

func (p *project) ids(kinds ...string) (all string) {
	for _, kind := range kinds {
		for _, o := range p.objects[kind] {
			all += o.id() + " "
		}
	}
	return all
}

// loseReplies has the service carry out each create below a path, and a proxy answer with an error.
func (p *project) loseReplies(path string) {
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || !strings.HasPrefix(r.URL.Path, path) || strings.HasSuffix(r.URL.Path, "/consumers") { // that one is just sent again
			return false
		}
		p.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
		return true
	}
}

func TestChangesOfOneLoadBalancerTakeTurns(t *testing.T) {
	p := newFullProject(t)
	group := `more: {type: OS::Heat::ResourceGroup, properties: {count: 9, resource_def:
      {type: OS::Octavia::PoolMember, properties: {pool: {get_resource: pool}, address: "10.0.1.%index%", protocol_port: 80}}}}`
	p.apply(append(balanced(), group)...)
	p.expectCount("members", 10)
	p.apply(balanced("member weight: 2", "pool session_persistence: {type: SOURCE_IP}", "rule value: /b", "listener connection_limit: 5")...)
	p.expect("the refusals", p.only("loadbalancers").text("_events"), "")
	p.apply(balanced()...)
	p.expect("the persistence", p.only("pools")["session_persistence"].PythonJSON(), "null")
	p.destroy()
	p.expectParts(0)
}

func TestAnothersChangeIsWaitedOut(t *testing.T) {
	p := newFullProject(t)
	p.apply(balanced()...)
	lb, looks := p.only("loadbalancers"), 0
	p.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/members/") && looks == 0 {
			looks++
			lb.set("provisioning_status", "PENDING_UPDATE")
		} else if looks > 0 && strings.HasSuffix(r.URL.RequestURI(), lb.id()) {
			if looks++; looks == 6 {
				lb.set("provisioning_status", "ACTIVE")
			}
		}
		return false
	}
	p.expect("the changes", p.apply(balanced("member weight: 2")...), "update member")
	p.expect("the refusals", lb.text("_events"), "busy")
}

func TestADuplicateFailsAtOnce(t *testing.T) {
	p := newFullProject(t)
	p.apply(balanced()[:3]...)
	theirs := p.add("members", `{"_owner": %q, "address": "10.0.0.5", "protocol_port": 80}`, p.only("pools").id())
	p.fails("Another is already using that place", balanced()[:4]...)
	p.expectSaid("import it")
	posts := slices.DeleteFunc(p.Seen().Requests, func(r string) bool { return !strings.HasPrefix(r, "POST") || !strings.HasSuffix(r, "/members") })
	p.expect("the tries", fmt.Sprint(len(posts)), "1")
	p.apply(balanced()[:3]...)
	p.expect("the member", p.only("members").id(), theirs.id())
}

func TestAPartMakesWayForItsSuccessor(t *testing.T) {
	for edit, replaced := range map[string]string{
		"listener protocol: TCP": "listeners pools members healthmonitors l7policies rules", "pool protocol: PROXY": "pools members healthmonitors",
		"member monitor_port: 81": "members", "monitor type: HTTP": "healthmonitors",
	} {
		t.Run(edit, func(t *testing.T) {
			p, before := newFullProject(t), map[string]string{}
			p.apply(balanced()...)
			for kind := range partKeys {
				before[kind] = p.ids(kind)
			}
			p.apply(balanced(edit)...)
			for kind := range partKeys {
				p.expect(kind+" are new", fmt.Sprint(p.only(kind).id()+" " != before[kind]), fmt.Sprint(slices.Contains(strings.Fields(replaced), kind)))
			}
			p.expect("the default pool", p.only("listeners").text("default_pool_id"), p.only("pools").id())
		})
	}
}

func TestAFailedReplacementOfAPartCanBeUndone(t *testing.T) {
	p := newFullProject(t)
	p.apply(balanced()...)
	kept := p.ids("pools", "members")
	p.fails("It is refused", balanced("pool protocol: PROXY", "pool description: refused")...)
	p.expect("the changes", p.apply(balanced()...), "update pool")
	p.expect("the pool and its member", p.ids("pools", "members"), kept)
	p.expect("the default pool", p.only("listeners").text("default_pool_id"), p.only("pools").id())

	p.fails("It is refused", balanced("listener protocol: TCP", "listener description: refused")...)
	p.apply(balanced()...)
	p.expectParts(1)
}

func TestAPlaceThatStaysTakenIsRefusedInThePreview(t *testing.T) {
	p := newFullProject(t)
	fixed := "lb vip_address: 10.0.0.9"
	retained := func(resources []string) []string { resources[3] = with(resources[3], retain); return resources }
	p.apply(retained(balanced(fixed))...)
	before := p.ids("loadbalancers", "members", "healthmonitors")
	p.refuses("needs the address and port in the pool", retained(balanced(fixed, "member monitor_port: 81"))...)
	p.refuses("needs the fixed address", retained(balanced(fixed, "lb provider: ovn"))...)
	renamed := retained(balanced(fixed))
	renamed[4] = "re" + renamed[4]
	p.refuses("--move monitor=remonitor", renamed...)
	p.expect("the objects", p.ids("loadbalancers", "members", "healthmonitors"), before)
}

func TestALoadBalancerInError(t *testing.T) {
	p := newFullProject(t)
	p.apply(balanced()...)
	p.only("loadbalancers").set("provisioning_status", "ERROR")
	p.expect("the fault", fmt.Sprint(p.checked("lb").Faulty), "true")
	p.fails("is in ERROR", balanced("member weight: 2")...)
	p.fails("is in ERROR", balanced()[:3]...)
	p.request.Replace = []ir.Address{"lb"}
	result, err := p.backend().Apply(p.Context(), p.compile(balanced()))
	if p.heard(result, err); err != nil {
		t.Fatal(p.said)
	}
	p.expectParts(1)
	p.only("loadbalancers").set("provisioning_status", "ERROR")
	p.destroy()
	p.expectParts(0)
}

func TestALoadBalancerStaysForThePartsOfOthers(t *testing.T) {
	p := newFullProject(t)
	p.apply(balanced()[0])
	p.add("listeners", `{"_owner": %q}`, p.only("loadbalancers").id())
	p.fails("it has children")
	p.expectCount("listeners", 1)
}

func TestPartsOfALoadBalancerThatIsNamed(t *testing.T) {
	p := newFullProject(t)
	for _, name := range []string{"a", "b", "twin", "twin", "twin", "shared"} {
		p.makePart("loadbalancers", "", p.json(`{"name": %q}`, name))
	}
	p.fails("is ambiguous: 3 have it", balanced("listener loadbalancer: twin")[1:]...)
	p.apply(balanced("listener loadbalancer: shared")[1:]...)
	id := p.only("loadbalancers", "name", "shared").id()
	p.expect("the owner", p.only("listeners").text("_owner"), id)
	p.expect("the changes", p.apply(balanced("listener loadbalancer: " + id)[1:]...), "")
}

func TestPoliciesEndInTheOrderOfTheirPositions(t *testing.T) {
	p := newFullProject(t)
	policies := func(positions ...int) []string {
		all, after := balanced()[:2], "listener"
		for i, position := range positions {
			name := string(rune('a' + i))
			all = append(all, with(some(name, "Octavia::L7Policy", "listener: @listener", "action: REJECT", "name: "+name, fmt.Sprint("position: ", position)), "depends_on: "+after))
			after = name
		}
		return all
	}
	order := func() (names string) {
		for _, o := range p.objects["l7policies"] {
			names += o.text("name")
		}
		return names
	}
	p.apply(policies(30, 20, 10, 40)...)
	p.expect("the order", order(), "cbad")
	p.apply(policies(1, 4, 3, 2)...)
	p.expect("the order", order(), "adcb")
	slices.Reverse(p.objects["l7policies"])
	p.apply(policies(1, 4, 3, 2)...)
	p.expect("the order after drift", order(), "adcb")
}

func TestDriftOfALoadBalancerIsUndone(t *testing.T) {
	p := newFullProject(t)
	resources := balanced("lb name: ours", "listener connection_limit: 5", "member tags: [a]", "policy description: ours")
	p.apply(resources...)
	for kind, drift := range map[string]string{
		"loadbalancers": `{"name": "x"}`, "listeners": `{"connection_limit": 9, "default_pool_id": null}`, "pools": `{"lb_algorithm": "SOURCE_IP"}`,
		"members": `{"tags": []}`, "healthmonitors": `{"delay": 9}`, "l7policies": `{"description": ""}`, "rules": `{"value": "/x"}`,
	} {
		p.only(kind).merge(p.json("%s", drift))
	}
	p.expect("the pool's drift", fmt.Sprint(p.checked("pool").Drift), "[lb_algorithm listener]")
	p.expect("the updates", fmt.Sprint(strings.Count(p.apply(resources...), "update")), "7")
	p.expect("the default pool", p.only("listeners").text("default_pool_id"), p.only("pools").id())

	p.dropPart("pools", p.only("pools"))
	p.expect("the creates", fmt.Sprint(strings.Count(p.apply(resources...), "create")), "3")
	p.expectParts(1)
}

func TestALoadBalancerCanBeImported(t *testing.T) {
	p := newFullProject(t)
	var retained []string
	for _, resource := range balanced() {
		retained = append(retained, with(resource, retain))
	}
	p.apply(retained...)
	p.destroy()
	for kind, key := range partKeys {
		name := strings.NewReplacer("loadbalancer", "lb", "health", "", "l7", "").Replace(key)
		p.request.Imports = append(p.request.Imports, runtime.Import{Address: ir.Address(name), ID: p.only(kind).id()})
	}
	p.refuses("protocol_port is 80 in the cloud and 81 in the template", balanced("member protocol_port: 81")...)
	p.expect("the changes", p.apply(balanced("member weight: 3")...), "update member")
	p.destroy()
	p.expectParts(0)
}

func TestNoPartIsMadeTwiceAfterALostReply(t *testing.T) {
	p := newFullProject(t)
	p.loseReplies("/load-balancer")
	p.apply(balanced()...)
	p.expectParts(1)
}

func TestADeleteIsSentAgainOnlyIfItDidNotArrive(t *testing.T) {
	for arrives, want := range map[bool]int{true: 1, false: 2} {
		t.Run(strconv.FormatBool(arrives), func(t *testing.T) {
			p, sent := newFullProject(t), map[string]int{}
			p.request.Parallelism = 1
			p.apply(balanced()...)
			p.before = func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method != http.MethodDelete || !strings.Contains(r.URL.Path, "/lbaas/") {
					return false
				}
				if sent[r.URL.Path]++; sent[r.URL.Path] > 1 {
					return false
				}
				if arrives {
					p.ServeHTTP(httptest.NewRecorder(), r)
				}
				w.WriteHeader(http.StatusBadGateway)
				return true
			}
			p.destroy()
			p.expectParts(0)
			for path, times := range sent {
				if times != want {
					t.Errorf("DELETE %s was sent %d times, want %d", path, times, want)
				}
			}
		})
	}
}

func TestAMembersSubnetWaitsForTheLoadBalancer(t *testing.T) {
	p := newFullProject(t)
	p.request.Parallelism = 1
	p.apply(append(balanced("member subnet: @a_subnet"), some("a_subnet", "Neutron::Subnet", "network: other", "cidr: 10.8.0.0/24"))...)
	var gone, refused atomic.Bool
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.Method != http.MethodDelete:
		case strings.Contains(r.URL.Path, "/loadbalancers/"):
			gone.Store(true)
		case strings.Contains(r.URL.Path, "/subnets/") && !gone.Load():
			refused.Store(true)
			w.WriteHeader(http.StatusConflict)
			return true
		}
		return false
	}
	p.destroy()
	if !refused.Load() {
		t.Error("the subnet's turn came after the load balancer's, so it had nothing to wait for")
	}
}
