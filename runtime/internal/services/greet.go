package services

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// Greet has Neutron and Nova validate the token, if a program names their types. A run starts with a listing for each
// type, and theirs take longest. They then need not wait for Keystone, or for Nova's microversion. The answers do not matter.
func Greet(ctx context.Context, c *cloud.Cloud, program *ir.Program) {
	ctx = cloud.WithAttempts(ctx, 1)
	if names(program, "OS::Neutron::") {
		_, _ = c.Service(cloud.Network).Get(ctx, "/extensions/router")
	}
	if names(program, "OS::Nova::") { // second, since services often share what Keystone has said
		_, _ = c.Service(cloud.Compute).Get(ctx, "/extensions/os-keypairs")
	}
}

func names(program *ir.Program, prefix string) bool {
	for _, module := range program.Modules {
		if module != nil && slices.ContainsFunc(module.Resources, func(r *ir.Resource) bool { return strings.HasPrefix(r.Type, prefix) }) {
			return true
		}
	}
	return false
}
