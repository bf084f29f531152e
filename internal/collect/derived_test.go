package collect

import (
	"strconv"
	"testing"
)

func TestALongListIsReadOnce(t *testing.T) {
	list, reads := make([]int, 10*Long), 0
	for i := range list {
		list[i] = i / 2
	}
	name := func(n int) string { reads++; return strconv.Itoa(n) }
	for n := range len(list) / 2 {
		if i := IndexOf(list, strconv.Itoa(n), name); i != 2*n {
			t.Fatalf("%d is found at %d", n, i)
		}
	}
	if reads != len(list) {
		t.Errorf("%d names were read, of %d", reads, len(list))
	}
	if i := IndexOf(list[:Long], strconv.Itoa(Long), name); i != -1 {
		t.Errorf("the start of the list has a later item, at %d", i)
	}
}
