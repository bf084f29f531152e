package conform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

const commaListNoun = "a list, or a string of items between commas"

// Parameter converts a parameter's value to its type and applies its
// constraints. Null, which means that there is no value, stays null.
func Parameter(name string, t *ir.Type, v ir.Value) (ir.Value, []Fault) {
	c := checker{mode: parameterMode, parameter: name}
	switch {
	case v.IsNull() || t.Kind == ir.AnyType:
		return v, nil
	case v.IsHole():
		return retype(t, c.hole(t.Kind, v)), c.faults
	}
	result := c.convertParameter(t.Kind, v)
	// Heat constrains a scalar as it was given, so a string parameter that
	// has a length or a pattern refuses a number.
	if t.Kind == ir.ListType || t.Kind == ir.JSONType {
		v = result
	}
	if !result.IsPoisoned() && !c.constrain(t, v) {
		result = ir.Poison()
	}
	return result, c.faults
}

func (c *checker) convertParameter(kind ir.TypeKind, v ir.Value) ir.Value {
	switch kind {
	case ir.NumberType, ir.IntegerType:
		if number, ok := python.Number(v); ok {
			return number
		}
		return c.mismatch(v, "a number", "")
	case ir.BooleanType:
		if boolean, ok := toBoolean(v); ok {
			return boolean
		}
		return c.mismatch(v, "a boolean", "write true or false; yes, no, on, off, t, f, y, n, 1 and 0 also work")
	case ir.ListType:
		return c.listParameter(v)
	case ir.JSONType, ir.MapType:
		if v.Text() == "" {
			return v
		}
		if parsed, ok := parseJSON(v); ok {
			return parsed
		}
		return c.mismatch(v, "valid JSON", "a string is read as JSON text here; write a map or a list, or mend the text")
	default:
		return toString(v)
	}
}

func (c *checker) listParameter(v ir.Value) ir.Value {
	switch v.Kind() {
	case ir.StringKind:
		return commaList(v)
	case ir.ListKind:
		return mapItems(v, func(_ int, item ir.Value) ir.Value { return toString(item) })
	case ir.MapKind:
		return c.mismatch(v, commaListNoun, "")
	default:
		return c.mismatch(v, commaListNoun, "put the value in quotes or in brackets")
	}
}

// Default makes the checks that Heat makes of a template's default even where
// another value overrides it: the constraints, custom ones aside, on the value
// as written. A fault that Parameter also finds has the same message.
func Default(name string, t *ir.Type, v ir.Value) []Fault {
	c := checker{mode: parameterMode, parameter: name}
	switch {
	case v.IsNull() || v.IsHole():
		return nil
	case t.Kind == ir.ListType && v.Kind() == ir.StringKind:
		v = ir.List(split(v)...).Like(v)
	case t.Kind == ir.ListType:
		v = c.listParameter(v)
	}
	isScalar := t.Kind == ir.NumberType || t.Kind == ir.BooleanType
	for i := range t.Constraints {
		switch constraint := &t.Constraints[i]; {
		case constraint.Kind == ir.Custom || v.IsPoisoned():
		case isScalar && Satisfies(*constraint, t, v) == ir.No && c.convertParameter(t.Kind, v).IsPoisoned():
			return c.faults
		default:
			c.apply(constraint, t, v)
		}
	}
	return c.faults
}

// Declaration finds the constraints of a parameter's type with which no value
// can be checked. custom has the names of the custom constraints. The other
// functions let any value pass such a constraint.
func Declaration(t *ir.Type, custom []string) []Fault {
	var c checker
	for i := range t.Constraints {
		first := len(c.faults)
		c.declaration(t.Constraints[i], t.Kind, custom)
		for j := first; j < len(c.faults); j++ {
			c.faults[j].Constraint = &t.Constraints[i]
		}
	}
	return c.faults
}

func (c *checker) declaration(constraint ir.Constraint, kind ir.TypeKind, custom []string) {
	text := ir.String(constraint.Text)
	switch constraint.Kind {
	case ir.AllowedPattern:
		if err := pattern.Check(constraint.Text); err != nil && !errors.Is(err, pattern.ErrUnsupported) {
			c.report(ruleDeclaration, text, "allowed_pattern %v is not a regular expression that Python accepts: %v", text, err)
		}
	case ir.Custom:
		if !slices.Contains(custom, constraint.Text) {
			fault := c.report(ruleDeclaration, text, "there is no custom constraint %v", text)
			fault.Candidates = custom
			if near, _ := spelling.Nearest(constraint.Text, custom); near != "" {
				fault.Help = fmt.Sprintf("did you mean %q?", near)
			}
		}
	case ir.AllowedValues:
		for _, allowed := range constraint.Allowed {
			if _, ok := normalize(kind, allowed); !ok && allowed.IsKnown() {
				c.report(ruleDeclaration, allowed, "allowed value %v is not %s, so Heat refuses every value", allowed, noun(kind)).
					Help = "remove it, or change the parameter's type"
			}
		}
	default:
	}
}
