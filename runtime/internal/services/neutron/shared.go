package neutron

import (
	"context"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	neutrontypes "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A listing costs Neutron much the same however little it finds, so several types share these. They are
// made once in a run, and are only for ObserveAll, which comes before any change.

type listing func(context.Context, *cloud.Cloud, provider.Stack) ([]ir.Value, error)

// DevicePorts lists the ports of the stack's servers, and of the routers in which it has interfaces.
func DevicePorts(ctx context.Context, c *cloud.Cloud, stack provider.Stack) ([]ir.Value, error) {
	return listOnce(ctx, c, stack, "/ports", "ports", "device_id", func(r *provider.Resource) bool {
		return r.Type == neutrontypes.RouterInterface || types.Of(r.Type).Part == trait.Server
	})
}

func ownGroups(ctx context.Context, c *cloud.Cloud, stack provider.Stack) ([]ir.Value, error) {
	return listOnce(ctx, c, stack, "/security-groups", "security_groups", "id", func(r *provider.Resource) bool { return r.Type == neutrontypes.SecurityGroup })
}

func ownGroupsRules(ctx context.Context, c *cloud.Cloud, stack provider.Stack) (rules []ir.Value, _ error) {
	groups, err := ownGroups(ctx, c, stack)
	for _, group := range groups {
		rules = append(rules, group.Get("security_group_rules").Items()...)
	}
	return rules, err
}

func listOnce(ctx context.Context, c *cloud.Cloud, stack provider.Stack, path, key, field string, of func(*provider.Resource) bool) ([]ir.Value, error) {
	list, err := c.RememberForRun("the stack's "+key, func() (ir.Value, error) {
		found, err := List(ctx, c, path, key, field, ends(collect.Where(stack.All(), of)))
		return ir.List(found...), err
	})
	return list.Items(), err
}
