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
