// Package traced has texts that know where each of their bytes was written, through
// str_replace, list_join and get_file. It is for rules that parse a value as another language.
package traced

import (
	"slices"
	"sort"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// Filler stands in a text for what is not known. It is a plain word in YAML and in a shell.
const Filler = "zq0hole0qz"

// A Range is some bytes of a text, with an exclusive end.
type Range struct{ Start, End int }

// A Mark is a range that a value fills.
type Mark struct {
	Range
	Value ir.Value

	// Of a paste:
	Key      ir.Value // the placeholder; null for a list or a map among the items of list_join
	Nests    bool     // the value has pastes of its own
	template *Text
	at       int // of the placeholder in the template
}

// A Text is a string value, with Filler for each hole. Its marks are in order.
type Text struct {
	String string
	Holes  []Mark
	Pastes []Mark

	tracer  *Tracer
	secrets []Mark
	value   ir.Value
	pieces  []piece // none if the value was written as it is
}

// A piece says that the bytes from start on are those of another text, from offset on.
type piece struct {
	start, offset int
	of            *Text
}

// All returns the range of the whole text.
func (t *Text) All() Range { return Range{0, len(t.String)} }

// Line returns the line around an offset, without its end.
func (t *Text) Line(offset int) Range {
	offset = min(offset, len(t.String))
	length := strings.IndexByte(t.String[offset:], '\n')
	if length < 0 {
		length = len(t.String) - offset
	}
	return Range{strings.LastIndexByte(t.String[:offset], '\n') + 1, offset + length}
}

// Word returns what stands at an offset, up to the next space. At the end of the text that is its last word.
func (t *Text) Word(offset int) Range {
	const spaces = " \t\r\n"
	if offset = min(offset, len(t.String)); offset == len(t.String) || strings.IndexByte(spaces, t.String[offset]) >= 0 {
		offset = strings.LastIndexAny(strings.TrimRight(t.String[:offset], spaces), spaces) + 1
	}
	if length := strings.IndexAny(t.String[offset:], spaces); length >= 0 {
		return Range{offset, offset + length}
	}
	return Range{offset, len(t.String)}
}

// In returns the bytes of a range.
func (t *Text) In(r Range) string { return t.String[r.Start:r.End] }

// HasLines reports whether a range has a line's end.
func (t *Text) HasLines(r Range) bool { return strings.Contains(t.In(r), "\n") }

// Origin returns where the text was written or put together.
func (t *Text) Origin() ir.Span { return t.value.Origin() }

// IsSecret reports whether anything in a range is.
func (t *Text) IsSecret(r Range) bool { return len(overlapping(t.secrets, r)) > 0 }

// HasHole reports whether anything in a range is unknown.
func (t *Text) HasHole(r Range) bool { return len(overlapping(t.Holes, r)) > 0 }

// overlapping takes marks that do not overlap each other.
func overlapping(marks []Mark, r Range) []Mark {
	marks = marks[sort.Search(len(marks), func(i int) bool { return marks[i].End > r.Start }):]
	return marks[:sort.Search(len(marks), func(i int) bool { return marks[i].Start >= r.End })]
}

// pastesIn returns those that start in a range.
func (t *Text) pastesIn(r Range) []Mark {
	from := func(offset int) int {
		return sort.Search(len(t.Pastes), func(i int) bool { return t.Pastes[i].Start >= offset })
	}
	return t.Pastes[from(r.Start):from(r.End)]
}

// Covered returns the string with a byte all over some marks.
func (t *Text) Covered(marks []Mark, with byte) string {
	if len(marks) == 0 {
		return t.String
	}
	text := []byte(t.String)
	for _, m := range marks {
		for i := m.Start; i < m.End; i++ {
			text[i] = with
		}
	}
	return string(text)
}

// Slice returns a range as a text of its own.
func (t *Text) Slice(r Range) *Text {
	b := t.tracer.builder(t.value)
	b.add(t, r)
	return b.done()
}

// A builder puts a text together from ranges of others.
type builder struct {
	*Text
	bytes strings.Builder
}

func (b *builder) add(t *Text, r Range) {
	if r.Start == r.End {
		return
	}
	by := b.bytes.Len() - r.Start
	moved := func(m Mark) Mark {
		m.Range = Range{max(m.Start, r.Start) + by, min(m.End, r.End) + by}
		return m
	}
	for _, m := range overlapping(t.Holes, r) {
		b.Holes = append(b.Holes, moved(m))
	}
	for _, m := range overlapping(t.secrets, r) {
		b.secrets = append(b.secrets, moved(m))
	}
	for _, m := range t.pastesIn(r) {
		if m.End <= r.End { // any other has placeholders of its own, and is no mere value
			b.Pastes = append(b.Pastes, moved(m))
		}
	}
	b.pieces = append(b.pieces, piece{b.bytes.Len(), r.Start, t})
	b.bytes.WriteString(t.In(r))
}

func (b *builder) paste(t *Text, m Mark) {
	if t.String != "" {
		m.Range, m.Nests = Range{b.bytes.Len(), b.bytes.Len() + len(t.String)}, len(t.Pastes) > 0
		b.Pastes = append(b.Pastes, m)
		b.add(t, t.All())
	}
}

func (b *builder) done() *Text {
	b.String, b.pieces = b.bytes.String(), slices.Clip(b.pieces)
	return b.Text
}
