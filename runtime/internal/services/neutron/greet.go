package neutron

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// Greet has Neutron validate the token, if a program names one of its types. A run starts with a listing for each
// type, most of which are Neutron's, and they then need not wait for Keystone. The answer does not matter.
func Greet(ctx context.Context, c *cloud.Cloud, program *ir.Program) {
	isNeutrons := func(r *ir.Resource) bool { return strings.HasPrefix(r.Type, "OS::Neutron::") }
	for _, module := range program.Modules {
		if module != nil && slices.ContainsFunc(module.Resources, isNeutrons) {
			_, _ = c.Service(cloud.Network).Get(cloud.WithAttempts(ctx, 1), "/extensions/router")
			return
		}
	}
}
