package index

import (
	"slices"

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
	case Template:
		w.template()
	case Environment:
		w.environment()
	case Settings:
		w.settings()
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
		w.add(kind, name, w.provided)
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
			w.add(kind, keyWord(*s.Pair, Declaration), w.self)
			switch kind {
			case Condition:
				w.condition(s.Value)
			case Resource:
				for _, name := range items(s.Value.Get(f.Word("depends_on"))) {
					w.use(Resource, name)
				}
				w.properties(f.definition(s.Key, s.Value))
				fallthrough
			case Output:
				w.condition(s.Value.Get(f.Word("condition")))
			}
			if kind != Parameter { // whose default is data
				s.Value.Walk(w.call)
			}
		}
	}
	for _, group := range items(f.Root.Get("parameter_groups")) {
		for _, name := range items(group.Get("parameters")) {
			w.use(Parameter, name)
		}
	}
}

// items returns a list's items, and anything else as the only one.
func items(e *ir.Expr) []*ir.Expr {
	switch {
	case e.IsNull():
		return nil
	case e.Kind == ir.ListExpr:
		return e.Items
	}
	return []*ir.Expr{e}
}

func pairs(e *ir.Expr) []ir.Pair {
	if e == nil {
		return nil
	}
	return e.Pairs
}

// call adds the names in a function's arguments.
func (w *walker) call(e *ir.Expr) bool {
	if len(e.Pairs) != 1 || !w.file.computes(e) {
		return true
	}
	args := items(e.Pairs[0].Value)
	if len(args) == 0 {
		return true
	}
	switch e.Pairs[0].Key {
	case "get_param":
		w.use(Parameter, args[0])
	case "get_resource":
		w.use(Resource, args[0])
	case "Ref":
		if name := valueWord(args[0]); w.wanted(name) {
			isResource := declared(w.self, Resource, name.name)
			if isResource || name.form == Computed {
				w.use(Resource, args[0])
			}
			if !isResource {
				w.use(Parameter, args[0])
			}
		}
	case "get_attr", "Fn::GetAtt":
		w.use(Resource, args[0])
		w.getAttr(args)
	case "if", "Fn::If":
		w.condition(args[0])
	}
	return true
}

func (w *walker) condition(e *ir.Expr) {
	switch {
	case e == nil:
	case e.Kind == ir.ScalarExpr:
		w.use(Condition, e)
	case len(e.Pairs) == 1 && slices.Contains([]string{"not", "and", "or", "Fn::Not", "Fn::And", "Fn::Or"}, e.Pairs[0].Key):
		for _, operand := range items(e.Pairs[0].Value) {
			w.condition(operand)
		}
	}
}
