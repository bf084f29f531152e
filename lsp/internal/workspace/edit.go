package workspace

import (
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
)

// isOnLineOf reports whether the edit leaves all lines as they were, but for blank
// ones and the one at an offset of the new text.
func isOnLineOf(e inspect.Edit, offset int) bool {
	if e.Start == e.End && e.Start == e.NewEnd {
		return true
	}
	const breaks = "\r\n"
	text := e.To.Text()
	before, after := text[min(e.Start, offset):offset], text[offset:max(e.NewEnd, offset)]
	return !strings.ContainsAny(e.From.Text()[e.Start:e.End], breaks) &&
		!strings.ContainsAny(strings.TrimLeft(before, " \t"+breaks), breaks) &&
		!strings.ContainsAny(strings.TrimRight(after, " \t"+breaks), breaks)
}
