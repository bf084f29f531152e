package garbage

import (
	"os"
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
	if isPacedByUser() {
		return
	}
	live := measure(liveHeap)
	debug.SetGCPercent(paceFor(live))
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limitFor(live))
	}
	afterCollection(KeepRoom)
}

// limitFor returns a bound on all of Go's memory, a little above what the pace allows. On a busy machine a new
// pace comes late, and the old one would multiply whatever a collection has left.
func limitFor(live uint64) int64 {
	const besides = 24 << 20 // stacks, and the collector's own tables
	return int64(max(roomyHeap+besides, 3*live))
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
