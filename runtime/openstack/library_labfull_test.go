//go:build lab && labfull

package openstack_test

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// The library is plain HOT, so Heat runs an export of it.
func TestLibraryRunsOnHeat(t *testing.T) {
	t.Parallel()
	p, folder := labtest.NewProject(t), t.TempDir()
	p.Hotc("testdata", "export", "-o", folder, "-P", "comment=", "library-agent.yaml")
	client := func(args ...string) ([]byte, error) {
		command := exec.Command("openstack", append([]string{"stack"}, args...)...)
		command.Env = p.Env
		return command.CombinedOutput()
	}
	stack := func(args ...string) string {
		output, err := client(args...)
		if err != nil {
			t.Errorf("%s: %v\n%s", args, err, output)
		}
		return string(output)
	}
	defer stack("delete", "--yes", "--wait", "library")
	template := filepath.Join(folder, "library-agent.yaml")
	stack("create", "--wait", "--timeout", "8", "-t", template,
		"--parameter", "image=lab-guest;signal=HEAT_SIGNAL;comment=", "library")
	outputs := stack("output", "show", "--all", "-f", "value", "library")
	for _, want := range []string{"/var/lib/heat-config/jobs/", `puppet.example.com\n3\n`} {
		if !strings.Contains(outputs, want) {
			t.Errorf("no %q in %s", want, outputs)
		}
	}
	// An export with other boot scripts has other digests.
	text, err := os.ReadFile(template)
	if err = cmp.Or(err, os.WriteFile(template, bytes.ReplaceAll(text, []byte("sha256:"), []byte("sha256:0")), 0o600)); err != nil {
		t.Fatal(err)
	}
	if output, err := client("update", "--existing", "-t", template, "library"); err == nil || !bytes.Contains(output, []byte("may not be updated: hotc_boot_scripts_of_")) {
		t.Errorf("the update gave %v:\n%s", err, output)
	}
}
