//go:build lab

package openstack_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

const examples = "../../examples"

// A guestStack is a stack whose servers are the lab's guests.
type guestStack struct {
	*labtest.Project

	t     *testing.T
	flags []string
}

func newGuestStack(t *testing.T, p *labtest.Project, name string) guestStack {
	return guestStack{p, t, append(p.Stack(name), "--yes")}
}

// apply returns the outputs.
func (s guestStack) apply(folder string, args ...string) ir.Value {
	s.t.Helper()
	fixed := []string{"apply", "--format", "json", "--timeout", "8", "--plain-state", "--show-secrets", "-P", "image=lab-guest"}
	return cloudtest.JSON(s.t, s.Hotc(folder, slices.Concat(fixed, s.flags, args)...)).Get("outputs")
}

func (s guestStack) destroy() {
	s.t.Helper()
	s.Hotc(examples, append([]string{"destroy"}, s.flags...)...)
}

func TestLibraryRunsOnGuests(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, folder, args string
		want               map[string]string // by output, a part of its text
	}{
		{"puppet", examples + "/puppet", "main.yaml -e puppet.yaml", map[string]string{"greeting": "Hello, world, from Puppet 7", "log": "Applied catalog", "address": "10.0."}},
		{"own-server", examples + "/puppet", "main.yaml -e own-server.yaml -P who=$(team)", map[string]string{"greeting": "Hello, $(team), from Puppet", "address": "10.0."}},
		{"cfn-init", examples + "/cfn-init", "main.yaml", map[string]string{"files": "action=cfn-init\nrunas=root\nMade by cfn-init"}},
		{"own-agent", "testdata", "library-agent.yaml", map[string]string{"puppet": "/var/lib/heat-config/jobs/", "hiera": "[a, é]", "script": "puppet.example.com\n3\n"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newGuestStack(t, labtest.NewProject(t), c.name)
			outputs := s.apply(c.folder, strings.Fields(c.args)...)
			for key, want := range c.want {
				if got := outputs.Get(key).Text(); !strings.Contains(got, want) {
					t.Errorf("output %s is %q, want %q in it", key, got, want)
				}
			}
			s.destroy()
		})
	}
}

func TestLibraryConfigsRunWhereTheyAreHosted(t *testing.T) {
	t.Parallel()
	s := newGuestStack(t, labtest.NewProject(t), "hosted")
	outputs := s.apply(examples+"/puppet", "hosted.yaml", "-e", "puppet.yaml")
	s.Same("hosts", outputs.Get("hosts"), outputs.Get("servers"))
	s.Same("status", outputs.Get("status"), ir.Int(0))
	s.destroy()
}

func TestLibraryNodeLeavesBeforeItIsReplaced(t *testing.T) {
	t.Parallel()
	s := newGuestStack(t, labtest.NewProject(t), "node")
	var mutex sync.Mutex
	var calls []string // each with the state of the server that makes it
	cluster := labtest.Handle(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		server, _ := s.Cloud.Service(cloud.Compute).Get(r.Context(), cloud.Path("servers", path.Base(r.URL.Path)))
		mutex.Lock()
		defer mutex.Unlock()
		calls = append(calls, r.URL.Path+" "+server.Get("server", "status").Text())
	}))
	apply := func(generation string) string {
		return s.apply(examples+"/replace-node", "main.yaml", "-P", "cluster="+cluster, "-P", "generation="+generation).Get("node").Text()
	}
	first, second := apply("1"), apply("2")
	s.destroy()
	s.Same("after destroy", s.Snapshot(), ir.Map())

	mutex.Lock()
	defer mutex.Unlock()
	want := []string{"/join/" + first + " ACTIVE", "/leave/" + first + " ACTIVE", "/join/" + second + " ACTIVE", "/leave/" + second + " ACTIVE"}
	if first == second || !slices.Equal(slices.Sorted(slices.Values(calls)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the cluster heard %q, want %q", calls, want)
	}
}
