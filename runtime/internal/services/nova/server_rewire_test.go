package nova

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func TestPlanWiring(t *testing.T) {
	ports := cloudtest.JSON(t, `[
		{"id": "p1", "network_id": "a", "fixed_ips": [{"subnet_id": "sa", "ip_address": "fd00::1"}]},
		{"id": "p2", "network_id": "a", "fixed_ips": [{"subnet_id": "sa", "ip_address": "fd00::2"}]},
		{"id": "foreign", "network_id": "z", "fixed_ips": []}]`).Items()
	anywhere, pinned := nic{network: "a"}, nic{index: 1, network: "a", address: "FD00:0::1"}
	for _, test := range []struct {
		name        string
		old, wanted []nic
		ownsAll     bool
		want        string // kept and dropped ports, and the number to add
	}{
		{"a vague entry leaves a pinned one its port", []nic{anywhere, pinned}, []nic{anywhere, pinned}, false, "[p1 p2] [] 0"},
		{"a removed entry", []nic{anywhere, pinned}, []nic{pinned}, false, "[p1] [p2] 0"},
		{"another network", []nic{pinned}, []nic{{network: "b"}}, false, "[] [p1] 1"},
		{"a port that is a resource is not kept for a network", []nic{{port: "p1"}, {index: 1, port: "p2"}}, []nic{anywhere}, false, "[] [p1 p2] 1"},
		{"a new tag needs a new port", []nic{pinned}, []nic{{address: "fd00::1", network: "a", tag: "x"}}, false, "[] [p1] 1"},
		{"a port that an interrupted run attached", nil, []nic{{subnet: "sa", address: "fd00::2"}}, false, "[p2] [] 0"},
		{"networks were left to Nova", nil, []nic{pinned}, true, "[p1] [foreign p2] 0"},
	} {
		w := planWiring(test.old, test.wanted, ports, test.ownsAll)
		if got := fmt.Sprint(slices.Sorted(maps.Keys(w.keep)), slices.Sorted(maps.Keys(w.drop)), len(w.add)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
