package nova

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define("Nova", ServerGroup, checkPolicy, accept.Schema(GroupRequest, facts, "server_group"))

func checkPolicy(c *accept.Check) {
	policies, rules := c.Key("policies"), c.Key("rules")
	switch policy, limit := fields.First(policies.Items()), rules.Key("max_server_per_host"); {
	case policies.Kind() == ir.ListKind && policies.Len() == 0:
		c.Refuse(policies, "%s has no policy", c.Name(c.Resource)).Helpf("give one, or remove policies to get anti-affinity")
	case limit.IsNumber() && policy.Truthy() && policy.Text() != "anti-affinity":
		c.Refuse(limit, "max_server_per_host is only for the policy anti-affinity, and this group has %s", policy).
			Also(policies, "the policy is given here").Helpf("remove rules, or change the policy")
	case rules.Kind() == ir.MapKind && limit.IsNull():
		c.Object(c.ByHeat, rules, "rules has no max_server_per_host").Causes("Heat fails on the missing number").Helpf("remove rules")
	}
}
