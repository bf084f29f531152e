package openstack

import (
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// emptyCloud passes for the fixtures' project. It takes any change, lists nothing and finds nothing.
func emptyCloud(t *testing.T) (*cloudtest.Server, *cloud.Cloud) {
	s := cloudtest.New(t)
	s.Start()
	settings := s.Settings()
	for _, service := range []string{"compute", "network", "volume", "object_store"} {
		settings[service+"_region_name"] = "east"
	}
	c, err := cloud.Open(s.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	c.ProjectID, c.Region = "ef46abca51fe491189aed27564561f29", "RegionOne"
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch collection := path.Base(strings.TrimSuffix(r.URL.Path, "/detail")); {
		case r.Method != http.MethodGet:
		case slices.Contains([]string{"ports", "servers", "volumes"}, collection):
			cloudtest.Write(w, http.StatusOK, `{"`+collection+`": []}`)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	return s, c
}

// What the providers keep in a record is part of the format too. The fixtures are never regenerated.
func TestAnInterruptedRunOfFormat1IsDestroyed(t *testing.T) {
	for stack, key := range map[string]string{"plain": "", "encrypted": "fixture"} {
		t.Run(stack, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/format-1")); err != nil {
				t.Fatal(err)
			}
			s, c := emptyCloud(t)
			backend, ctx := newBackend(c, Options{StateDir: dir, StateKey: key}), s.Context()

			read, err := backend.Outputs(ctx, runtime.OutputsRequest{Stack: stack})
			if password := read.Outputs.Get("password"); !password.IsSecret() || len(password.Text()) != 32 || read.Outputs.Get("said").PythonJSON() != `["done"]` {
				t.Errorf("the outputs are %v (%v)", read.Outputs, err)
			}
			status, err := backend.Status(ctx, runtime.StatusRequest{Stack: stack})
			if err != nil || status.Stacks[0].Condition != runtime.Incomplete {
				t.Fatalf("the status is %+v (%v)", status, err)
			}
			if result, err := backend.Destroy(ctx, runtime.DestroyRequest{Stack: stack}); err != nil {
				t.Fatal(err, result.Diagnostics)
			}
			expectDeleted(t, status.Stacks[0].Resources, strings.Join(s.Seen().Requests, "\n")+"\n")
			if _, err := os.Stat(path.Join(dir, stack)); err == nil {
				t.Error("the state is still there")
			}
		})
	}
}

func expectDeleted(t *testing.T, resources []runtime.Resource, requests string) {
	t.Helper()
	paths := map[ir.Address]string{
		"net": "/network/v2.0/networks/", "subnet": "/network/v2.0/subnets/", "router": "/network/v2.0/routers/", "group": "/network/v2.0/security-groups/",
		"nodes/1/server": "/compute/v2.1/servers/", "handle": "/object-store/v1/AUTH_p1/",
	}
	for _, r := range resources {
		if prefix, listed := paths[r.Address]; listed && !strings.Contains(requests, "DELETE "+prefix+r.ID+"\n") {
			t.Errorf("%s (%s) was not deleted", r.Address, r.ID)
		}
	}
	for part, want := range map[string]int{
		"DELETE /compute/v2.1/servers/[^/]+$": 2, // the old one and its successor
		"DELETE .*/hotc-guest-[a-z0-9]+$":     3,
		"DELETE .*/os-volume_attachments/":    1,
		"PUT .*/remove_router_interface":      1,
		"DELETE .*-files-":                    0,
	} {
		found := regexp.MustCompile("(?m)"+part+".*").FindAllString(requests, -1)
		if slices.Sort(found); len(slices.Compact(found)) != want {
			t.Errorf("want %d of %q in:\n%s", want, part, requests)
		}
	}
}
