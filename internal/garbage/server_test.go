package garbage

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestTheHeapHasRoomButStaysBounded(t *testing.T) {
	for live, want := range map[uint64]int{0: 1000, 4 << 20: 1000, roomyHeap / 5: 400, roomyHeap / 2: 100, 1 << 32: 100} {
		if got := paceFor(live); got != want {
			t.Errorf("a heap of %d MiB may grow by %d%%, want %d%%", live>>20, got, want)
		}
	}
}

func TestTheLimitLeavesRoomForThePace(t *testing.T) {
	for _, live := range []uint64{0, 4 << 20, roomyHeap / 5, roomyHeap / 2, 1 << 32} {
		goal := int64(live) * int64(100+paceFor(live)) / 100
		if limit := limitFor(live); limit <= goal || limit > 2*max(goal, roomyHeap) {
			t.Errorf("a heap of %d MiB may grow to %d, under a limit of %d", live>>20, goal>>20, limit>>20)
		}
	}
}

var dropped []byte

func TestOnlyMuchGarbageIsCollectedInAPause(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for size, want := range map[int]bool{worthAPause / 2: false, 2 * worthAPause: true} {
		runtime.GC()
		dropped = make([]byte, size)
		dropped = nil
		CollectInPause()
		if isGone := measure(wholeHeap) < uint64(size); isGone != want {
			t.Errorf("%d MiB are collected: %v, want %v", size>>20, isGone, want)
		}
	}
}
