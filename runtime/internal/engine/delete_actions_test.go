package engine

import (
	"slices"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/state"
)

func TestTheOrderOfCreationPassesThroughABarrier(t *testing.T) {
	records := state.New(0)
	records.Put(
		&state.Record{Mark: "late", Address: "late", Parent: state.Root, Requires: []string{"port"}},
		&state.Record{Mark: "port", Address: "port", Parent: state.Root, Requires: []string{"barrier"}},
		&state.Record{Mark: "subnet", Address: "subnet", Parent: state.Root, Requires: []string{"early"}, Behind: []string{"barrier"}},
		&state.Record{Mark: "early", Address: "early", Parent: state.Root},
	)
	if got := (&inventory{state: records}).inOrderOfCreation([]string{"late", "early"}); !slices.Equal(got, []string{"early", "late"}) {
		t.Errorf("the order is %v", got)
	}
}
