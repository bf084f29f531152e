package xref

import (
	"slices"

	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

// At returns the occurrences at an offset of a file that stand for a symbol.
func (x *Index) At(f *File, offset int) []Occurrence {
	found := x.occurrences(f, func(w word) bool { return Touches(w.span, offset, offset) })
	return slices.DeleteFunc(found, func(o Occurrence) bool { return len(o.Symbols()) == 0 })
}

// Touches is true at both ends of a span, where a cursor may stand.
func Touches(s ir.Span, start, end int) bool { return s.IsValid() && s.Start <= end && start <= s.End }

// Named returns all in a file that has a name, or that may stand for it.
func (x *Index) Named(f *File, name string) []Occurrence {
	return x.occurrences(f, func(w word) bool { return w.name == name || w.form == Computed || w.form == Pattern })
}

func (x *Index) occurrences(f *File, wanted func(word) bool) []Occurrence {
	w := &walker{Index: x, file: f, self: []*File{f}, wanted: wanted}
	switch f.Role {
	case input.Template:
		w.template()
	case input.Environment:
		w.environment()
	case input.Settings:
		w.settings()
	case input.Test:
		w.test()
	}
	return w.found
}

// A walker finds the occurrences in one file. It resolves types only for the
// words that are wanted.
type walker struct {
	*Index
	file   *File
	self   []*File
	wanted func(word) bool
	found  []Occurrence
}

func (w *walker) add(kind Kind, name word, scope []*File) {
	if w.wanted(name) {
		w.found = append(w.found, Occurrence{Kind: kind, Name: name.name, Form: name.form, Span: name.span, Scope: scope, Obstacle: name.obstacle})
	}
}

// addUnsure adds a name on a resource whose type is computed.
func (w *walker) addUnsure(kind Kind, name word) {
	if w.wanted(name) {
		w.add(kind, name, w.registry().provided)
		w.found[len(w.found)-1].Unsure = true
	}
}

// use adds a scalar that names something in this template.
func (w *walker) use(kind Kind, e *ir.Expr) {
	if !e.IsNull() && e.Kind != ir.BadExpr && e.Scalar.Kind() != ir.BoolKind {
		w.add(kind, valueWord(e), w.self)
	}
}

func (w *walker) template() {
	f := w.file
	for _, kind := range Kinds() {
		for _, s := range f.Symbols(kind) {
			if w.add(kind, keyWord(*s.Pair, Declaration), w.self); kind == Resource {
				w.properties(f.definition(s.Key, s.Value))
			}
		}
	}
	for _, use := range f.Module.Uses {
		switch use.Kind {
		case ir.ReadsParameter, ir.ListsParameter:
			w.use(Parameter, use.Name)
		case ir.TestsCondition:
			w.use(Condition, use.Name)
		case ir.NamesResource:
			w.use(Resource, use.Name)
		case ir.ReadsAttribute:
			w.use(Resource, use.Name)
			w.getAttr(use)
		}
	}
}
