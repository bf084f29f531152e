package analyzer

import (
	"cmp"

	"github.com/hotc-project/hotc/analyzer/internal/resource"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// CheckLive compares a stack that has been checked with what a cloud has at the
// start of a run: its names, and what is left of its quotas.
func CheckLive(r Result, cloud *catalog.Target, demand func(*ir.Node) rule.Demand) []ir.Diagnostic {
	return Settle(r.Unit.Setup, rule.Apply(r.on(cloud, demand), resource.LiveRules()...))
}

// QuotaTaken returns what a run is certain to take of each quota.
func QuotaTaken(r Result, cloud *catalog.Target, demand func(*ir.Node) rule.Demand) map[string]int64 {
	return resource.QuotaTaken(r.on(cloud, demand))
}

func (r Result) on(cloud *catalog.Target, demand func(*ir.Node) rule.Demand) rule.Subject {
	return rule.Subject{Graph: r.Graph, Catalog: cmp.Or(r.Unit.Catalog, catalog.For(r.Unit.Target)), Target: cloud, Demand: demand}
}
