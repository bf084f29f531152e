package resource

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var quota = builtin.Define(rule.Rule{
	Name:     "quota",
	Summary:  "a stack that by itself needs more than the target's quota",
	Severity: ir.Error,
	Run:      offline.findOverQuota,
})

func (demand Demand) findOverQuota(pass *rule.Pass) {
	if pass.Target == nil || len(pass.Target.Quotas) == 0 {
		return
	}
	for range pass.Nodes(types.Where(func(t *trait.Type) bool { return t.SetsQuotas })...) {
		return // the stack may raise its own quota
	}
	total, over := demand.needs(pass, func(properties ir.Value) ir.Value { return properties })
	for _, name := range slices.Sorted(maps.Keys(over)) {
		n := over[name]
		d := pass.Findingf(n.Resource.NameSpan, "the quota for %s is %d, and the stack needs at least %d", name, pass.Target.Quotas[name], total[name])
		d.Effect, d.Help = "the stack fails part of the way, even in an empty project", "make the stack smaller, or have the quota raised and run hotc target pull again"
		if demand != nil {
			d = pass.Findingf(d.Span, "what is left of the quota for %s is %d, and this run needs at least %d", name, pass.Target.Quotas[name], total[name])
			d.Effect, d.Help = "the run would fail part of the way", "free some of it, make the stack smaller, or have the quota raised"
		}
		d.Label = "the quota runs out here"
		for outer := n.Stack.Parent; outer != nil; outer = outer.Stack.Parent {
			if count := property.Of(outer).Key("count"); types.Of(outer.Type).Group.Is(trait.Numbered) {
				d = count.Note(d, "%s has this many members", property.Name(outer))
			}
		}
		pass.Report(n, d)
	}
}

// needs returns what is taken of each quota, and the node at which each runs out, if it does.
func (demand Demand) needs(pass *rule.Pass, view func(properties ir.Value) ir.Value) (total map[string]int64, over map[string]*ir.Node) {
	flavors := inventories.Of(pass)["nova.flavor"]
	size := func(name ir.Value) (cores, ram int) {
		flavor := flavors.find(name)
		return flavor.VCPUs, flavor.RAM
	}
	total, over = map[string]int64{}, map[string]*ir.Node{}
	for n := range pass.Graph.Nodes() {
		if !property.IsMade(n) || !property.IsCertain(n) || isForAnother(property.Of(n)) || !demand.quota(n) {
			continue
		}
		types.Of(n.Type).Take(view(n.Properties), size, func(name string, amount int64) {
			total[name] += min(max(amount, 0), 1<<40)
			if limit, stated := pass.Target.Quotas[name]; stated && limit >= 0 && total[name] > limit && over[name] == nil {
				over[name] = n
			}
		})
	}
	return total, over
}

// QuotaTaken returns what the nodes that a run demands are certain to take, by the quotas' names.
// It is for showing, so a size that is secret does not count.
func QuotaTaken(subject rule.Subject, demand Demand) (total map[string]int64) {
	counting := *quota
	counting.Run = func(pass *rule.Pass) { total, _ = demand.needs(pass, withoutSecrets) }
	rule.Apply(subject, &counting)
	return total
}

func withoutSecrets(v ir.Value) ir.Value {
	if v.IsWhollySecret() {
		return ir.Unknown(v.Type())
	}
	return v.MapChildren(withoutSecrets)
}

// isForAnother reports whether the resource may count against another project or user.
func isForAnother(p property.Field) bool {
	specs := p.Key("value_specs")
	return max(p.Key("tenant_id").Filled(), p.Key("user").Filled(), specs.Key("tenant_id").Filled(), specs.Key("project_id").Filled()) != ir.No
}
