package resource

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

var quota = &rule.Rule{
	Name:     "quota",
	Summary:  "a stack that by itself needs more than the target's quota",
	Severity: ir.Error,
	Run:      findOverQuota,
}

func findOverQuota(pass *rule.Pass) {
	if pass.Target == nil || len(pass.Target.Quotas) == 0 {
		return
	}
	for range pass.Nodes("OS::Nova::Quota", "OS::Neutron::Quota", "OS::Cinder::Quota") {
		return // the stack may raise its own quota
	}
	flavors := inventories.Of(pass)["nova.flavor"]
	total, over := map[string]int64{}, map[string]*ir.Node{}
	for n := range pass.Graph.Nodes() {
		if !property.IsMade(n) || !property.IsCertain(n) || isForAnother(property.Of(n)) || !pass.DemandOf(n).Quota {
			continue
		}
		consume(property.Of(n), flavors, func(name string, amount int64) {
			total[name] += min(max(amount, 0), 1<<40)
			if limit, stated := pass.Target.Quotas[name]; stated && limit >= 0 && total[name] > limit && over[name] == nil {
				over[name] = n
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(over)) {
		n := over[name]
		d := pass.Findingf(n.Resource.NameSpan, "the quota for %s is %d, and the stack needs at least %d", name, pass.Target.Quotas[name], total[name])
		d.Effect, d.Help = "the stack fails part of the way, even in an empty project", "make the stack smaller, or have the quota raised and run hotc target pull again"
		if pass.Demand != nil {
			d = pass.Findingf(d.Span, "what is left of the quota for %s is %d, and this run needs at least %d", name, pass.Target.Quotas[name], total[name])
			d.Effect, d.Help = "the run would fail part of the way", "free some of it, make the stack smaller, or have the quota raised"
		}
		d.Label = "the quota runs out here"
		for outer := n.Stack.Parent; outer != nil; outer = outer.Stack.Parent {
			if count := property.Of(outer).Key("count"); outer.Type == "OS::Heat::ResourceGroup" {
				d = count.Note(d, "%s has this many members", property.Name(outer))
			}
		}
		pass.Report(n, d)
	}
}

// isForAnother reports whether the resource may count against another project or user.
func isForAnother(p property.Field) bool {
	specs := p.Key("value_specs")
	return max(p.Key("tenant_id").Filled(), p.Key("user").Filled(), specs.Key("tenant_id").Filled(), specs.Key("project_id").Filled()) != ir.No
}

// consume tells what one resource is certain to take, under the services' names.
func consume(p property.Field, flavors *inventory, take func(quota string, amount int64)) {
	switch catalog.Base(p.Node.Type) {
	case server:
		consumeServer(p, flavors, take)
	case "OS::Cinder::Volume":
		take("volumes", 1)
		take("gigabytes", p.Get("size").Int())
	case "OS::Nova::KeyPair":
		take("key_pairs", 1)
	case "OS::Nova::ServerGroup":
		take("server_groups", 1)
	case "OS::Neutron::Net", "OS::Neutron::ProviderNet":
		take("network", 1)
	case "OS::Neutron::Subnet":
		take("subnet", 1)
	case "OS::Neutron::Port":
		take("port", 1)
	case "OS::Neutron::Router":
		take("router", 1)
	case "OS::Neutron::FloatingIP", "OS::Nova::FloatingIP", "AWS::EC2::EIP":
		take("floatingip", 1)
	case "OS::Neutron::SecurityGroup":
		take("security_group", 1)
	case "OS::Neutron::SecurityGroupRule":
		take("security_group_rule", 1)
	}
}

func consumeServer(p property.Field, flavors *inventory, take func(quota string, amount int64)) {
	flavor := flavors.find(p.Get("flavor"))
	take("instances", 1)
	take("cores", int64(flavor.VCPUs))
	take("ram", int64(flavor.RAM))
	for _, nic := range p.Key("networks").Elements() {
		if nic.Key("port").Filled() == ir.No && max(nic.Key("network").Filled(), nic.Key("subnet").Filled()) == ir.Yes {
			take("port", 1)
		}
	}
	for _, disk := range p.Key("block_device_mapping_v2").Elements() {
		if max(disk.Key("image").Filled(), disk.Key("snapshot_id").Filled()) == ir.Yes {
			take("volumes", 1)
			take("gigabytes", disk.Get("volume_size").Int())
		}
	}
}
