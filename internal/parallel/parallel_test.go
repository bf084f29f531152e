package parallel

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAPanicReachesTheCaller(t *testing.T) {
	if got := Map([]int{1, 2, 3}, func(i int) int { return 6 / i }); !slices.Equal(got, []int{6, 3, 2}) {
		t.Error(got)
	}
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.Contains(fault, "divide by zero") {
			t.Error(fault)
		}
	}()
	Map([]int{1, 0, 3}, func(i int) int { return 6 / i })
}

func TestEachReturnsAnErrorAndRaisesAPanic(t *testing.T) {
	if err := All(func() error { return nil }, func() error { return errors.ErrUnsupported }); !errors.Is(err, errors.ErrUnsupported) {
		t.Error(err)
	}
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.Contains(fault, "on purpose") {
			t.Error(fault)
		}
	}()
	_ = Each(1, []int{1, 2}, func(int, int) error { panic("on purpose") })
}
