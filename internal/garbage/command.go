package garbage

import "runtime/debug"

const (
	// firstCollection is the size of the heap, in MiB, at which garbage is first
	// collected. Even a check of several hundred templates ends before that.
	firstCollection = 96
	// growingPace is the percentage by which a heap may grow next, if the first collection has found little garbage in it.
	growingPace = 550
	// largePace is the percentage for such a heap from then on, when it is large enough for memory to matter more than time.
	largePace = 70
)

// DelayFirstCollections spares a command the collections of a growing heap, most of which is still in use.
func DelayFirstCollections() {
	if isPacedByUser() {
		return
	}
	usual := debug.SetGCPercent(paceFrom(0))
	afterCollection(func() {
		next, later := growingPace, largePace
		if measure(scannedHeap) < firstCollection<<20*2/3 {
			next, later = max(usual, paceFrom(measure(liveHeap))-100), usual
		}
		debug.SetGCPercent(next)
		afterCollection(func() { debug.SetGCPercent(later) })
	})
}

// paceFrom returns the size at the first collection, as a percentage of so many bytes.
func paceFrom(live uint64) int {
	const usualFirst = 4 << 20 // Go's own, which grows in proportion to the percentage
	return int(100 * firstCollection << 20 / max(live, usualFirst))
}
