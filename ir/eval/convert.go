package eval

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval/internal/conform"
)

// Properties returns the properties that a type makes of those given, for values
// that come from outside a program. A faulty part is poisoned.
func Properties(t *catalog.ResourceType, given ir.Value) ir.Value {
	converted, _ := conform.Properties(t.Properties, t.Translations, given)
	return converted
}

// Parameter is like [Properties], for the value of a parameter.
func Parameter(p *ir.Parameter, given ir.Value) ir.Value {
	converted, _ := conform.Parameter(p.Name, p.Type, given)
	return converted
}
