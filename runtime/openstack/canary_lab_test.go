//go:build lab

package openstack_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestACanaryIsNeverShownOrStored(t *testing.T) {
	t.Parallel()
	// The rest of the secret is there to be escaped, in URLs, in JSON and by Python.
	const canary, rest = "c4nary-bird", ` é'"&<`
	look := func(where, text string) {
		for line := range strings.Lines(text) {
			if strings.Contains(strings.ToLower(line), canary) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(canary[:9]))) {
				t.Errorf("%s has the secret: %s", where, line)
			}
		}
	}
	p := labtest.NewProject(t)
	p.Env = append(p.Env, "HOTC_STATE_KEY=a passphrase that is long enough")
	stack, proxy, plan := p.Stack("canary"), p.Proxy(), filepath.Join(t.TempDir(), "plan.json")
	run := func(status int, args ...string) string {
		command := p.Command("testdata", args...)
		output, err := proxy.Run(command, func(r labtest.Request) bool {
			if strings.Contains(r.Path, "/hotc-state/") {
				look(r.Path, string(r.Body))
			}
			return true
		})
		if look(args[0], output); command.ProcessState.ExitCode() != status {
			t.Fatalf("%s gave %v:\n%s", args[0], err, output)
		}
		return output
	}
	values := func(refused string) []string {
		return []string{"-P", "secret=" + canary + rest, "-P", "refused=" + refused}
	}
	run(0, slices.Concat([]string{"build", "canary.yaml", "-o", plan}, values("false"))...)
	data, err := os.ReadFile(plan)
	if err != nil {
		t.Fatal(err)
	}
	look("the plan", string(data))
	run(0, slices.Concat([]string{"preview", plan}, values("false"), stack)...)
	run(0, slices.Concat([]string{"apply", plan, "--yes"}, values("false"), stack)...)
	run(0, append([]string{"output"}, stack...)...)
	run(0, append([]string{"status", "--check"}, stack...)...)
	// An output that is asked for by name is the one way to see a secret.
	if shown := p.Hotc("testdata", append([]string{"output", "echoes"}, stack...)...); !strings.Contains(shown, canary) {
		t.Errorf("the secret never reached the cloud: %s", shown)
	}
	refusals := run(1, slices.Concat([]string{"apply", "canary.yaml", "--yes"}, values("true"), stack)...)
	if n := strings.Count(refusals, "error[resource-failed]"); n != 4 {
		t.Errorf("%d resources failed, want 4:\n%s", n, refusals)
	}
	run(0, append([]string{"status", "--format", "json"}, stack...)...)
	run(0, append([]string{"destroy", "--yes"}, stack...)...)
}
