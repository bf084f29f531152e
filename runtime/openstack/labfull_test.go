//go:build lab && labfull

package openstack_test

import (
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestScenariosMatchLiveHeat(t *testing.T) {
	eachScenario(t, func(p *labtest.Project, name string, args ...string) {
		p.Replay(name, p.RecordHeat(name, args...), args...)
	}, "wide")
}
