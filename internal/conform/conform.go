// Package conform fits values to types as Heat 19 does: it converts parameters
// and properties, translates old property names, fills in defaults and applies
// constraints.
//
// Values may have holes. A hole passes unless its type can never convert. A part
// with an error becomes poison in the result, and poison raises nothing, so one
// call reports every independent fault once. A converted value keeps the trail
// and the secrecy of the original.
package conform

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// The rules that faults carry.
const (
	ruleMismatch    = "type-mismatch"
	ruleConstraint  = "constraint"
	ruleDeclaration = "invalid-parameter"
)

// A Fault is a reason why a value does not fit. Its texts hold no secret and no
// address, so the same mistake in two instances gives equal faults.
type Fault struct {
	Rule     string
	Severity ir.Severity
	// Path has the keys and list indexes as the template wrote them. For a
	// missing property it leads to the map that lacks it.
	Path          []string
	AtKey         bool // the fault is in the last key of Path, not in its value
	Message, Help string
	Value         ir.Value       // the offender, with its trail
	Field         *ir.Field      // the innermost field concerned, if any
	Constraint    *ir.Constraint // the one that is broken, if any
	Candidates    []string       // what a misspelt name may have meant
}

// A mode selects one of Heat's three sets of conversions.
type mode uint8

const (
	propertyMode  mode = iota
	providerMode       // the properties of a provider template
	parameterMode      // the value of a parameter
)

// A checker walks a value along its type and collects the faults.
type checker struct {
	mode      mode
	parameter string
	rules     []schemas.Translation
	path      []step
	field     *ir.Field
	faults    []Fault
}

// A step is a list's index, or else a map's key.
type step struct {
	key   string
	index int
	item  bool
}

func (c *checker) enterKeys(keys ...string) {
	for _, key := range keys {
		c.path = append(c.path, step{key: key})
	}
}

func (c *checker) enterItem(index int) { c.path = append(c.path, step{index: index, item: true}) }

func (c *checker) leave(steps int) { c.path = c.path[:len(c.path)-steps] }

// name returns the current path, with more keys, in the form a.b[0].c.
func (c *checker) name(more ...string) string {
	var b strings.Builder
	b.WriteString(c.parameter)
	for _, s := range c.path {
		if s.item {
			fmt.Fprintf(&b, "[%d]", s.index)
		} else {
			b.WriteString("." + s.key)
		}
	}
	for _, key := range more {
		b.WriteString("." + key)
	}
	if c.mode == parameterMode {
		return b.String()
	}
	return strings.TrimPrefix(b.String(), ".")
}

func (c *checker) subject() string {
	switch {
	case c.mode == parameterMode:
		return fmt.Sprintf("parameter %q", c.name())
	case len(c.path) == 0:
		return "the value"
	}
	return fmt.Sprintf("property %q", c.name())
}

// report adds an error at the current path. The result is valid until the next one.
func (c *checker) report(rule string, v ir.Value, format string, args ...any) *Fault {
	fault := Fault{Rule: rule, Value: v, Field: c.field, Message: fmt.Sprintf(format, args...)}
	for _, s := range c.path {
		if s.item {
			s.key = strconv.Itoa(s.index)
		}
		fault.Path = append(fault.Path, s.key)
	}
	c.faults = append(c.faults, fault)
	return &c.faults[len(c.faults)-1]
}

// mismatch reports that v is not what is wanted, and returns poison.
func (c *checker) mismatch(v ir.Value, wanted, help string) ir.Value {
	c.report(ruleMismatch, v, "%s is %v, but it must be %s", c.subject(), v, wanted).Help = help
	return ir.Poison()
}

func noun(kind ir.TypeKind) string {
	if kind == ir.JSONType {
		return "a map or a list"
	}
	return phrase.A(kind.String())
}
