//go:build lab && labfull

package openstack_test

import (
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestScenariosMatchLiveHeat(t *testing.T) {
	eachScenario(t, func(p *labtest.Project, name string, args ...string) {
		p.Replay(name, p.RecordHeat(name, args...), args...)
	}, "three-tier", "wide")
}

func TestLongScenariosMatchHeatsRecordings(t *testing.T) {
	for _, name := range []string{"three-tier", "cross-vm"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			labtest.NewProject(t).Replay(name, labtest.Scenario(name))
		})
	}
}
