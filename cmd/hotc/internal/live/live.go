// Package live compares a stack with what a cloud has at the moment of an apply,
// by the rules that compare it with a target.
package live

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

const quotaRule = "quota"

// rules are those that compare a stack with a target's lists and quotas.
var rules = []string{"not-in-cloud", "image-too-large", quotaRule}

// Compare first checks the whole stack, which mostly passes and needs no
// preview. If it does not, only what the run is sure to ask for counts: the stack's
// resources have used their quota already, and may have outlived their image.
func Compare(u *check.Unit, stack string, cloud *catalog.Target, preview func() []runtime.Change) []ir.Diagnostic {
	config := analyzer.Config{Catalog: catalog.For(u.Target), Target: cloud, Settings: map[string]analyzer.Setting{}}
	for _, rule := range analyzer.Rules() {
		if !slices.Contains(rules, rule.Name) {
			config.Settings[rule.Name] = analyzer.Off
		}
	}
	for _, s := range u.Settings {
		if slices.Contains(rules, s.Rule) {
			config.Settings[s.Rule] = s.Level
		}
	}
	graph, _ := eval.Instantiate(u.Program, eval.Options{Catalog: config.Catalog, Target: u.Target, StackName: stack})
	run := func(keep func(ir.Diagnostic) bool) []ir.Diagnostic {
		return slices.DeleteFunc(analyzer.Run(graph, config), func(d ir.Diagnostic) bool { return !keep(d) || isSuppressed(d, u) })
	}
	if len(run(func(ir.Diagnostic) bool { return true })) == 0 {
		return nil
	}
	changes := preview()
	narrow(graph, changes, looksUpNames)
	found := run(func(d ir.Diagnostic) bool { return d.Rule != quotaRule })
	narrow(graph, changes, func(c runtime.Change) bool { return c.Action == runtime.Create && len(c.Because) == 0 })
	found = append(found, run(func(d ir.Diagnostic) bool { return d.Rule == quotaRule })...)
	for i, d := range found {
		found[i] = reworded(d)
	}
	return found
}

func isSuppressed(d ir.Diagnostic, u *check.Unit) bool {
	places := append([]ir.Related{{Span: d.Span}}, d.Related...)
	return slices.ContainsFunc(u.Suppressions, func(s check.Suppression) bool {
		return s.Rule == d.Rule && slices.ContainsFunc(places, func(r ir.Related) bool {
			file := r.Span.File
			return file != nil && file.Name() == s.Lines.File.Name() && s.Lines.Start <= r.Span.Start &&
				file.Position(r.Span.Start).Line <= s.Lines.File.Position(s.Lines.End).Line
		})
	})
}

func looksUpNames(c runtime.Change) bool {
	return c.Action == runtime.Create || c.Action == runtime.Replace || slices.ContainsFunc(c.Because, func(property string) bool {
		return slices.Contains([]string{"flavor", "image", "networks", "external_gateway_info"}, property)
	})
}

// narrow takes from the graph every resource without a certain change that counts.
func narrow(graph *ir.Graph, changes []runtime.Change, counts func(runtime.Change) bool) {
	counted := map[ir.Address]bool{}
	for _, c := range changes {
		counted[c.Address] = !c.Possible && counts(c)
	}
	for n := range graph.AllNodes() {
		if n.Child == nil && !counted[n.Address] {
			n.Exists = ir.No
		}
	}
}

// reworded speaks of the cloud where a rule speaks of a target file.
func reworded(d ir.Diagnostic) ir.Diagnostic {
	d.Message = strings.NewReplacer("the target", "the cloud", "the quota for", "what is left of the quota for", "the stack needs", "this run needs").Replace(d.Message)
	d.Help, _, _ = strings.Cut(d.Help, ", or run hotc target pull")
	if d.Rule == quotaRule {
		d.Effect, d.Help = "the run would fail part of the way", "free some of it, make the stack smaller, or have the quota raised"
	} else if strings.Contains(d.Help, "target pull") {
		d.Help = ""
	}
	return d
}
