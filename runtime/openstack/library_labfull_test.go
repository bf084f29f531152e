//go:build lab && labfull

package openstack_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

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
