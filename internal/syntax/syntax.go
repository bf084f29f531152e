// Package syntax reads YAML and JSON into expressions, with exact spans and
// with the values that Heat gets: what its client reads with PyYAML (YAML 1.1),
// after a trip through JSON.
//
// One recursive parser goes from the text to the tree. The client tries libyaml
// and then PyYAML's own reader, so the parser takes what either of them takes.
// It notes the comments on its way, and after a mistake it goes on with the next
// entry, which the indentation tells.
//
// The span of a scalar includes its quotes or its block header, but not its
// anchor or tag. A value that was left out has an empty span after its ":" or
// "-". An alias is the node of its anchor, so it has that node's span.
package syntax

import (
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// Options say how a file is to be read.
type Options struct {
	// Strip is for templates: white space around the text is dropped, and text
	// that then starts with "{" is JSON. Any other file is always YAML.
	Strip bool
	// Unfinished is for an editor: an entry with a mistake stays in the tree as far
	// as it is written. Otherwise it is left out, or its value is a BadExpr.
	Unfinished bool
}

// A Document is a parsed file.
type Document struct {
	// Root is nil for an empty file, and when nothing could be read.
	Root       *ir.Expr
	Duplicates []Duplicate
	// Comments are in order, each from its "#" to the end of its line.
	Comments []ir.Span
	// Recovered means that Root is a best effort after an error: parts of the
	// file may be missing from it, or be a BadExpr.
	Recovered bool
}

// A Duplicate is a key that a map has twice.
type Duplicate struct {
	Key                  string
	Lost, Kept           ir.Span // of the keys
	LostValue, KeptValue *ir.Expr
}

// Lost returns the entries that a later one with the same key has replaced.
func (d Document) Lost() (lost []ir.Pair) {
	for _, twice := range d.Duplicates {
		lost = append(lost, ir.Pair{Key: twice.Key, KeySpan: twice.Lost, Value: twice.LostValue})
	}
	return lost
}

// Parse reads a file. Every diagnostic is an error, and none quotes a value.
func Parse(file *ir.File, o Options) (Document, []ir.Diagnostic) {
	b := read(file, o, nil)
	return b.Document, b.diagnostics
}

// sparePairs passes the room for open maps from one file to the next.
var sparePairs = sync.Pool{New: func() any { return new([openPairsKept]ir.Pair) }}

const openPairsKept = 64

func read(file *ir.File, o Options, into *layout) *builder {
	text, start := file.Text(), 0
	if len(text) > MaxFileSize {
		return &builder{Document: Document{Recovered: true}, diagnostics: []ir.Diagnostic{tooLarge(file)}}
	}
	if o.Strip {
		text = strings.TrimRightFunc(text, python.IsSpace)
		start = len(text) - len(strings.TrimLeftFunc(text, python.IsSpace))
	}
	b := &builder{file: file, text: text, pos: start, end: start, layout: into}
	spare := sparePairs.Get().(*[openPairsKept]ir.Pair)
	b.openPairs = spare[:0]
	defer func() {
		clear(spare[:])
		sparePairs.Put(spare)
	}()
	isJSON := o.Strip && strings.HasPrefix(text[start:], "{")
	if isJSON {
		b.Root = jsonReader{b}.document()
	} else {
		b.Root = (&parser{builder: b, unfinished: o.Unfinished, start: start, line: start}).document()
	}
	if at := indexForbidden(text[start:], isJSON); at >= 0 {
		b.diagnostics = []ir.Diagnostic{forbidden(b.character(start + at))} // the rest may be no text at all
	}
	if b.refused {
		b.Document = Document{}
	}
	b.Recovered = len(b.diagnostics) > 0
	return b
}
