package parallel

import (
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
