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

// With a key, the state has in clear only what is not marked as a secret.
func TestATracedScriptShowsNoSecret(t *testing.T) {
	t.Parallel()
	const password, pin = "c4nary'b1rd", "73914682"
	p := labtest.NewProject(t)
	p.Env = append(p.Env, "PW="+password, "PIN="+pin, "HOTC_STATE_KEY=a passphrase that is long")
	folder := t.TempDir()
	stack := append(p.Stack("traced"), "--state-dir", folder)
	t.Cleanup(func() { p.Hotc("testdata", append([]string{"destroy", "--yes"}, stack...)...) })
	var seen []string
	run := func(status int, args ...string) string {
		command := p.Command("testdata", slices.Concat(args, stack)...)
		output, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != status {
			t.Fatalf("%s gave %v:\n%s", args[0], err, output)
		}
		state, err := os.ReadFile(filepath.Join(folder, "traced", "state.json"))
		if err != nil {
			t.Fatal(err)
		}
		seen = append(seen, string(output), string(state))
		return string(output)
	}
	apply := []string{"apply", "traced.yaml", "--yes", "--timeout", "5", "--parameter-env", "pw=PW", "--parameter-env", "pin=PIN"}
	if failure := run(1, apply...); !strings.Contains(failure, "true --password '******' --pin ****** --gen ******") {
		t.Errorf("the failure lacks the trace:\n%s", failure)
	}
	run(1, append(apply, "--format", "json")...)
	run(0, "status")
	run(0, "status", "--format", "json")
	run(0, append(apply, "-P", "rc=0")...)
	run(0, "output")

	inFull := func(key string) string {
		return strings.TrimSpace(p.Hotc("testdata", append([]string{"output", key}, stack...)...))
	}
	for _, key := range []string{"out", "err", "show", "volume"} {
		if !strings.Contains(inFull(key), pin) {
			t.Errorf("the number never reached the output %s", key)
		}
	}
	encoded := base64.StdEncoding.EncodeToString([]byte("user:" + password))[8:16]
	for _, secret := range []string{"c4nary", "b1rd", pin, encoded, inFull("gen")} {
		for line := range strings.Lines(strings.Join(seen, "\n")) {
			if strings.Contains(line, secret) {
				t.Errorf("%s shows in %.300s", secret, line)
				break
			}
		}
	}
}
