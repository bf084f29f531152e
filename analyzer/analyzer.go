// Package analyzer finds in a graph the mistakes that Heat would meet during a
// deployment, or never report.
//
// Package rule says what a rule is. The built-in ones are in a package for each
// family under internal, where a rule is one Go file and one page. Their cases
// are in testdata/analyzer at the root of the repository.
package analyzer

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Rule is one kind of finding.
type Rule = rule.Rule

// A Setting overrides the severity of all that a rule finds.
type Setting string

// The settings. Any other value leaves the rule as it is.
const (
	Off     Setting = "off"
	Info    Setting = "info"
	Warning Setting = "warning"
	Error   Setting = "error"
)

// Config says what a graph is checked against. The zero Config means the stock
// Heat, any backend, and the built-in rules as they are.
type Config struct {
	Catalog  *catalog.Catalog // nil for that of the target
	Target   *catalog.Target
	Backend  *catalog.Backend
	Settings map[string]Setting // by rule name
	Extra    []*Rule            // run after the built-in rules
}

// Run checks a graph. It returns what it found together with the earlier
// diagnostics, those of the compiler and the evaluator, with the settings
// applied to both, in the order of their places and each once.
func Run(graph *ir.Graph, config Config, earlier ...ir.Diagnostic) []ir.Diagnostic {
	subject := rule.Subject{Graph: graph, Catalog: config.Catalog, Target: config.Target, Backend: config.Backend}
	if subject.Catalog == nil {
		subject.Catalog = catalog.For(config.Target)
	}
	active := slices.DeleteFunc(slices.Concat(builtin(), config.Extra), func(r *Rule) bool {
		return config.Settings[r.Name] == Off
	})
	return ir.Merge(config.settle(earlier), config.settle(rule.Apply(subject, active...)))
}

// settle returns the diagnostics as the settings want them.
func (c Config) settle(list []ir.Diagnostic) []ir.Diagnostic {
	kept := make([]ir.Diagnostic, 0, len(list))
	for _, d := range list {
		switch c.Settings[d.Rule] {
		case Off:
			continue
		case Info:
			d.Severity = ir.Info
		case Warning:
			d.Severity = ir.Warning
		case Error:
			d.Severity = ir.Error
		}
		kept = append(kept, d)
	}
	return kept
}
