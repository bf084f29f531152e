package neutron

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	RBACPolicy = trait.Define(&trait.Type{
		Name: "OS::Neutron::RBACPolicy", Request: RBACRequest, Quota: "rbac_policy",
		Names: []trait.Name{{Property: "object_id", Kind: "neutron.network"}},
		Occupies: func(p ir.Value) []trait.Seat {
			return []trait.Seat{{Kind: "project's access", Property: "target_tenant", Values: []ir.Value{p.Get("action"), p.Get("object_id"), p.Get("target_tenant")}}}
		},
	})

	RBACRequest = request("rbac_policy", trait.Mappings{"object_id": {Names: "neutron.", KindIn: "object_type"}}, nil)

	_ = defineChecks(RBACPolicy, RBACRequest, checkObjectType, checkGrantIsNew)
)

// openings has the policies that may make a network external.
var openings = &accept.Index{Types: []string{RBACPolicy}, Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
	if p.Get("action").Text() == "access_as_shared" {
		return
	}
	if _, isNew := s.Linked(p.Key("object_id"), networkTypes...); isNew {
		file(keyOf(p.Key("object_id")), p)
	} else {
		file("", p)
	}
}}

func checkObjectType(c *accept.Check) {
	object, isNew := c.Linked(c.Key("object_id"), Net, ProviderNet, QoSPolicy, SecurityGroup, AddressScope, SubnetPool, Subnet, Router, Port)
	if declared := c.Key("object_type"); isNew && declared.Text() != "" {
		if t := trait.Defined()[cmp.Or(trait.Defined()[object.Resource.Type].As, object.Resource.Type)]; t.Kind != "neutron."+declared.Text() {
			c.Refuse(c.Key("object_id"), "object_type is %s, but %s is %s", declared, c.Name(object.Resource), phrase.A(t.Noun)).
				Also(declared, "the type is given here").Also(object, "the object is made here")
		}
	}
}

var grants = &accept.Index{Types: []string{RBACPolicy}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
	file(grantOf(p), p.Key("target_tenant"))
}}

func grantOf(p field) accept.Key {
	return keyOf(p.Key("object_id"), p.Get("action"), p.Get("target_tenant"))
}

func checkGrantIsNew(c *accept.Check) {
	target := c.Key("target_tenant")
	if other, taken := c.Taken(grants, grantOf(c.Field)); taken {
		c.Refuse(target, "the project has this access to the object already").Also(other, "%s gives it", c.Name(other.Resource)).Helpf("keep one of them")
		return
	}
	// Neutron keeps "shared" and "external" as policies for every project.
	if object, isNew := c.Linked(c.Key("object_id"), Net, ProviderNet, QoSPolicy, AddressScope, SubnetPool); isNew && target.Text() == "*" {
		by, is := object.Key("shared"), ir.TruthOf(object.Get("shared").Bool())
		if c.Get("action").Text() != "access_as_shared" {
			by, is = isExternal(object)
		}
		if is == ir.Yes && c.Get("action").IsKnown() {
			c.Refuse(target, "every project has this access to %s already", c.Name(object.Resource)).Also(by, "this gives it").Helpf("keep one of them")
		}
	}
}
