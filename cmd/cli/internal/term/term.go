// Package term makes text fit for a terminal: harmless, measured, and coloured
// where that is wanted.
package term

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	xterm "golang.org/x/term"
	"golang.org/x/text/width"
)

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return xterm.IsTerminal(int(f.Fd())) }

// CanDraw reports whether f understands escape sequences.
func CanDraw(f *os.File) bool { return IsTerminal(f) && os.Getenv("TERM") != "dumb" && hasEscapes(f) }

// Size returns the columns and rows of a terminal.
func Size(f *os.File) (columns, rows int) {
	columns, rows, err := xterm.GetSize(int(f.Fd()))
	if err != nil || columns <= 0 || rows <= 0 {
		return 80, 24
	}
	return columns, rows
}

// A Style is the parameter of an escape sequence that sets colour and weight.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Blue   Style = "1;34"
)

// A Painter applies styles, if it is true.
type Painter bool

// PainterFor returns a painter that colours only a terminal, and heeds NO_COLOR.
func PainterFor(f *os.File) Painter { return Painter(os.Getenv("NO_COLOR") == "" && CanDraw(f)) }

// Paint returns text in a style.
func (p Painter) Paint(style Style, text string) string {
	if !p || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Safe returns text as one line, with whatever could steer a terminal or reorder
// the line written as an escape. All text from users and clouds goes through it.
func Safe(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\[`) // GitHub's runner takes this for a command anywhere in a line
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text { // a byte that is not UTF-8 becomes U+FFFD
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case r == utf8.RuneError || !isUnsafe(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// SafeLines is like Safe for text of several lines. It indents all but the
// first, so that none can pass for a line of hotc's.
func SafeLines(text, indent string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		if lines[i] = Safe(line); i > 0 {
			lines[i] = Inert(indent + lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// Inert keeps the start of a line from being a command of GitHub's runner, which
// looks for :: after any white space.
func Inert(line string) string {
	rest := strings.TrimLeftFunc(line, unicode.IsSpace)
	if !strings.HasPrefix(rest, "::") {
		return line
	}
	return line[:len(line)-len(rest)] + `\` + rest
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && (r == utf8.RuneError || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// Width returns the columns that safe text takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Head returns safe text cut to a number of columns, with an ellipsis at the cut.
func Head(text string, columns int) string {
	if Width(text) <= columns {
		return text
	}
	for i, r := range text {
		if columns -= runeWidth(r); columns < 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// Tail is like Head, but keeps the end.
func Tail(text string, columns int) string {
	excess := Width(text) - columns
	if excess <= 0 {
		return text
	}
	for i, r := range text {
		if excess < 0 && runeWidth(r) > 0 {
			return "…" + text[i:]
		}
		excess -= runeWidth(r)
	}
	return "…"
}

// Pad returns safe text with spaces after it, up to a number of columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-Width(text)))
}
