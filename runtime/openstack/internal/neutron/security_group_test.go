package neutron

import (
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func TestARuleIsMadeAgainForANewDescription(t *testing.T) {
	group := cloudtest.JSON(t, `{"security_group_rules": [{"direction": "egress", "description": "old"}]}`)
	for description, changes := range map[string]int{`"old"`: 0, `null`: 0, `"new"`: 1} {
		extra, missing := compare(group, cloudtest.JSON(t, `[{"direction": "egress", "description": `+description+`}]`).Items())
		if len(extra) != changes || len(missing) != changes {
			t.Errorf("%s: extra %v, missing %v", description, extra, missing)
		}
	}
}
