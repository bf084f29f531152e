package text

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// A scalar is a key or a value, where it is written.
type scalar struct {
	value ir.Value
	at    ir.Span
	isKey bool
}

// unusual has each template's numbers, its texts that start as a script does, and its keys that do not
// come out as they are written. The rules share it, since a walk of all templates takes longer than they do.
var unusual = rule.Fact[map[*calls.Template][]scalar]{Compute: func(pass *rule.Pass) map[*calls.Template][]scalar {
	found := map[*calls.Template][]scalar{}
	for _, t := range calls.Templates.Of(pass) {
		t.Document.Walk(func(e *ir.Expr) bool {
			if e.Scalar.IsNumber() || strings.HasPrefix(e.Scalar.Text(), "#") {
				found[t] = append(found[t], scalar{value: e.Scalar, at: e.Span})
			}
			for i := range e.Pairs {
				if pair := &e.Pairs[i]; pair.KeySpan.Text() != pair.Key {
					found[t] = append(found[t], scalar{ir.String(pair.Key), pair.KeySpan, true})
				}
			}
			return true
		})
	}
	return found
}}
