package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection is the size of the heap, in MiB, at which garbage is first
	// collected. Even a check of several hundred templates ends before that.
	firstCollection = 160
	// growingPace is the percentage by which a heap may grow next, if the first collection has found little garbage in it.
	growingPace = 350
)

// delayFirstCollections spares a command the collections of a growing heap, most of
// which is still in use. After the first or the second, the pace is Go's usual one.
func delayFirstCollections() {
	const usualFirst = 4 // MiB; it grows in proportion to the percentage
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * firstCollection / usualFirst)
	afterCollection(func() {
		if liveHeap() < firstCollection<<20*2/3 {
			debug.SetGCPercent(usual)
			return
		}
		debug.SetGCPercent(growingPace)
		afterCollection(func() { debug.SetGCPercent(usual) })
	})
}

func afterCollection(do func()) {
	// An object with a pointer is never batched with others, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}

// liveHeap counts only what holds pointers, which leaves out the ballast of the language server.
func liveHeap() uint64 {
	live := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}
