package garbage

import "runtime/debug"

const (
	// firstCollection is the size of the heap, in MiB, at which garbage is first
	// collected. Even a check of several hundred templates ends before that.
	firstCollection = 96
	// If that collection finds little garbage, the heap may grow from then on by largeRoom MiB,
	// or by largePace percent if that is more. Each collection of such a heap is costly.
	largeRoom, largePace = 500, 70
)

// DelayFirstCollections spares a command the collections of a growing heap, most of which is still in use.
func DelayFirstCollections() {
	if isPacedByUser() {
		return
	}
	usual := debug.SetGCPercent(paceFrom(0))
	afterCollection(func() {
		if measure(scannedHeap) >= firstCollection<<20*2/3 {
			leaveRoom()
			return
		}
		debug.SetGCPercent(max(usual, paceFrom(measure(liveHeap))-100))
		afterCollection(func() { debug.SetGCPercent(usual) })
	})
}

func leaveRoom() {
	debug.SetGCPercent(max(largePace, paceFrom(measure(liveHeap))*largeRoom/firstCollection))
	afterCollection(leaveRoom)
}

// paceFrom returns the size at the first collection, as a percentage of so many bytes.
func paceFrom(live uint64) int {
	const usualFirst = 4 << 20 // Go's own, which grows in proportion to the percentage
	return int(100 * firstCollection << 20 / max(live, usualFirst))
}
