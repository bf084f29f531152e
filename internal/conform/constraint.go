package conform

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// Satisfies says whether v, as a value of type t, passes the constraint. The
// answer is Maybe if it hangs on a hole or on the cloud, if the constraint
// itself is faulty, or if a pattern takes too long.
func Satisfies(c ir.Constraint, t *ir.Type, v ir.Value) ir.Truth {
	answer, _ := satisfies(&c, t.Kind, v)
	return answer
}

func satisfies(c *ir.Constraint, kind ir.TypeKind, v ir.Value) (ir.Truth, error) {
	if c.Kind == ir.Length && v.IsHole() && c.Max.IsNumber() && float64(inspect.Shortest(v)) > c.Max.Float() {
		return ir.No, nil
	}
	if v.IsHole() || !AppliesTo(c.Kind, kind) {
		return ir.Maybe, nil
	}
	switch c.Kind {
	case ir.Range:
		number, ok := python.Number(v)
		return ir.TruthOf(ok && within(c, number)), nil
	case ir.Length:
		n, ok := length(v)
		return ir.TruthOf(ok && within(c, ir.Int(int64(n)))), nil
	case ir.Modulo:
		return hasRemainder(c, v), nil
	case ir.AllowedValues:
		return isAllowed(c.Allowed, kind, v), nil
	case ir.AllowedPattern:
		if v.Kind() != ir.StringKind {
			return ir.No, nil
		}
		matched, err := pattern.Match(c.Text, v.Text())
		if err != nil {
			return ir.Maybe, err
		}
		return ir.TruthOf(matched), nil
	default:
		return satisfiesCustom(c.Text, v), nil
	}
}

// AppliesTo reports whether Heat lets a type have the constraint.
func AppliesTo(c ir.ConstraintKind, kind ir.TypeKind) bool {
	numeric, mapLike := kind == ir.NumberType || kind == ir.IntegerType, kind == ir.MapType || kind == ir.JSONType
	switch c {
	case ir.Range, ir.Modulo:
		return numeric || kind == ir.AnyType
	case ir.Length:
		return !numeric && kind != ir.BooleanType
	case ir.AllowedPattern:
		return kind == ir.StringType || kind == ir.AnyType
	default:
		return !mapLike
	}
}

func within(c *ir.Constraint, number ir.Value) bool {
	low, hasLow := python.Number(c.Min)
	high, hasHigh := python.Number(c.Max)
	return (!hasLow || !less(number, low)) && (!hasHigh || !less(high, number))
}

func length(v ir.Value) (int, bool) {
	if v.Kind() == ir.StringKind {
		return utf8.RuneCountInString(v.Text()), true
	}
	return v.Len(), v.Kind() == ir.ListKind || v.Kind() == ir.MapKind
}

// hasRemainder uses Python's %, whose result has the sign of the step.
func hasRemainder(c *ir.Constraint, v ir.Value) ir.Truth {
	step, hasStep := python.Int(c.Step)
	offset, hasOffset := python.Int(c.Offset)
	if !hasStep || !hasOffset || !step.Truthy() {
		return ir.Maybe
	}
	number, isNumber := python.Number(v)
	whole := python.Whole(number)
	if !isNumber || whole == nil {
		return ir.No
	}
	rest := new(big.Int).Mod(whole, step.BigInt())
	if step.Int() < 0 && rest.Sign() != 0 {
		rest.Add(rest, step.BigInt())
	}
	return ir.TruthOf(rest.Cmp(offset.BigInt()) == 0)
}

// normalize is Heat's Schema.to_schema_type.
func normalize(kind ir.TypeKind, v ir.Value) (ir.Value, bool) {
	switch kind {
	case ir.StringType:
		return toString(v), true
	case ir.NumberType, ir.IntegerType:
		number, ok := python.Number(v)
		return number, ok && (kind == ir.NumberType || number.Kind() != ir.FloatKind)
	case ir.BooleanType:
		return toBoolean(v)
	default:
		return v, true
	}
}

// constrain applies all the constraints of t, and reports whether v passed.
func (c *checker) constrain(t *ir.Type, v ir.Value) bool {
	first := len(c.faults)
	for i := range t.Constraints {
		c.apply(&t.Constraints[i], t, v)
	}
	return len(c.faults) == first
}

