package resource

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

var wrongReference = &rule.Rule{
	Name:     "wrong-reference",
	Summary:  "a property that is given a resource of the wrong kind",
	Severity: ir.Error,
	Run:      findWrongReferences,
}

// A kind is something that a property can name.
type kind struct {
	noun   string
	makers []string // the types whose reference is one, the usual one first
}

// kinds has the values of ir.Type.Identifies as keys.
var kinds = sync.OnceValue(func() map[string]kind {
	all := map[string]kind{
		"cinder.volume":          {"volume", []string{"OS::Cinder::Volume", "OS::Cinder::VolumeAttachment"}},
		"cinder.vtype":           {"volume type", []string{"OS::Cinder::VolumeType", "OS::Cinder::EncryptedVolumeType"}},
		"glance.image":           {"image", []string{"OS::Glance::WebImage", "OS::Glance::Image", "OS::Sahara::ImageRegistry"}},
		"keystone.domain":        {"domain", []string{"OS::Keystone::Domain"}},
		"keystone.group":         {"group", []string{"OS::Keystone::Group"}},
		"keystone.project":       {"project", []string{"OS::Keystone::Project"}},
		"keystone.role":          {"role", []string{"OS::Keystone::Role"}},
		"keystone.user":          {"user", []string{"OS::Keystone::User"}},
		"neutron.floatingip":     {"floating IP", []string{"OS::Neutron::FloatingIP", "OS::Nova::FloatingIP"}},
		"neutron.network":        {"network", []string{"OS::Neutron::Net", "OS::Neutron::ProviderNet"}},
		"neutron.port":           {"port", []string{"OS::Neutron::Port"}},
		"neutron.qos_policy":     {"QoS policy", []string{"OS::Neutron::QoSPolicy"}},
		"neutron.router":         {"router", []string{"OS::Neutron::Router"}},
		"neutron.security_group": {"security group", []string{"OS::Neutron::SecurityGroup"}},
		"neutron.segment":        {"segment", []string{"OS::Neutron::Segment"}},
		"neutron.subnet":         {"subnet", []string{"OS::Neutron::Subnet"}},
		"neutron.subnetpool":     {"subnet pool", []string{"OS::Neutron::SubnetPool"}},
		"nova.flavor":            {"flavor", []string{"OS::Nova::Flavor"}},
		"nova.keypair":           {"key pair", []string{"OS::Nova::KeyPair"}},
		"nova.server":            {"server", []string{"OS::Nova::Server"}},
	}
	for noun, name := range map[string]string{"load balancer": "LoadBalancer", "listener": "Listener", "pool": "Pool"} {
		k := kind{noun, []string{"OS::Octavia::" + name, "OS::Neutron::LBaaS::" + name}}
		all["octavia."+strings.ToLower(name)], all["neutron.lbaas."+strings.ToLower(name)] = k, k
	}
	return all
})

// A naming is a string or a reference in a property that names some kind of thing.
type naming struct {
	property.Field
	identifies string
}

var namings = rule.Fact[[]naming]{Compute: func(pass *rule.Pass) (all []naming) {
	for n := range pass.Graph.Nodes() {
		if property.IsMade(n) {
			all = appendNamings(all, property.Of(n), n.Schema, "")
		}
	}
	return all
}}

func appendNamings(all []naming, f property.Field, t *ir.Type, identifies string) []naming {
	if t == nil {
		t = ir.AnyType.Plain()
	}
	if t.Identifies != "" {
		identifies = t.Identifies
	}
	if identifies != "" && (f.Referent() != "" || f.Text() != "") {
		return append(all, naming{f, identifies})
	}
	if identifies != "" || t.Elem != nil {
		for _, item := range f.Elements() {
			all = appendNamings(all, item, t.Elem, identifies)
		}
	}
	for _, e := range f.Entries() {
		field := t.Field(e.Key)
		if field == nil || !e.Value.IsHole() && !e.Value.Truthy() {
			continue
		}
		if implied := impliedKind(f.Node.Type, e.Key); implied != "" || field.Type.Identifies != "" || e.Value.Len() > 0 {
			all = appendNamings(all, f.Key(e.Key), field.Type, implied)
		}
	}
	return all
}

// impliedKind says what a property names where Heat's schema does not.
func impliedKind(typeName, key string) string {
	if typeName == "OS::Cinder::VolumeAttachment" && key == "instance_uuid" {
		return "nova.server"
	}
	if !strings.HasPrefix(typeName, "OS::Neutron::") && !strings.HasPrefix(typeName, "OS::Nova::") {
		return ""
	}
	switch key {
	case "security_groups", "remote_group_id":
		return "neutron.security_group"
	case "floatingip_id", "floating_ip":
		return "neutron.floatingip"
	case "router_id":
		return "neutron.router"
	}
	return ""
}

func findWrongReferences(pass *rule.Pass) {
	for _, use := range namings.Of(pass) {
		want, listed := kinds()[use.identifies]
		if !listed || use.Referent() == "" {
			continue
		}
		to := pass.Graph.Node(use.Referent())
		if to == nil || to.Schema == nil || slices.Contains(want.makers, catalog.Base(to.Type)) {
			continue
		}
		if to.Provider != nil {
			reportStackARN(pass, use, want, to)
			continue
		}
		d := use.Findingf("%s needs the id of %s, but %s is an %s", use.Label(), article(want.noun), property.Name(to), to.Type).
			Also(to.Resource.TypeSpan, "its type is declared here").
			Helpf("refer to an %s", want.makers[0])
		d.Effect = "the look-up finds no such " + want.noun + ", and the stack fails"
		property.Report(pass, use.Node, hasOwnID(catalog.Base(to.Type)), d)
	}
}

// reportStackARN reports a provider template that stands for itself, which it
// does only when it has no OS::stack_id.
func reportStackARN(pass *rule.Pass, use naming, want kind, to *ir.Node) {
	d := use.Findingf("%s needs the id of %s, but %s gives the ARN of its nested stack", use.Label(), article(want.noun), property.Name(to))
	d = guest.OwnMappings(d, to)
	d = d.Also(to.Resource.TypeSpan, "this template has no output OS::stack_id")
	d.Effect = "the look-up finds no such " + want.noun + ", and the stack fails"
	pass.Report(use.Node, d.Helpf("add an output OS::stack_id with the %s's get_resource", want.noun))
}

// hasOwnID says whether a type's reference is an id that nothing else has.
func hasOwnID(typeName string) ir.Truth {
	switch {
	case !strings.HasPrefix(typeName, "OS::"), typeName == "OS::Heat::RandomString", typeName == "OS::Heat::DeployedServer":
		return ir.No // EC2's types stand for Neutron's, and a random string may be a name
	case typeName == "OS::Nova::KeyPair": // its reference is a name
		return ir.Maybe
	case typeName == "OS::Heat::ResourceGroup", typeName == "OS::Neutron::RouterInterface":
		return ir.Yes
	}
	for _, k := range kinds() {
		if k.makers[0] == typeName {
			return ir.Yes
		}
	}
	return ir.Maybe
}

func article(noun string) string {
	if noun == "image" {
		return "an " + noun
	}
	return "a " + noun
}
