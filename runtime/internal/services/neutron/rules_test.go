package neutron

import (
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func TestARuleIsMadeAgainForANewDescription(t *testing.T) {
	group := cloudtest.JSON(t, `{"security_group_rules": [{"direction": "egress", "description": "old"}]}`)
	for description, changes := range map[string]int{`"old"`: 0, `null`: 1, `"new"`: 1} {
		extra, missing := compare(group, cloudtest.JSON(t, `[{"direction": "egress", "description": `+description+`}]`).Items())
		if len(extra) != changes || len(missing) != changes {
			t.Errorf("%s: extra %v, missing %v", description, extra, missing)
		}
	}
}

func TestWhatNeutronRespellsIsNoChange(t *testing.T) {
	group := cloudtest.JSON(t, `{"security_group_rules": [
		{"direction": "egress", "ethertype": "IPv4", "description": "the cloud's default"},
		{"direction": "egress", "ethertype": "IPv6", "description": ""},
		{"direction": "ingress", "ethertype": "IPv6", "protocol": "ipv6-icmp", "remote_ip_prefix": "fd00::/64", "description": ""}]}`)
	for _, protocol := range []string{"icmp", "icmpv6", "1", "58"} {
		wanted := cloudtest.JSON(t, `[{"direction": "ingress", "ethertype": "IPv6", "protocol": "`+protocol+`", "remote_ip_prefix": "FD00:0::/64"}]`)
		if extra, missing := compare(group, wanted.Items()); len(extra)+len(missing) > 0 {
			t.Errorf("%s: extra %v, missing %v", protocol, extra, missing)
		}
	}
}
