package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPanicStopsTheOtherTasksAndReachesTheCaller(t *testing.T) {
	s := newScheduler(t.Context(), 2)
	done := s.each(2, func(task int) bool {
		if task == 1 {
			panic("on purpose")
		}
		<-s.stop.Done()
		return true
	})
	defer func() {
		if fault := fmt.Sprint(recover()); done || !strings.Contains(fault, "on purpose") {
			t.Errorf("done is %v, and the panic is %s", done, fault)
		}
	}()
	s.close()
}

func TestTurnsAreTakenOneAtATime(t *testing.T) {
	var record turns
	first := record.take("a", nil)
	record.take("b", nil)() // another record has its own turn
	waits := 0
	second := record.take("a", func(wait func() bool) bool {
		waits++
		first()
		return wait()
	})
	if second(); waits != 1 || len(record.busy) != 0 {
		t.Errorf("the second turn waited %d times, and %d records are still busy", waits, len(record.busy))
	}
}
