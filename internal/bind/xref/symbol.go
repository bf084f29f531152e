package xref

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

// Kind says what a name is of.
type Kind string

// The kinds of symbol.
const (
	Parameter Kind = "parameter"
	Condition Kind = "condition"
	Resource  Kind = "resource"
	Output    Kind = "output"
)

// Kinds returns all kinds.
func Kinds() []Kind { return []Kind{Parameter, Condition, Resource, Output} }

// Section returns the part of a template that declares the names of a kind, or nil.
func (f *File) Section(kind Kind) *ir.Pair {
	if f.Role != input.Template {
		return nil
	}
	return f.Root.Pair(f.Word(string(kind) + "s"))
}

// Symbols returns a template's symbols of one kind, in the order written.
func (f *File) Symbols(kind Kind) []Symbol {
	section := f.Section(kind)
	if section == nil {
		return nil
	}
	symbols := make([]Symbol, len(section.Value.Pairs))
	for i := range section.Value.Pairs {
		symbols[i] = Symbol{&section.Value.Pairs[i], kind, f}
	}
	return symbols
}

// Lookup returns a template's symbol, and whether it declares one.
func (f *File) Lookup(kind Kind, name string) (Symbol, bool) {
	if section := f.Section(kind); section != nil {
		pair := section.Value.Pair(name)
		return Symbol{pair, kind, f}, pair != nil
	}
	return Symbol{}, false
}

func declared(files []*File, kind Kind, name string) bool {
	return slices.ContainsFunc(files, func(f *File) bool {
		_, found := f.Lookup(kind, name)
		return found
	})
}

// A Symbol is a declaration: its name is the pair's key.
type Symbol struct {
	*ir.Pair
	Kind Kind
	File *File
}

// Form says how a name is written.
type Form uint8

// The forms of an occurrence.
const (
	Use         Form = iota // a whole scalar
	Declaration             // the key that declares it
	Key                     // a key that gives it a value or a setting
	Part                    // a part of a dotted attribute, as in resource.NAME
	Pattern                 // a key with wildcards, which is the occurrence's Name
	Computed                // a function, which can give any name
)

// An Occurrence is a place where a symbol's name is written.
type Occurrence struct {
	Kind  Kind
	Name  string
	Form  Form
	Span  ir.Span // of the name, without quotes
	Scope []*File // the templates in which the name is looked up
	// Unsure is set where Scope is only what it might be, since a type is computed.
	Unsure bool
	// Obstacle says why the text cannot be changed, as the rest of a sentence
	// that starts with its place.
	Obstacle string
}

// Symbols returns the declarations that the occurrence stands for.
func (o Occurrence) Symbols() []Symbol {
	var symbols []Symbol
	for _, f := range o.Scope {
		if s, found := f.Lookup(o.Kind, o.Name); found && o.IsPlain() && !slices.Contains(symbols, s) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// SymbolsOf returns the declarations that some occurrences stand for, each once.
func SymbolsOf(list []Occurrence) []Symbol {
	return collect.Distinct(collect.Flat(list, Occurrence.Symbols), func(s Symbol) Symbol { return s })
}

// IsPlain reports whether the occurrence is sure to be this very name.
func (o Occurrence) IsPlain() bool { return !o.Unsure && o.Form != Pattern && o.Form != Computed }

// A word is a name in a scalar, or the expression that computes one.
type word struct {
	name     string
	span     ir.Span
	form     Form
	obstacle string
}

var anchorBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\s,\[{])&[\w-]+\s+(!\S*\s+)?$`) })

// wordAt returns the word of a scalar with that value.
func wordAt(name string, token ir.Span, form Form) word {
	w := word{name: name, span: token, form: form}
	switch text := token.Text(); text {
	case name:
	case `"` + name + `"`, "'" + name + "'":
		w.span.Start, w.span.End = token.Start+1, token.End-1
	default:
		w.obstacle = "does not spell the name out"
	}
	const reach = 200
	if before := token.File.Text()[max(0, token.Start-reach):token.Start]; strings.Contains(before, "&") && anchorBefore().MatchString(before) {
		w.obstacle = "has an anchor, so an alias may use the text for something else"
	}
	return w
}

func keyWord(pair ir.Pair, form Form) word { return wordAt(pair.Key, pair.KeySpan, form) }

func valueWord(e *ir.Expr) word {
	if e.Kind == ir.ScalarExpr {
		return wordAt(e.Scalar.PythonText(), e.Span, Use)
	}
	return word{span: e.Span, form: Computed}
}

// split cuts a word at its first dots, into at most n parts.
func (w word) split(n int) []word {
	var parts []word
	at := w.span.Start
	for _, name := range strings.SplitN(w.name, ".", n) {
		part := word{name, w.span, Part, w.obstacle}
		if w.span.Text() == w.name {
			part.span.Start, part.span.End = at, at+len(name)
		}
		parts, at = append(parts, part), at+len(name)+1
	}
	return parts
}
