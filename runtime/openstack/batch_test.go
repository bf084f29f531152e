package openstack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// pooled returns a load balancer, a listener and a pool with members, one for each tag.
func pooled(tags ...string) []string {
	all := balanced()[:3]
	for i, tag := range tags {
		all = append(all, some(fmt.Sprint("m", i), "Octavia::PoolMember", "pool: @pool", fmt.Sprint("address: 10.0.1.", i), "protocol_port: 80", "tags: ["+tag+"]"))
	}
	return all
}

// sentMembers gives the methods of the changes that went to a collection of members.
func (p *project) sentMembers() string {
	var methods []string
	for _, request := range p.Seen().Requests {
		method, path, _ := strings.Cut(request, " ")
		if path, _, _ = strings.Cut(path, "?"); method != http.MethodGet && strings.HasSuffix(path, "/members") {
			methods = append(methods, method)
		}
	}
	return strings.Join(methods, " ")
}

func TestOnlyAnEmptyPoolGetsABatch(t *testing.T) {
	p := newFullProject(t)
	p.request.Parallelism = 1
	p.apply(pooled("a", "b", "c")...)
	p.expect("the requests", p.sentMembers(), "PUT")
	first := p.ids("members")
	p.expect("the changes", p.apply(pooled("a", "b", "c")...), "")
	p.apply(pooled("a", "b", "c", "d", "e")...)
	p.expect("the requests", p.sentMembers(), "PUT POST POST")
	p.expect("the first members", p.ids("members")[:len(first)], first)
	p.destroy()
	p.expectParts(0)
}

func TestOnlyAmphoraeGetABatch(t *testing.T) {
	p := newFullProject(t)
	resources := pooled("a", "b")
	resources[0] = balanced("lb provider: ovn")[0]
	p.apply(resources...)
	p.expect("the requests", p.sentMembers(), "POST POST")
}

func TestABatchSparesAMemberThatCameMeanwhile(t *testing.T) {
	p := newFullProject(t)
	p.apply(pooled()...)
	listings := 0
	p.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/members") {
			if listings++; listings == 2 {
				p.add("members", `{"_owner": %q, "name": "theirs", "address": "10.0.1.0", "protocol_port": 80}`, p.only("pools").id())
			}
		}
		return false
	}
	p.fails("Another is already using that place", pooled("a", "b")...)
	p.only("members", "name", "theirs")
}

func TestARefusedBatchShowsItsCulprit(t *testing.T) {
	p := newFullProject(t)
	p.fails("It is refused", pooled("a", "refused")...)
	p.expectSaid(`"m1"`)
	p.apply(pooled("a", "b")...)
	p.expectCount("members", 2)
}

func TestABatchWhoseReplyIsLost(t *testing.T) {
	for arrives, want := range map[bool]string{true: "", false: "POST POST"} {
		t.Run(fmt.Sprint(arrives), func(t *testing.T) {
			p := newFullProject(t)
			p.before = func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method != http.MethodPut || !strings.HasSuffix(r.URL.Path, "/members") {
					return false
				}
				if arrives {
					p.ServeHTTP(httptest.NewRecorder(), r)
				}
				w.WriteHeader(http.StatusBadGateway)
				return true
			}
			p.apply(pooled("a", "b")...)
			p.expect("the other requests", p.sentMembers(), want)
			p.expectCount("members", 2)
			p.destroy()
			p.expectParts(0)
		})
	}
}
