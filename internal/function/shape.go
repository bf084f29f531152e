package function

import (
	"cmp"
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// shapes is a set of the forms that a known value can take.
type shapes uint8

const (
	aString shapes = 1 << iota
	aNumber
	aBoolean
	aList
	aMap
	aNull

	aScalar  = aString | aNumber | aBoolean | aNull
	anyShape = aScalar | aList | aMap
)

// String leaves null out of a choice, since nobody should be told to write it.
func (s shapes) String() string {
	var names []string
	for i, name := range [...]string{"a string", "a number", "a boolean", "a list", "a map"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return cmp.Or(phrase.Join(names, "or"), "null")
}

// shapesOf returns the forms that v has or may take, going by its type.
func shapesOf(v ir.Value) shapes {
	if v.IsNull() {
		return aNull
	}
	return [...]shapes{
		ir.AnyType: anyShape, ir.StringType: aString, ir.NumberType: aNumber, ir.IntegerType: aNumber,
		ir.BooleanType: aBoolean, ir.ListType: aList, ir.MapType: aMap, ir.JSONType: aList | aMap,
	}[v.Type().Kind]
}

func mayBe(v ir.Value, s shapes) bool { return shapesOf(v)&s != 0 }

// isGuess reports whether v's type may come from the catalog's word on an
// attribute, which is often wrong.
func isGuess(v ir.Value) bool {
	return v.Kind() == ir.UnknownKind && len(v.Parts()) == 1 && inspect.WaitsForAttribute(v)
}

// describe names v for a message.
func describe(v ir.Value) string {
	switch s := shapesOf(v); {
	case s == anyShape: // never refused once it is evaluated
		return "a function call"
	case v.IsHole() || v.IsSecret() || s&(aList|aMap|aNull) != 0:
		return s.String()
	default:
		return "the " + strings.TrimPrefix(s.String(), "a ") + " " + v.String()
	}
}

func unknown(kind ir.TypeKind, inputs ...ir.Value) ir.Value {
	return ir.Derived(kind.Plain(), inputs...)
}
