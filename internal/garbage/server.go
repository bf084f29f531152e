package garbage

import (
	"runtime"
	"runtime/debug"
)

// A keystroke leaves garbage in proportion to its stack, and one that meets a collection takes twice as
// long. So the server collects when the typist pauses, and has room for one who does not.
const (
	roomyHeap   = 208 << 20 // what the heap may grow to meanwhile, unless half of that is in use
	worthAPause = 96 << 20  // less garbage is left for a later pause
)

// KeepRoom spaces out the collections that start by themselves, for the rest of the process.
func KeepRoom() {
	if !isPacedByUser() {
		debug.SetGCPercent(paceFor(measure(liveHeap)))
		afterCollection(KeepRoom)
	}
}

// paceFor returns the percentage by which a heap may grow.
func paceFor(live uint64) int {
	const usual, slowest = 100, 1000 // a small project needs no more
	return int(min(max(100*roomyHeap/max(live, 1), 100+usual), 100+slowest)) - 100
}

// CollectInPause collects, if enough garbage has gathered.
func CollectInPause() {
	if live := measure(liveHeap); !isPacedByUser() && measure(wholeHeap) > live+max(live/2, worthAPause) {
		runtime.GC()
	}
}
