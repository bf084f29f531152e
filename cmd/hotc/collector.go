package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the size of the heap, in MiB, at which garbage is first
// collected. Even a check of several hundred templates ends before that.
const firstCollection = 160

// delayFirstCollection spares a short command the collections of a growing heap,
// most of which is still in use. After the first, the pace is Go's usual one.
func delayFirstCollection() {
	const usualFirst = 4 // MiB; it grows in proportion to the percentage
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * firstCollection / usualFirst)
	// An object with a pointer is never batched with others, so the first collection frees it.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
