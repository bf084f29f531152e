package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// maxDuplicates is how many one file reports.
const maxDuplicates = 200

func duplicates(document syntax.Document) []ir.Diagnostic {
	var findings []ir.Diagnostic
	for _, dup := range document.Duplicates[:min(len(document.Duplicates), maxDuplicates)] {
		d := ir.Warningf(rulename.DuplicateKey, dup.Kept, "key %q is given twice, and only the last value counts", dup.Key).
			Also(dup.Lost, "this one is lost").Helpf("remove one, or rename it")
		if sameValue(dup.LostValue, dup.KeptValue) {
			d = ir.Errorf(rulename.DuplicateKey, dup.Kept, "key %q is given twice, with the same value", dup.Key).
				AtMost(ir.Info).Also(dup.Lost, "first given here").Helpf("remove one")
		}
		findings = append(findings, d)
	}
	return findings
}

// lostValues gives the values that duplicate keys lost, by the place of the key
// that replaced each. They hold only their places, which is enough to mask them.
func lostValues(document syntax.Document) map[ir.Span]*ir.Binding {
	lost := map[ir.Span]*ir.Binding{}
	for _, dup := range document.Duplicates {
		lost[dup.Kept] = &ir.Binding{Name: dup.Key, NameSpan: dup.Lost, Value: ir.Null().At(dup.LostValue.Span)}
	}
	return lost
}

// sameValue compares as far as the first difference. Quotes and comments do not count.
func sameValue(a, b *ir.Expr) bool {
	samePair := func(p, q ir.Pair) bool { return p.Key == q.Key && sameValue(p.Value, q.Value) }
	return a == b || a.Kind == b.Kind && ir.Equal(a.Scalar, b.Scalar) &&
		slices.EqualFunc(a.Items, b.Items, sameValue) && slices.EqualFunc(a.Pairs, b.Pairs, samePair)
}
