package neutron

import (
	"cmp"
	"context"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

const ruleKey = "security_group_rule"

type groupRule struct{ object }

// SecurityGroupRule provides OS::Neutron::SecurityGroupRule.
func SecurityGroupRule(c *cloud.Cloud) provider.Provider { return groupRule{newRule(c)} }

// Drift finds none: a rule cannot be edited, so only Neutron's spelling can differ.
func (groupRule) Drift(context.Context, *provider.Resource) ([]string, error) { return nil, nil }

func newRule(c *cloud.Cloud) object {
	return object{
		cloud: c, key: ruleKey,
		translate: func(ctx context.Context, _ *provider.Resource, m fields.Map) error {
			return cmp.Or(
				lookup.Field(ctx, c, lookup.SecurityGroup, m, "security_group", "security_group_id"),
				lookup.Field(ctx, c, lookup.SecurityGroup, m, "remote_group", "remote_group_id"),
			)
		},
	}
}
