package analyzer

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
)

// A Rule is one kind of finding.
type Rule = rule.Rule

// A Setting overrides the severity of all that a rule finds.
type Setting = check.Level

// Off turns a rule off.
const Off = check.Off

// Config says what a graph is checked against.
type Config struct {
	Catalog  *catalog.Catalog // nil for that of the target
	Target   *catalog.Target
	Settings map[string]Setting // by rule name
}

// Run runs the built-in rules on a graph, and returns their findings with the
// earlier ones.
func Run(graph *ir.Graph, config Config, earlier ...ir.Diagnostic) []ir.Diagnostic {
	subject := rule.Subject{Graph: graph, Catalog: cmp.Or(config.Catalog, catalog.For(config.Target)), Target: config.Target}
	active := slices.DeleteFunc(slices.Clone(runnable()), func(r *Rule) bool { return config.Settings[r.Name] == Off })
	return levels(config.Settings).apply(ir.Merge(earlier, rule.Apply(subject, active...)))
}
