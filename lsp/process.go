package lsp

import (
	"runtime"
	"sync"
)

// prepareProcess fits Go's runtime to an editor, where what counts is the slowest answer.
func prepareProcess() {
	ballast()
	// A check, a preview and a request can all be due at once. The system lets a thread
	// that wakes go first, while Go would keep it waiting for 10 ms or more.
	const threads = 3
	if runtime.GOMAXPROCS(0) < threads {
		runtime.GOMAXPROCS(threads)
	}
}

// ballast spaces out the collections of garbage. A keystroke leaves garbage in
// proportion to its stack, so at Go's usual pace every few keystrokes would share
// the processor with a collection. The ballast counts as live, but is never touched
// and so takes no memory. Unlike a percentage, it also helps while the heap is small.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 64<<20) })
