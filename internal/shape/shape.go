// Package shape checks the fixed structure of templates and environments:
// which keys a map may have, and of what kind a value must be. Its messages
// name kinds and keys, never values, which may be secret.
package shape

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// The rules that templates and environments share.
const (
	RuleStructure  = "structure"
	RuleUnknownKey = "unknown-key"
	RuleMissingKey = "missing-key"
	RuleIgnored    = "ignored-key"
)

// Findings collects diagnostics.
type Findings []ir.Diagnostic

// Add records d.
func (f *Findings) Add(d ir.Diagnostic) { *f = append(*f, d) }

// Mismatch records that the value of a pair is not what it must be.
func (f *Findings) Mismatch(pair *ir.Pair, want string) {
	if IsBad(pair.Value) {
		return
	}
	d := ir.Errorf(RuleStructure, Place(pair), "%q must be %s, but it is %s", pair.Key, want, Describe(pair.Value))
	if pair.Value.IsNull() {
		d = d.Helpf("indent its content below it, or remove the key")
	}
	f.Add(d)
}

// Entries returns the pairs of a section that is a map or is empty. For any
// other value it records a fault and returns false.
func (f *Findings) Entries(section *ir.Pair) ([]ir.Pair, bool) {
	switch {
	case section == nil || IsEmpty(section.Value):
		return nil, true
	case IsMap(section.Value):
		return section.Value.Pairs, true
	}
	f.Mismatch(section, "a map")
	return nil, false
}

// Place returns where to point at a pair's value: at the key, if the value is
// not written or takes several lines.
func Place(pair *ir.Pair) ir.Span {
	if text := pair.Value.Place().Text(); text == "" || strings.ContainsAny(text, "\r\n") {
		return pair.KeySpan
	}
	return pair.Value.Span
}

// Whole returns the span of a key with its value.
func Whole(pair *ir.Pair) ir.Span {
	span := pair.KeySpan
	span.End = max(span.End, pair.Value.Place().End) // an alias's value lies earlier
	return span
}

// IsMap reports whether e is a map.
func IsMap(e *ir.Expr) bool { return e != nil && e.Kind == ir.MapExpr }

// IsList reports whether e is a list.
func IsList(e *ir.Expr) bool { return e != nil && e.Kind == ir.ListExpr }

// IsBad reports whether e stands for a mistake that has been reported.
func IsBad(e *ir.Expr) bool { return e != nil && e.Kind == ir.BadExpr }

// IsString reports whether e is a string.
func IsString(e *ir.Expr) bool {
	_, ok := e.Text()
	return ok
}

// IsEmpty reports whether Python takes e for false.
func IsEmpty(e *ir.Expr) bool {
	return e == nil || !IsBad(e) && !e.Scalar.Truthy() && len(e.Items)+len(e.Pairs) == 0
}

// Bad returns an expression that raises nothing further.
func Bad(span ir.Span) *ir.Expr { return &ir.Expr{Kind: ir.BadExpr, Span: span} }

// Describe names the kind of e for a message.
func Describe(e *ir.Expr) string {
	switch {
	case e.IsNull():
		return "empty"
	case IsMap(e):
		return "a map"
	case IsList(e):
		return "a list"
	case e.Scalar.IsNumber():
		return "a number"
	}
	return "a " + e.Scalar.Kind().String()
}

// A Stray is a key that its map may not have.
type Stray struct {
	*ir.Pair
	Meant string // the absent key that it most likely stands for, or ""
}

// Strays returns the keys of e that are not allowed.
func Strays(e *ir.Expr, allowed []string) []Stray {
	var strays []Stray
	var absent []string
	for i := range e.Pairs {
		pair := &e.Pairs[i]
		if slices.Contains(allowed, pair.Key) {
			continue
		}
		if strays == nil {
			absent = slices.DeleteFunc(slices.Clone(allowed), func(key string) bool { return e.Pair(key) != nil })
		}
		meant, _ := spelling.Nearest(pair.Key, absent)
		strays = append(strays, Stray{pair, meant})
	}
	return strays
}

// Meant reports whether one of the strays stands for the key.
func Meant(strays []Stray, key string) bool {
	return slices.ContainsFunc(strays, func(s Stray) bool { return s.Meant == key })
}

// Refused returns the error for a stray that Heat refuses. The owner reads
// like "a parameter".
func (s Stray) Refused(owner string, allowed []string) ir.Diagnostic {
	return s.advise(ir.Errorf(RuleUnknownKey, s.KeySpan, "%s has no key %q", owner, s.Key), allowed)
}

// Ignored returns the warning for a stray that Heat passes over.
func (s Stray) Ignored(owner string, allowed []string) ir.Diagnostic {
	return s.advise(ir.Warningf(RuleIgnored, s.KeySpan, "%s has no key %q, so Heat ignores it", owner, s.Key), allowed)
}

func (s Stray) advise(d ir.Diagnostic, allowed []string) ir.Diagnostic {
	d = d.Helpf("the keys are %s", strings.Join(allowed, ", "))
	if s.Meant != "" {
		d = d.Suggest(s.Key, []string{s.Meant})
	}
	return d
}
