//go:build lab

package openstack_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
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

// The library is plain HOT, so Heat runs it when its names are mapped to its files.
func TestLibraryRunsOnHeat(t *testing.T) {
	t.Parallel()
	p, registry := labtest.NewProject(t), "resource_registry:\n"
	for _, name := range []string{"PuppetSlaveServer", "PuppetSoftwareConfig"} {
		file, _ := filepath.Abs("../../internal/library/templates/" + name + ".yaml")
		registry += fmt.Sprintf("  OS::Heat::%s: %q\n", name, file)
	}
	environment := filepath.Join(t.TempDir(), "library.yaml")
	if err := os.WriteFile(environment, []byte(registry), 0o600); err != nil {
		t.Fatal(err)
	}
	stack := func(args ...string) string {
		command := exec.Command("openstack", append([]string{"stack"}, args...)...)
		command.Env = p.Env
		output, err := command.CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
		return string(output)
	}
	defer stack("delete", "--yes", "--wait", "library")
	stack("create", "--wait", "--timeout", "8", "-t", "testdata/library-agent.yaml", "-e", environment,
		"--parameter", "image=lab-guest;signal=HEAT_SIGNAL;comment=", "library")
	outputs := stack("output", "show", "--all", "-f", "value", "library")
	for _, want := range []string{"/var/lib/heat-config/jobs/", `puppet.example.com\n3\n`} {
		if !strings.Contains(outputs, want) {
			t.Errorf("no %q in %s", want, outputs)
		}
	}
}
