package parameter

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Parameters.Define(rule.Rule{
	Name:     rulename.UnusedDefault,
	Summary:  "an entry of parameter_defaults that no template declares",
	Severity: ir.Warning,
	Run:      findUnusedDefaults,
})

var _ = builtin.Parameters.Define(rule.Rule{
	Name:     "masked-default",
	Summary:  "an entry of parameter_defaults that an earlier file's parameters override",
	Severity: ir.Warning,
	Run:      findMaskedDefaults,
})

var _ = builtin.Define(rule.Rule{
	Name:     rulename.SharedDefault,
	Summary:  "an entry of parameter_defaults that sets both a parameter of yours and a property of a library type",
	Severity: ir.Warning,
	Run:      findSharedDefaults,
})

// findUnusedDefaults warns only of a likely misspelling. An environment is often
// shared by stacks that each take a part of it.
func findUnusedDefaults(pass *rule.Pass) {
	program := pass.Graph.Program
	if len(program.Environment.Defaults) == 0 || program.Environment.Partial {
		return
	}
	defaults := ir.ByName(program.Environment.Defaults)
	used := map[string]bool{}
	for _, m := range program.Modules {
		for _, p := range m.Parameters {
			if defaults[p.Name] != nil {
				used[p.Name] = true
			}
		}
	}
	unset := func(yield func(string) bool) {
		for _, m := range program.Modules {
			for _, p := range m.Parameters {
				if !used[p.Name] && !yield(p.Name) {
					return
				}
			}
		}
	}
	spellings := sync.OnceValue(func() *spellings { return newSpellings(unset) })
	for _, b := range program.Environment.Defaults {
		if used[b.Name] || !b.NameSpan.IsValid() {
			continue
		}
		d := pass.Findingf(b.NameSpan, "no template of this stack has a parameter %q", b.Name)
		d.Effect = "Heat ignores the value"
		if meant := spellings().meant(b.Name); meant != "" {
			d = d.Helpf("did you mean %q?", meant).Suggest(b.Name, []string{meant})
		} else {
			d = d.AtMost(ir.Info)
		}
		pass.Report(nil, d)
	}
}

func findMaskedDefaults(pass *rule.Pass) {
	env := pass.Graph.Program.Environment
	defaults := ir.ByName(env.Defaults)
	for _, given := range env.Parameters {
		later := defaults[given.Name]
		if later == nil || given.Value.IsNull() || ir.Compare(given.Value, later.Value) != ir.No {
			continue
		}
		first := slices.Index(env.Files, given.NameSpan.File)
		if first >= 0 && slices.Index(env.Files, later.NameSpan.File) > first {
			d := pass.Findingf(later.NameSpan, "this default for %q does not apply to the root stack, though its file comes later", given.Name)
			d = d.Also(given.NameSpan, "a value under parameters beats every default")
			pass.Report(nil, d.Helpf("put both under parameter_defaults, or both under parameters"))
		}
	}
}

// findSharedDefaults only warns, since a resource that exists may stay as it is. In a run, the planner knows which do.
func findSharedDefaults(pass *rule.Pass) {
	if pass.BeforeRun || len(pass.Graph.Program.Environment.Defaults) == 0 {
		return
	}
	shared := inspect.SharedDefaults(pass.Graph.Program)
	for n := range pass.Graph.Nodes() {
		for _, d := range shared(n) {
			d.Effect = "a run that would newly give the resource this value is refused"
			pass.Report(n, d)
		}
	}
}
