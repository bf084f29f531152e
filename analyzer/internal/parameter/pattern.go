package parameter

import (
	"errors"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "unchecked-pattern",
	Summary:  "an allowed_pattern that hotc cannot run",
	Severity: ir.Warning,
	Run:      findUncheckedPatterns,
})

func findUncheckedPatterns(pass *rule.Pass) {
	for _, m := range pass.Graph.Program.Modules {
		for _, p := range m.Parameters {
			for _, c := range p.Type.Constraints {
				if c.Kind == ir.AllowedPattern && errors.Is(pattern.Check(c.Text), pattern.ErrUnsupported) {
					d := pass.Findingf(c.Span.Or(p.NameSpan), "hotc cannot run this pattern, so it does not check %q against it", p.Name)
					d.Effect = "only Heat refuses a value that does not match"
					pass.Report(nil, d.Helpf(`write it without (?a) and \N{...}, and with fewer than 1,000 groups inside each other`))
				}
			}
		}
	}
}
