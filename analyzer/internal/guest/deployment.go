package guest

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// A Deployment is a deployment with the nodes that it refers to, which are nil
// where they are not known or not of the right kind.
type Deployment struct {
	*ir.Node
	Server, Config *ir.Node
}

// Deployments are all that may exist, those in deployment groups included.
var Deployments = rule.Fact[[]Deployment]{Compute: func(pass *rule.Pass) (all []Deployment) {
	for n := range pass.Nodes(Deployers()...) {
		if !IsExternal(n) {
			all = append(all, deploymentOf(pass.Graph, n))
		}
	}
	return all
}}

// ByServer holds the deployments of each server.
var ByServer = rule.Fact[map[*ir.Node][]Deployment]{Compute: func(pass *rule.Pass) map[*ir.Node][]Deployment {
	index := map[*ir.Node][]Deployment{}
	for _, d := range Deployments.Of(pass) {
		if d.Server != nil {
			index[d.Server] = append(index[d.Server], d)
		}
	}
	return index
}}

// deploymentOf follows a deployment's references.
func deploymentOf(graph *ir.Graph, n *ir.Node) Deployment {
	d := Deployment{Node: n}
	if server := Referent(graph, n.Properties.Get("server")); Servers.Has(server) {
		d.Server = server
	}
	if config := Referent(graph, n.Properties.Get("config")); Configs.Has(config) && !IsExternal(config) {
		d.Config = config
	}
	return d
}

// Actions returns the lists of the actions on which the deployment runs. A
// component's own replace the deployment's.
func (d Deployment) Actions() []ir.Value {
	if d.Config == nil || d.Config.Type != heat.SoftwareComponent {
		return []ir.Value{d.Properties.Get("actions")}
	}
	configs := d.Config.Properties.Get("configs")
	if configs.IsHole() {
		return []ir.Value{configs}
	}
	return collect.Map(configs.Items(), func(config ir.Value) ir.Value { return config.Get("actions") })
}

// IsIdle reports whether the deployment runs on no action at all.
func (d Deployment) IsIdle() bool {
	return !slices.ContainsFunc(d.Actions(), func(list ir.Value) bool { return list.IsHole() || list.Len() > 0 })
}

// RunsOnCreate reports whether the deployment is certain to run when it is made.
func (d Deployment) RunsOnCreate() bool {
	return slices.ContainsFunc(d.Actions(), func(list ir.Value) bool { return Lists(list, "CREATE") })
}

// SendsNoSignal reports whether the deployment is certain to wait for no signal.
func (d Deployment) SendsNoSignal() bool {
	return d.Properties.Get("signal_transport").Text() == "NO_SIGNAL"
}

// Waits reports whether the stack is certain to wait for this deployment's signal.
func (d Deployment) Waits() bool {
	return d.Exists == ir.Yes && d.RunsOnCreate() && d.Properties.Get("signal_transport").IsKnown() && !d.SendsNoSignal()
}

// ServerPlace returns where the deployment, or its group, names the server.
func (d Deployment) ServerPlace() ir.Span {
	const maxSearched = 256 // each member would search the whole map
	switch servers := d.Resource.Properties.Get("servers"); {
	case servers == nil:
		return d.Place("server")
	case len(servers.Pairs) > maxSearched:
		return servers.Span
	}
	return d.Place("servers", d.Resource.Name)
}

// Lists reports whether a list is known to hold the text.
func Lists(list ir.Value, text string) bool {
	return slices.ContainsFunc(list.Items(), func(item ir.Value) bool { return item.Text() == text })
}
