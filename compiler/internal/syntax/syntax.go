// Package syntax reads YAML and JSON into expressions, with exact spans and
// with the values that Heat gets: what its client reads with PyYAML (YAML 1.1),
// after a trip through JSON.
//
// The grammar is yaml.v3's. That library tells neither where a node ends nor
// where a comment is, so a small lexer runs first and finds the bounds of every
// token. The lexer also notes mends: small rewrites that make the library take
// a text as PyYAML does. The builder then walks the library's nodes and the
// tokens side by side, taking structure from the one and spans from the other.
// For everyday YAML a composer makes the same nodes from the tokens, in a
// fraction of the library's time.
//
// The span of a scalar includes its quotes or its block header, but not its
// anchor or tag. A value that was left out has an empty span after its ":" or
// "-". An alias is the node of its anchor, so it has that node's span.
package syntax

import (
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/ir"
)

const (
	ruleSyntax = "syntax"
	ruleLimit  = "limit"
)

// Options say how Heat's client treats a file.
type Options struct {
	// Strip is for templates: white space around the text is dropped, and text
	// that then starts with "{" is JSON. Any other file is always YAML.
	Strip bool
}

// A Document is a parsed file.
type Document struct {
	// Root is nil for an empty file, and when nothing could be read.
	Root       *ir.Expr
	Duplicates []Duplicate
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

// Parse reads a file. Every diagnostic is an error, and none quotes a value.
func Parse(file *ir.File, o Options) (Document, []ir.Diagnostic) {
	text, start := file.Text(), 0
	if len(text) > MaxFileSize {
		return Document{Recovered: true}, []ir.Diagnostic{tooLarge(file)}
	}
	if o.Strip {
		text = strings.TrimRightFunc(text, isPythonSpace)
		start = len(text) - len(strings.TrimLeftFunc(text, isPythonSpace))
	}
	b := &builder{file: file}
	var root *ir.Expr
	if o.Strip && strings.HasPrefix(text[start:], "{") {
		root = b.readJSON(text, start)
	} else {
		root = b.readYAML(text, start)
	}
	if b.refused {
		return Document{Recovered: true}, b.diagnostics
	}
	return Document{Root: root, Duplicates: b.duplicates, Recovered: len(b.diagnostics) > 0}, b.diagnostics
}

func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }
