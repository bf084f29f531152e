package resource

import (
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// A Demand says what a run asks of the cloud for a node: to look up the objects that it
// names, and quota. With one, the target is a live cloud, whose quotas are what is left.
type Demand func(*ir.Node) (names, quota bool)

// offline asks for everything.
var offline Demand

func (demand Demand) of(n *ir.Node) (names, quota bool) {
	if demand == nil || n == nil || n.Child != nil {
		return true, true
	}
	return demand(n)
}

func (demand Demand) names(n *ir.Node) bool { names, _ := demand.of(n); return names }
func (demand Demand) quota(n *ir.Node) bool { _, quota := demand.of(n); return quota }

// LiveRules returns those that compare a stack with a cloud's services, lists and quotas.
func LiveRules(demand Demand) []*rule.Rule {
	with := func(r rule.Rule, run func(*rule.Pass)) *rule.Rule { r.Run = run; return &r }
	return []*rule.Rule{
		with(*missingService, demand.findMissingServices), with(*notInCloud, demand.findUnlisted),
		with(*imageTooLarge, demand.findLargeImages), with(*quota, demand.findOverQuota),
	}
}
