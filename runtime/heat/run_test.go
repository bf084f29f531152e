package heat

import (
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func TestAResourceInThePlaceOfANestedStackIsCreated(t *testing.T) {
	r := &run{
		before:   map[ir.Address]*resource{"a": {id: "old", nested: stackID{id: "old"}}},
		expected: map[ir.Address][]runtime.Change{"a": {{Address: "a", Action: runtime.Create}}},
	}
	for status, want := range map[string]runtime.Action{"CREATE_COMPLETE": runtime.Create, "DELETE_COMPLETE": "", "DELETE_FAILED": runtime.Delete} {
		if got := r.actionOf("a", event{status: status, physical: "old"}); got != want {
			t.Errorf("%s is told as %q, want %q", status, got, want)
		}
	}
}
