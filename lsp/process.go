package lsp

import (
	"runtime"
	"sync"

	"github.com/hotc-project/hotc/internal/garbage"
)

// prepareProcess fits Go's runtime to an editor, where what counts is the slowest answer.
var prepareProcess = sync.OnceFunc(func() {
	garbage.KeepRoom()
	// A check, a preview and a request can all be due at once. The system lets a thread
	// that wakes go first, while Go would keep it waiting for 10 ms or more.
	const threads = 3
	if runtime.GOMAXPROCS(0) < threads {
		runtime.GOMAXPROCS(threads)
	}
})
