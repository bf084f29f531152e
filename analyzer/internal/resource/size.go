package resource

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "template-size",
	Summary:  "a template that is larger than the target allows",
	Severity: ir.Error,
	Run:      findLargeTemplates,
})

func findLargeTemplates(pass *rule.Pass) {
	if pass.Target == nil || pass.Target.Limits.TemplateSize == nil {
		return
	}
	limit := *pass.Target.Limits.TemplateSize
	checked := map[*ir.Module]ir.Truth{}
	for stack := range pass.Graph.Stacks() {
		m := stack.Module
		if m == nil || m.File == nil || len(m.File.Text()) <= limit || checked[m] >= stack.Exists() {
			continue
		}
		checked[m] = stack.Exists()
		d := pass.Findingf(m.File.Line(1), "the template has %d bytes, and the target allows %d", len(m.File.Text()), limit)
		d.Effect = "Heat refuses the stack"
		if dataSize(m.Document, limit) <= limit {
			d = d.AtMost(ir.Warning)
			d.Effect = "Heat refuses the stack, unless the client drops enough comments and spacing"
		}
		pass.Report(stack.Parent, d.Helpf("move resources to nested templates, and long scripts to get_file"))
	}
}

// dataSize returns the least that a document takes as JSON, which is how clients
// send it. It stops counting above the limit.
func dataSize(document *ir.Expr, limit int) (size int) {
	document.Walk(func(e *ir.Expr) bool {
		size += 1 + len(e.Scalar.Text())
		for _, pair := range e.Pairs {
			size += len(pair.Key) + len(`"":`)
		}
		return size <= limit
	})
	return size
}
