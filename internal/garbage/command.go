package garbage

import "runtime/debug"

const (
	// firstCollection is the size of the heap, in MiB, at which garbage is first
	// collected. Even a check of several hundred templates ends before that.
	firstCollection = 160
	// growingPace is the percentage by which a heap may grow next, if the first collection has found little garbage in it.
	growingPace = 350
)

// DelayFirstCollections spares a command the collections of a growing heap, most of
// which is still in use. After the first or the second, the pace is Go's usual one.
func DelayFirstCollections() {
	const usualFirst = 4 // MiB; it grows in proportion to the percentage
	if isPacedByUser() {
		return
	}
	usual := debug.SetGCPercent(100 * firstCollection / usualFirst)
	afterCollection(func() {
		if measure(scannedHeap) < firstCollection<<20*2/3 {
			debug.SetGCPercent(usual)
			return
		}
		debug.SetGCPercent(growingPace)
		afterCollection(func() { debug.SetGCPercent(usual) })
	})
}
