package cli

import (
	"fmt"
	"testing"

	"github.com/hotc-project/hotc/runtime"
)

func TestWhatFailsACheck(t *testing.T) {
	for want, stack := range map[string]runtime.Stack{
		"<nil>":                             {Resources: []runtime.Resource{{}}},
		"the cloud has 1 resource in error": {Resources: []runtime.Resource{{Faulty: true}}},
		"2 resources changed outside hotc, and the cloud has 1 resource in error": {
			Resources: []runtime.Resource{{Gone: true}, {Faulty: true, Drift: []string{"name"}}},
		},
		`stack "s" cannot be checked, since its state cannot be read`: {Name: "s", Condition: runtime.Unknown},
	} {
		if got := fmt.Sprint(troubles(stack)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
