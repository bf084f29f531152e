// Package garbage sets the pace of Go's collector, for a command or for the language server.
package garbage

import (
	"os"
	"runtime"
	"runtime/metrics"
)

// The sizes that the runtime reports, in bytes.
const (
	wholeHeap   = "/memory/classes/heap/objects:bytes"
	liveHeap    = "/gc/heap/live:bytes" // what the last collection has kept
	scannedHeap = "/gc/scan/heap:bytes" // the part that holds pointers
)

func measure(size string) uint64 {
	sample := []metrics.Sample{{Name: size}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func isPacedByUser() bool { return os.Getenv("GOGC") != "" }

func afterCollection(do func()) {
	// An object with a pointer is never batched with others, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}
