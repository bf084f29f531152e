package environment

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A problem says why two values do not merge, without quoting them. With one,
// the value is poison.
type problem = string

const unlike problem = "it is not of the same kind as the earlier value"

// combine merges a value into an earlier binding, which may be nil, by the
// parameter's type.
func combine(earlier *ir.Binding, value ir.Value, kind ir.TypeKind, deep bool) (ir.Value, problem) {
	old := ir.String("")
	if earlier != nil {
		old = earlier.Value
	}
	switch {
	case kind == ir.AnyType || !old.IsKnown() || !value.IsKnown():
		return ir.Poison(), ""
	case kind == ir.JSONType:
		if text := value.Text(); text != "" {
			parsed, err := ir.ParseJSON(text)
			if err != nil {
				return ir.Poison(), "it is not valid JSON"
			}
			value = parsed
		}
		return combineMaps(old, value, deep)
	case kind == ir.BooleanType:
		return ir.Poison(), "booleans can only be overwritten"
	case kind == ir.NumberType && (earlier == nil || value.Kind() != ir.StringKind):
		return ir.Poison(), "numbers can only be overwritten"
	case kind == ir.ListType && (value.Kind() == ir.ListKind || value.Kind() == ir.StringKind):
		return combineLists(old, value)
	case value.Kind() != ir.StringKind:
		return ir.Poison(), "Heat cannot append a value of kind " + value.Kind().String()
	}
	return join(old, "", value)
}

func join(old ir.Value, separator string, value ir.Value) (ir.Value, problem) {
	if old.Kind() != ir.StringKind {
		return ir.Poison(), unlike
	}
	return ir.String(old.Text() + separator + value.Text()).Like(value), ""
}

func combineLists(old, value ir.Value) (ir.Value, problem) {
	switch {
	case !old.Truthy():
		return value, ""
	case value.Kind() == ir.StringKind:
		return join(old, ",", value)
	case old.Kind() != ir.ListKind:
		return ir.Poison(), unlike
	}
	return ir.List(slices.Concat(old.Items(), value.Items())...).Like(value), ""
}

func combineMaps(old, value ir.Value, deep bool) (ir.Value, problem) {
	if !old.Truthy() {
		return value, ""
	}
	if value.Kind() != ir.MapKind {
		return ir.Poison(), "Heat merges json values only if they are maps"
	}
	entries := slices.Clone(old.Entries())
	for _, e := range value.Entries() {
		if e.Value.IsNull() {
			continue
		}
		if old.Kind() != ir.MapKind {
			return ir.Poison(), unlike
		}
		if inner, ok := old.Lookup(e.Key); ok && deep {
			var failed problem
			if e.Value, failed = combineInner(inner, e.Value); failed != "" {
				return ir.Poison(), "a part of it is not of the same kind as in the earlier value"
			}
		}
		entries = append(entries, e)
	}
	if old.Kind() != ir.MapKind {
		return old, ""
	}
	return ir.Map(entries...).Like(value), ""
}

func combineInner(old, value ir.Value) (ir.Value, problem) {
	switch value.Kind() {
	case ir.MapKind:
		return combineMaps(old, value, true)
	case ir.ListKind:
		return combineLists(old, value)
	case ir.StringKind:
		return join(old, "", value)
	default:
		return value, ""
	}
}
