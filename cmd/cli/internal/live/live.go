// Package live compares a stack with what a cloud has at the moment of an apply,
// by the rules that compare it with a target.
package live

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

// The rules that compare a stack with a target's lists and quotas.
const (
	namesRule = "not-in-cloud"
	sizeRule  = "image-too-large"
	quotaRule = "quota"
)

// Compare first checks the whole stack, which mostly passes and needs no
// preview. If it does not, only what the run is sure to ask for counts: the stack's
// resources have used their quota already, and may have outlived their image.
func Compare(u *check.Unit, stack string, cloud *catalog.Target, preview func() []runtime.Change) []ir.Diagnostic {
	types := catalog.For(u.Target)
	graph, _ := eval.Instantiate(u.Program, eval.Options{Catalog: types, Target: u.Target, StackName: stack})
	run := func(names ...string) []ir.Diagnostic {
		var rules []*rule.Rule
		for _, name := range names {
			rules = append(rules, analyzer.Lookup(name))
		}
		return analyzer.Settle(u.Setup, rule.Apply(rule.Subject{Graph: graph, Catalog: types, Target: cloud}, rules...))
	}
	if len(run(namesRule, sizeRule, quotaRule)) == 0 {
		return nil
	}
	changes := preview()
	narrow(graph, changes, looksUpNames)
	found := run(namesRule, sizeRule)
	narrow(graph, changes, takesQuota)
	found = append(found, run(quotaRule)...)
	for i, d := range found {
		found[i] = reworded(d)
	}
	return found
}

// takesQuota leaves out a replacement, since some begin by deleting the old resource.
func takesQuota(c runtime.Change) bool {
	return c.Action == runtime.Create && !slices.Contains(c.Because, runtime.BecauseUnfinished)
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
