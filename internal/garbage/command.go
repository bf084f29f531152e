package garbage

import "runtime/debug"

const (
	// firstCollection is the size of the heap, in MiB, at which garbage is first
	// collected. Even a check of several hundred templates ends before that.
	firstCollection = 96
	// largePace is the percentage by which a heap may grow when it is large enough for memory to matter more than time.
	largePace = 70
)

// rooms has the MiB by which a heap may grow after each of its first collections, if the first has found little
// garbage in it. An apply of 100,000 resources then ends before the fourth, which would cost the most.
var rooms = []int{500, 440, 640}

// DelayFirstCollections spares a command the collections of a growing heap, most of which is still in use.
func DelayFirstCollections() {
	if isPacedByUser() {
		return
	}
	usual := debug.SetGCPercent(paceFrom(0))
	afterCollection(func() {
		if measure(scannedHeap) >= firstCollection<<20*2/3 {
			leaveRooms(rooms)
			return
		}
		debug.SetGCPercent(max(usual, paceFrom(measure(liveHeap))-100))
		afterCollection(func() { debug.SetGCPercent(usual) })
	})
}

// leaveRooms lets a large heap grow by each of these in turn, and then at largePace.
func leaveRooms(left []int) {
	if len(left) == 0 {
		debug.SetGCPercent(largePace)
		return
	}
	debug.SetGCPercent(max(largePace, paceFrom(measure(liveHeap))*left[0]/firstCollection))
	afterCollection(func() { leaveRooms(left[1:]) })
}

// paceFrom returns the size at the first collection, as a percentage of so many bytes.
func paceFrom(live uint64) int {
	const usualFirst = 4 << 20 // Go's own, which grows in proportion to the percentage
	return int(100 * firstCollection << 20 / max(live, usualFirst))
}
