//go:build lab

package openstack_test

import (
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestCrossVMMatchesHeatsRecording(t *testing.T) {
	t.Parallel()
	labtest.NewProject(t).Replay("cross-vm", labtest.Scenario("cross-vm"))
}
