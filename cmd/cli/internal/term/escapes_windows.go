package term

import (
	"os"
	"syscall"
)

// hasEscapes is false for the older Windows console, which would print escape sequences as text.
func hasEscapes(f *os.File) bool {
	const virtualTerminalProcessing = 0x4
	var mode uint32
	return syscall.GetConsoleMode(syscall.Handle(f.Fd()), &mode) == nil && mode&virtualTerminalProcessing != 0
}
