package ir

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A File is the text of one input, as UTF-8 with no byte order mark.
type File struct {
	name, text string
	mark       fileSet

	index sync.Once
	lines []int // the offset of each line's start

	tally  sync.Once
	counts []count // of the text before each stride, so that a long line need not be read again
}

// NewFile returns a file. Its name is a slash-separated path.
func NewFile(name, text string) *File {
	var hash uint32
	for _, c := range name[strings.LastIndexByte(name, '/')+1:] {
		hash = hash*33 + uint32(c)
	}
	return &File{name: name, text: text, mark: 1 << (hash % 31)}
}

// A fileSet has a bit for each of its files, which goes by the file's name. Files share
// bits, so it can only tell for sure that a file is not among them.
type fileSet uint32

func (s Span) files() fileSet {
	if s.File == nil {
		return 0
	}
	return s.File.mark
}

// Name returns the file's path.
func (f *File) Name() string { return f.name }

// Text returns the file's content.
func (f *File) Text() string { return f.text }

// A Position is a line and a column in code points, both counted from 1.
type Position struct{ Line, Column int }

// lineStarts is lazy because most files never have a diagnostic.
func (f *File) lineStarts() []int {
	f.index.Do(func() {
		f.lines = make([]int, 1, strings.Count(f.text, "\n")+1)
		for start := 0; start < len(f.text); {
			line, _, ends := strings.Cut(f.text[start:], "\n")
			for i := strings.IndexByte(line, '\r'); i >= 0 && i < len(line); i++ {
				if line[i] == '\r' && (i < len(line)-1 || !ends) {
					f.lines = append(f.lines, start+i+1)
				}
			}
			if start += len(line) + 1; ends {
				f.lines = append(f.lines, start)
			}
		}
	})
	return f.lines
}

// Position converts a byte offset. Lines end with LF, CRLF or CR.
func (f *File) Position(offset int) Position {
	offset = max(0, min(offset, len(f.text)))
	starts := f.lineStarts()
	line := sort.SearchInts(starts, offset+1)
	before, _ := Span{f, starts[line-1], offset}.CodePoints()
	return Position{line, before + 1}
}

// stride is the bytes between two of a file's counts.
const stride = 256

// A count is of code points.
type count struct{ all, wide int }

func (c count) plus(text string) count {
	const firstOfFour = 0xf0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			c.all++
		}
		if text[i] >= firstOfFour {
			c.wide++
		}
	}
	return c
}

func (f *File) countTo(offset int) count {
	f.tally.Do(func() {
		f.counts = make([]count, len(f.text)/stride+1)
		for i := range len(f.counts) - 1 {
			f.counts[i+1] = f.counts[i].plus(f.text[i*stride : (i+1)*stride])
		}
	})
	return f.counts[offset/stride].plus(f.text[offset-offset%stride : offset])
}

// Line returns the span of a line without its ending. Past the last line it is
// the empty span at the end of the file.
func (f *File) Line(number int) Span {
	starts := f.lineStarts()
	if number > len(starts) {
		return Span{f, len(f.text), len(f.text)}
	}
	number = max(number, 1)
	start, end := starts[number-1], len(f.text)
	if number < len(starts) {
		end = starts[number]
	}
	return Span{f, start, start + len(strings.TrimRight(f.text[start:end], "\r\n"))}
}

// A Span is a range of bytes in a file, with an exclusive end. The zero Span
// is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// IsValid reports whether the span is in a file.
func (s Span) IsValid() bool { return s.File != nil }

// Or returns s, or the fallback if s is nowhere.
func (s Span) Or(fallback Span) Span {
	if s.IsValid() {
		return s
	}
	return fallback
}

// Text returns the source text that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.text[s.Start:s.End]
}

// CodePoints counts those in the span, and those of them above U+FFFF. Its cost does not grow with the span.
func (s Span) CodePoints() (all, wide int) {
	if s.End-s.Start <= 2*stride {
		c := count{}.plus(s.Text())
		return c.all, c.wide
	}
	start, end := s.File.countTo(s.Start), s.File.countTo(s.End)
	return end.all - start.all, end.wide - start.wide
}

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// String returns file:line:column.
func (s Span) String() string {
	if s.File == nil {
		return "-"
	}
	p := s.File.Position(s.Start)
	return fmt.Sprintf("%s:%d:%d", s.File.name, p.Line, p.Column)
}
