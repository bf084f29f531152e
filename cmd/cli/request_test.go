package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

// A hiding backend has a password that it does not show, as Heat does.
type hiding struct{ runtime.Backend }

func (hiding) Status(context.Context, runtime.StatusRequest) (runtime.StatusResult, error) {
	password := ir.Entry{Key: "password", Value: ir.Unknown(ir.StringType.Plain()).Secret()}
	return runtime.StatusResult{Stacks: []runtime.Stack{{Parameters: ir.Map(password)}}}, nil
}

func TestExistingTakesAHiddenValueAsGiven(t *testing.T) {
	t.Chdir(folderWith(t, map[string]string{"main.yaml": `heat_template_version: 2021-04-16
parameters:
  password: {type: string, hidden: true, constraints: [length: {min: 8}]}
  size: {type: number}
resources:
  both: {type: OS::Heat::Value, properties: {value: [get_param: password, get_param: size]}}
`}))
	known := backends
	t.Cleanup(func() { backends = known })
	open := func(context.Context, *stackFlags) (runtime.Backend, error) { return hiding{}, nil }
	backends = []*backend{{name: "sim", support: sim.Support, open: open}}

	flags := requestFlags{stack: stackFlags{name: "s", backend: "sim"}, existing: true}
	r, err := flags.prepare(t.Context(), "main.yaml")
	if !errors.Is(err, runtime.ErrFailed) || r.findings.Tally(ir.Error) != 1 {
		t.Errorf("with no size: %v, %v", err, r.findings.List)
	}
	flags.inputs.parameters = []string{"size=1"}
	if r, err = flags.prepare(t.Context(), "main.yaml"); err != nil {
		t.Fatal(r.findings.List)
	}
	if !slices.ContainsFunc(r.Program.Environment.Parameters, func(b *ir.Binding) bool {
		return b.Name == "password" && !b.NameSpan.IsValid() && !b.Value.IsKnown() && b.Value.IsSecret()
	}) {
		t.Error("the password is not bound as a flag's unknown secret")
	}
}

func TestAMissingRegionIsAFinding(t *testing.T) {
	keystone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Subject-Token", "token")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, strings.ReplaceAll(`{"token": {"project": {"id": "p"}, "catalog": [{"type": "compute", "endpoints": [
			{"interface": "public", "region_id": "north", "url": "HERE"}, {"interface": "public", "region_id": "south", "url": "HERE"}]}]}}`, "HERE", "http://"+r.Host))
	}))
	defer keystone.Close()
	dir := folderWith(t, map[string]string{
		"main.yaml":   "heat_template_version: 2021-04-16\nresources: {a: {type: OS::Heat::None}}",
		"clouds.yaml": fmt.Sprintf("clouds: {two: {auth: {auth_url: '%s/v3', user_id: u, password: p, project_id: p}}}", keystone.URL),
	})
	for _, command := range []string{"preview main.yaml --backend openstack", "apply main.yaml --existing --yes --backend heat", "destroy --yes --backend openstack"} {
		output, status := runHotc(t, dir, strings.Fields(command+" --stack s --os-cloud two --format json")...)
		// The regions are in the finding, in the field error, and on standard error.
		if status != exitFailed || !strings.Contains(output, `"rule": "login"`) || strings.Count(output, "south") != 3 {
			t.Errorf("%s exits %d:\n%s", command, status, output)
		}
	}
}
