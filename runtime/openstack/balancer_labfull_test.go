//go:build lab && labfull

package openstack_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// eachServiceScenario runs a test for the scenarios of Octavia, Designate and Barbican.
func eachServiceScenario(t *testing.T, test func(t *testing.T, p *labtest.Project, name string, args ...string)) {
	t.Parallel()
	for name, args := range map[string][]string{"balancing": labtest.Certificate(t), "names-keys": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, labtest.NewProject(t), name, args...)
		})
	}
}

func TestNamesAndKeysMatchHeatsRecording(t *testing.T) {
	t.Parallel()
	labtest.NewProject(t).Replay("names-keys", labtest.Scenario("names-keys"))
}

func TestBalancersNamesAndKeysMatchLiveHeat(t *testing.T) {
	eachServiceScenario(t, func(_ *testing.T, p *labtest.Project, name string, args ...string) {
		p.Secrets = args
		p.Replay(name, p.RecordHeat(name, args...), args...)
	})
}

// One stack is taken over from Heat, drifts, is put right, is let go of, and is imported.
func TestBalancersNamesAndKeysChangeHands(t *testing.T) {
	eachServiceScenario(t, func(t *testing.T, p *labtest.Project, name string, args ...string) {
		folder := t.TempDir()
		text, err := os.ReadFile(labtest.Scenario(name, "main.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		write(t, folder, "main.yaml", string(text))
		write(t, folder, "retained.yaml", regexp.MustCompile(`(?m)^    type: OS::.*$`).ReplaceAllString(string(text), "$0\n    deletion_policy: Retain"))
		h := madeByHeat(t, p, folder, name, "main.yaml", append(args, "-P", "stage=0")...)
		before := h.Snapshot()
		h.takeOver()

		ids, amiss := h.check()
		h.Same("a fresh stack", ir.String(amiss), ir.String(""))
		drift := meddleWithServices(t, p.Cloud, ids)
		_, amiss = h.check()
		h.Same("the drift", ir.String(amiss), ir.String(drift))
		h.inputs[0] = "retained.yaml"
		h.run("apply")
		h.Same("the cloud after an apply", h.Snapshot(), before)

		imports := importsOf(h.status())
		h.Hotc(folder, append([]string{"destroy", "--yes"}, h.stack...)...)
		h.inputs[0], h.ids = "main.yaml", h.IDs()
		h.expectImported("apply", imports)
		h.expectSettled(imports...)
		h.destroy()
	})
}

func (h *heir) status() ir.Value {
	shown, _ := h.Command(h.folder, append([]string{"status", "--check", "--format", "json"}, h.stack...)...).Output()
	return cloudtest.JSON(h.t, string(shown)).Get("stacks").Items()[0].Get("resources")
}

// check returns the ids by address, and what is gone or has drifted.
func (h *heir) check() (ids map[string]string, amiss string) {
	ids = map[string]string{}
	for _, r := range h.status().Items() {
		if ids[r.Get("address").Text()] = r.Get("id").Text(); r.Get("gone").Bool() || r.Get("diff").Len() > 0 {
			amiss += fmt.Sprintf("%s%s ", r.Get("address").Text(), strings.NewReplacer(`"`, "", "null", "").Replace(r.Get("drift").PythonJSON()))
		}
	}
	return ids, amiss
}

// meddleWithServices changes one resource of each type that can change, deletes some, and says what a check must find.
func meddleWithServices(t *testing.T, c *cloud.Cloud, ids map[string]string) string {
	send := func(service cloud.Kind, method, path, body string) {
		t.Helper()
		path = os.Expand(path, func(address string) string { return ids[address][strings.LastIndex(ids[address], "/")+1:] })
		if err := cloud.Insist(t.Context(), 2*time.Minute, func() error {
			_, err := c.Service(service).Do(t.Context(), cloud.Request{Method: method, Path: path, Body: cloudtest.JSON(t, body)})
			return err
		}, http.StatusConflict); err != nil {
			t.Fatal(err)
		}
	}
	if ids["zone"] != "" {
		send(cloud.DNS, http.MethodPatch, "/zones/$zone", `{"ttl": 99, "email": "other@example.org"}`)
		send(cloud.DNS, http.MethodPut, "/zones/$zone/recordsets/$www", `{"records": ["192.0.2.1", "192.0.2.2", "192.0.2.9"]}`)
		send(cloud.DNS, http.MethodDelete, "/zones/$zone/recordsets/$nameless", "null")
		send(cloud.KeyManager, http.MethodDelete, "/containers/$rsa", "null")
		return "nameless rsa www[records] zone[email, ttl] "
	}
	for change := range slices.Chunk([]string{
		"loadbalancers/$balancer", `{"loadbalancer": {"description": "theirs"}}`,
		"listeners/$secure", `{"listener": {"allowed_cidrs": ["0.0.0.0/0"], "default_pool_id": null}}`,
		"pools/$static", `{"pool": {"lb_algorithm": "ROUND_ROBIN"}}`,
		"pools/$web/members/$staying", `{"member": {"weight": 9, "tags": ["a"]}}`,
		"healthmonitors/$monitor", `{"healthmonitor": {"delay": 9}}`,
		"l7policies/$policy", `{"l7policy": {"action": "REJECT"}}`,
		"l7policies/$policy/rules/$rule", `{"rule": {"value": "theirs"}}`,
	}, 2) {
		send(cloud.LoadBalancer, http.MethodPut, "/lbaas/"+change[0], change[1])
	}
	send(cloud.LoadBalancer, http.MethodDelete, "/lbaas/pools/$web/members/$moving", "null")
	if err := cloud.Poll(t.Context(), func() (bool, error) {
		balancer, err := c.Service(cloud.LoadBalancer).Show(t.Context(), "/lbaas/loadbalancers/"+ids["balancer"], "loadbalancer")
		return balancer.Get("provisioning_status").Text() == "ACTIVE", err
	}); err != nil {
		t.Fatal(err)
	}
	return "balancer[description] monitor[delay] moving policy[action, redirect_pool] rule[value] secure[allowed_cidrs] static[lb_algorithm] staying[tags, weight] web[listener] "
}

// The port that Octavia makes for a member would keep the member's subnet from being deleted.
func TestAMemberOnAnotherSubnet(t *testing.T) {
	t.Parallel()
	p, folder := labtest.NewProject(t), t.TempDir()
	write(t, folder, "main.yaml", `heat_template_version: 2021-04-16
resources:
  a_net: {type: OS::Neutron::Net}
  a_subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: a_net}, cidr: 10.8.0.0/24}}
  balancer: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: private-subnet}}
  pool: {type: OS::Octavia::Pool, properties: {loadbalancer: {get_resource: balancer}, protocol: TCP, lb_algorithm: ROUND_ROBIN}}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_resource: pool}, address: 10.8.0.5, protocol_port: 80, subnet: {get_resource: a_subnet}}
`)
	stack := append(p.Stack("apart"), "--yes", "--parallelism", "1")
	p.Hotc(folder, append([]string{"apply", "main.yaml"}, stack...)...)
	t.Log(p.Hotc(folder, append([]string{"destroy"}, stack...)...))
	p.Same("after destroy", p.Snapshot(), ir.Map())
}
