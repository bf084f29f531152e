package network

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "lost-route",
	Summary:  "routes of one router that Heat makes at the same time, so that one overwrites another",
	Severity: ir.Warning,
	Run:      findLostRoutes,
})

func routerOf(route property.Field) property.Field {
	if route.Node.Type == neutron.ExtraRoute {
		return route.Key("router_id")
	}
	return route.Key("router")
}

// routesCompared bounds the work for one route.
const routesCompared = 32

func findLostRoutes(pass *rule.Pass) {
	if !property.OnHeat(pass) {
		return // hotc's own engine adds each route by itself
	}
	o, earlier, reported := newOrder(pass.Graph), map[inspect.Identity][]property.Field{}, map[inspect.Identity]bool{}
	for p := range property.Made(pass, neutron.ExtraRouteSet, neutron.ExtraRoute) {
		named := routerOf(p)
		router := named.Identity()
		if router.IsZero() || reported[router] {
			continue
		}
		rivals := earlier[router][max(0, len(earlier[router])-routesCompared):]
		earlier[router] = append(earlier[router], named)
		// Only an ExtraRoute rewrites the list, and the sets have come first.
		rival := collect.First(rivals, func(f property.Field) bool { return p.Node.Type == neutron.ExtraRoute && !o.settled(p.Node, f.Node) })
		if rival.Node == nil {
			continue
		}
		reported[router] = true
		first, _ := property.Branches(rival.Node, p.Node)
		if first.Stack.Module == nil {
			first = first.Stack.Parent
		}
		d := named.Findingf("%s is made at the same time as another route of router %s", property.Name(p.Node), property.Describe(pass.Graph, named))
		d.Effect = "each reads the router's routes and writes them all back, so one may be lost while the stack completes"
		d = d.Also(first.Resource.NameSpan, "the other is made here")
		pass.Report(p.Node, d.Helpf("put the routes in an %s, or chain them with depends_on", neutron.ExtraRouteSet))
	}
}
