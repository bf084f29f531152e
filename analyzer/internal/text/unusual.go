package text

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// scalars are those of a template that the rules have to look at. One walk finds them all.
type scalars struct {
	misread    []scalar
	scripts    []*ir.Expr // texts that start with "#"
	parameters []*ir.Expr // those that str_replace puts into a text
}

// A scalar is a key or a value with the misreadings that matter in its place.
type scalar struct {
	value  ir.Value
	at     ir.Span
	wanted []misreading
}

var unusual = inspect.Ahead(&inspect.Written[scalars]{Compute: func(m *ir.Module) (found scalars) {
	add := func(v ir.Value, at ir.Span, wanted ...misreading) {
		if slices.Contains(wanted, classify(at.Text(), v.PythonText())) {
			found.misread = append(found.misread, scalar{v, at, slices.Clone(wanted)})
		}
	}
	m.Document.Walk(func(e *ir.Expr) bool {
		if e.Scalar.IsNumber() {
			add(e.Scalar, e.Span, base60)
		} else if strings.HasPrefix(e.Scalar.Text(), "#") {
			found.scripts = append(found.scripts, e)
		}
		for i := range e.Pairs {
			if pair := &e.Pairs[i]; pair.KeySpan.Text() != pair.Key {
				add(ir.String(pair.Key), pair.KeySpan, boolean, octal, base60)
			}
		}
		return true
	})
	for _, args := range calls.ArgsOf(m, replaceFunctions...) {
		if params := args.Get("params"); !params.IsComputed() {
			for _, pair := range params.Entries() {
				if _, reads := pair.Value.Term.(*ir.ParameterRef); reads {
					found.parameters = append(found.parameters, pair.Value)
				} else if pair.Value.Kind == ir.ScalarExpr {
					add(pair.Value.Scalar, pair.Value.Span, boolean, octal, respelt)
				}
			}
		}
	}
	return found
}})
