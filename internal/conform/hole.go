package conform

import (
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// mayConvert reports whether some value of one kind converts to the other.
func (m mode) mayConvert(from, to ir.TypeKind) bool {
	if from == to || from == ir.AnyType {
		return true
	}
	scalar := from != ir.ListType && from != ir.MapType && from != ir.JSONType
	switch to {
	case ir.StringType:
		return scalar || m == parameterMode
	case ir.NumberType, ir.IntegerType:
		return scalar
	case ir.BooleanType:
		return from == ir.StringType || scalar && m == parameterMode
	case ir.ListType:
		return from == ir.JSONType || from == ir.StringType && m != propertyMode
	case ir.MapType:
		return from == ir.JSONType
	case ir.JSONType:
		return !scalar || from == ir.StringType || m == parameterMode
	default:
		return true
	}
}

// hole returns the hole v, or poison if it is certain not to convert.
func (c *checker) hole(to ir.TypeKind, v ir.Value) ir.Value {
	if c.mode.mayConvert(v.Type().Kind, to) {
		return v
	}
	return c.holeMismatch(v, noun(to))
}

func (c *checker) holeMismatch(v ir.Value, wanted string) ir.Value {
	from := v.Type().Kind
	what := noun(from)
	if v.Kind() == ir.ReferenceKind {
		what = "the id of a resource"
	}
	fault := c.report(ruleMismatch, v, "%s will be %s, but it must be %s", c.subject(), what, wanted)
	// Heat does not enforce the types of attributes, and a json parameter can hold a scalar.
	if from == ir.JSONType || inspect.WaitsForAttribute(v) && !inspect.IsDetailed(v.Type()) {
		fault.Severity = ir.Warning
		return v
	}
	if from == ir.ListType && inspect.WaitsForAttribute(v) {
		fault.Help = "for one of its items, add an index such as 0 to the path of get_attr"
	}
	return ir.Poison()
}

// retype returns the hole v as it is after Heat converted it to a parameter's type.
func retype(t *ir.Type, v ir.Value) ir.Value {
	from := v.Type()
	switch {
	case v.Kind() == ir.ReferenceKind && t.Kind == ir.ListType:
		return ir.List(v).Like(v) // an id has no comma
	case v.Kind() != ir.UnknownKind:
		return v
	case from.Kind == t.Kind && (from.Elem == nil || from.Elem.Kind == ir.StringType):
		return v
	case t.Kind == ir.JSONType && (from.Kind == ir.MapType || from.Kind == ir.ListType):
		return v
	}
	return computed(t, v)
}

// computed returns an unknown that stands for a conversion of v, which has holes.
func computed(t *ir.Type, v ir.Value) ir.Value { return ir.Derived(t, v).Like(v) }
