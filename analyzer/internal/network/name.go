package network

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "unlinked-name",
	Summary:  "a part of the stack's networks, load balancers or DNS that is named without get_resource",
	Severity: ir.Warning,
	Run:      findUnlinkedNames,
})

// namedBy gives the type that a key names, at any depth of the properties.
var namedBy = map[string]string{
	"network": neutron.Net, "subnet": neutron.Subnet, "port": neutron.Port, "router": neutron.Router,
	"security_groups": neutron.SecurityGroup, "security_group": neutron.SecurityGroup, "remote_group": neutron.SecurityGroup,
	"vip_subnet": neutron.Subnet, "loadbalancer": octavia.LoadBalancer, "listener": octavia.Listener, "l7policy": octavia.L7Policy,
	"pool": octavia.Pool, "default_pool": octavia.Pool, "redirect_pool": octavia.Pool, "zone": designate.Zone,
}

// A naming is a text that may stand for a node: its name on the cloud, or in one stack its name in the template.
type naming struct {
	typeName, text string
	stack          *ir.Stack
}

func findUnlinkedNames(pass *rule.Pass) {
	nodes := map[naming]*ir.Node{}
	for p := range property.Made(pass, neutron.Net, neutron.Subnet, neutron.Port, neutron.Router, neutron.SecurityGroup,
		octavia.LoadBalancer, octavia.Listener, octavia.Pool, octavia.L7Policy, designate.Zone) {
		nodes[naming{p.Node.Type, p.Node.Resource.Name, p.Node.Stack}] = p.Node
		if name := p.Get("name").Text(); name != "" {
			nodes[naming{p.Node.Type, name, nil}] = p.Node
		}
	}
	if len(nodes) == 0 {
		return
	}
	o := newOrder(pass.Graph)
	for p := range property.Made(pass, neutron.Subnet, neutron.Port, neutron.RouterInterface, neutron.SecurityGroupRule, nova.Server,
		octavia.LoadBalancer, octavia.Listener, octavia.Pool, octavia.PoolMember, octavia.HealthMonitor, octavia.L7Policy, octavia.L7Rule, designate.RecordSet) {
		for _, holder := range slices.Concat([]property.Field{p}, p.Key("networks").Elements(), p.Key("fixed_ips").Elements()) {
			for _, e := range holder.Entries() {
				// A zone with no final dot is for refused-request.
				if typeName := namedBy[e.Key]; typeName != "" && (typeName != designate.Zone || strings.HasSuffix(e.Value.Text(), ".")) {
					for _, f := range append(holder.Key(e.Key).Elements(), holder.Key(e.Key)) {
						checkName(pass, o, f, nodes[naming{typeName, f.Text(), nil}], nodes[naming{typeName, f.Text(), p.Node.Stack}])
					}
				}
			}
		}
	}
}

// checkName leaves a stack alone that makes the object only under a condition, and else uses the cloud's.
func checkName(pass *rule.Pass, o *order, f property.Field, byName, byKey *ir.Node) {
	var d ir.Diagnostic
	meant := byName
	switch {
	case byName != nil && byName.Resource.Condition == nil && property.IsCertain(byName) && !o.settled(f.Node, byName):
		d = f.Findingf("%s finds the %s %s by its name, and so does not wait for it", property.Name(f.Node), types.Of(byName.Type).Noun, f.Value)
		d.Effect = "the name is looked up before the stack has made it"
	case byName == nil && byKey != nil && byKey.Resource.Condition == nil && isLiteral(f):
		meant, d = byKey, f.Findingf("%s is looked up on the cloud, where the %s of that key has another name", f.Value, types.Of(byKey.Type).Noun)
		d.Effect = "the stack fails, or uses something that is not its own"
	default:
		return
	}
	pass.Report(f.Node, d.Also(meant.Resource.NameSpan, "it is made here").Helpf("refer to it with {get_resource: %s}", meant.Resource.Name))
}

func isLiteral(f property.Field) bool {
	e, exact := f.Written()
	return exact && ir.Equal(e.Data(), f.Value)
}