func (c *checker) apply(constraint *ir.Constraint, t *ir.Type, v ir.Value) {
	if v.Kind() == ir.PoisonKind {
		return
	}
	answer, err := satisfies(constraint, t.Kind, v)
	switch {
	case errors.Is(err, pattern.ErrLimit):
		fault := c.report(rulename.Limit, v, "matching %s against the pattern %v takes more than %v or too much memory",
			c.subject(), ir.String(constraint.Text), pattern.Timeout)
		fault.Constraint, fault.Help = constraint, "simplify the pattern: a repetition inside a repetition can take for ever"
	case answer != ir.No:
	case constraint.Kind == ir.AllowedValues && v.Kind() == ir.ListKind && !v.IsWhollySecret():
		for i, item := range v.Items() {
			if isAmong(constraint.Allowed, ir.AnyType, item) == ir.No {
				c.enterItem(i)
				c.violation(constraint, t.Kind, item)
				c.leave(1)
			}
		}
	default:
		c.violation(constraint, t.Kind, v)
	}
}

func (c *checker) violation(constraint *ir.Constraint, kind ir.TypeKind, v ir.Value) {
	_, sized := length(v)
	needsText := constraint.Kind == ir.AllowedPattern && v.Kind() != ir.StringKind || constraint.Kind == ir.Length && !sized
	if needsText && kind == ir.StringType {
		// One message serves for a length and a pattern together.
		if !slices.ContainsFunc(c.faults, func(f Fault) bool { return f.Rule == ruleMismatch }) {
			c.mismatch(v, "written as a string, since it has a length or a pattern", "put the value in quotes")
		}
		return
	}
	is := "is " + v.String()
	if v.IsHole() {
		is = fmt.Sprintf("has at least %d characters as text", inspect.Shortest(v))
	}
	fault := c.report(ruleConstraint, v, "%s %s, but %s", c.subject(), is, requirement(constraint))
	fault.Constraint, fault.Help = constraint, advice(constraint, v)
}

func requirement(c *ir.Constraint) string {
	switch c.Kind {
	case ir.Range:
		return "it must be " + Bounds(c)
	case ir.Length:
		return "its length must be " + Bounds(c)
	case ir.Modulo:
		if !c.Offset.Truthy() {
			return fmt.Sprintf("it must be a multiple of %v", c.Step)
		}
		return fmt.Sprintf("it must be a multiple of %v plus %v", c.Step, c.Offset)
	case ir.AllowedValues:
		if len(c.Allowed) == 0 {
			return "no value is allowed"
		}
		return "it must be one of " + enumerate(c.Allowed, ir.Value.String)
	case ir.AllowedPattern:
		return "all of it must match the pattern " + strings.Join(strings.Fields(c.Text), " ")
	default:
		_, wanted := customCheck(c.Text)
		return "it must be " + wanted
	}
}

// Bounds words the limits of a range or a length.
func Bounds(c *ir.Constraint) string {
	switch {
	case c.Max.IsNull():
		return fmt.Sprintf("at least %v", c.Min)
	case c.Min.IsNull():
		return fmt.Sprintf("at most %v", c.Max)
	case ir.Equal(c.Min, c.Max):
		return c.Min.String()
	}
	return fmt.Sprintf("%v to %v", c.Min, c.Max)
}

// advice gives the allowed value that was probably meant, or else the author's description.
func advice(c *ir.Constraint, v ir.Value) string {
	if v.Kind() == ir.StringKind && !v.IsSecret() {
		texts := spelling.Among(c.Allowed, v.Text(), ir.Value.PythonText)
		if slices.Contains(texts, v.Text()) {
			return "the items of a list are strings, so put the allowed values in quotes"
		}
		if near, _ := spelling.Nearest(v.Text(), texts); near != "" {
			return fmt.Sprintf("did you mean %q?", near)
		}
	}
	return strings.Join(strings.Fields(c.Description), " ")
}

// First returns a type's first constraint of that kind, or one of no kind.
func First(t *ir.Type, kind ir.ConstraintKind) ir.Constraint {
	return collect.First(t.Constraints, func(c ir.Constraint) bool { return c.Kind == kind })
}
