package report

import (
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
)

const (
	maxColumns = 120 // of a snippet
	minBefore  = 40  // columns kept before the span when a line is cut
	// reach is how many bytes of a line are looked at on each side of a span's
	// start. A template in JSON can be one line of megabytes.
	reach = 8 * maxColumns
	tab   = "    "
)

// A snippet is a line as it is shown, in three parts: that under the span, and
// those around it.
type snippet struct{ before, marked, after string }

func (s snippet) isBlank() bool { return strings.TrimSpace(s.before+s.marked+s.after) == "" }

// snippet returns the line on which a span starts.
func (c *censor) snippet(line, span ir.Span) snippet {
	text := line.File.Text()
	start := min(span.Start, line.End)
	end := start + len(strings.TrimRight(text[start:max(start, min(span.End, line.End))], " \t"))
	from, to := max(line.Start, start-reach), min(line.End, start+reach)
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}

	var parts [3]strings.Builder
	secrets := c.within(line, ir.Span{File: line.File, Start: from, End: to})
	for i := from; i < to; {
		for len(secrets) > 0 && secrets[0].End <= i {
			secrets = secrets[1:]
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		shown, next := text[i:i+size], i+size
		if len(secrets) > 0 && secrets[0].Start <= i {
			shown, next = ir.Mask, secrets[0].End
		} else if shown == "\t" {
			shown = tab
		}
		switch {
		case next <= start:
			parts[0].WriteString(shown)
		case i < end:
			parts[1].WriteString(shown)
		default:
			parts[2].WriteString(shown)
		}
		i = next
	}
	return snippet{term.Safe(parts[0].String()), term.Safe(parts[1].String()), term.Safe(parts[2].String())}.cut()
}

// cut shortens a long line, keeping the start of the span in view.
func (s snippet) cut() snippet {
	s.before = term.Tail(s.before, max(minBefore, maxColumns-term.Width(s.marked+s.after)))
	room := maxColumns - term.Width(s.before)
	if term.Width(s.marked) >= room {
		return snippet{s.before, term.Head(s.marked+s.after, room), ""}
	}
	s.after = term.Head(s.after, room-term.Width(s.marked))
	return s
}
