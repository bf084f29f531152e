package services

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// A greeting is a request that costs a service next to nothing.
type greeting struct {
	prefix  string // of the service's types
	service cloud.Kind
	path    string
}

// Greet has Neutron and Nova validate the token, if a program names their types. A run starts with a listing for each
// type, and theirs take longest. They then need not wait for Keystone, or for Nova's microversion. The answers do not matter.
func Greet(ctx context.Context, c *cloud.Cloud, program *ir.Program) {
	all := []greeting{{"OS::Neutron::", cloud.Network, "/extensions/router"}, {"OS::Nova::", cloud.Compute, "/extensions/os-keypairs"}}
	_ = parallel.Each(len(all), all, func(_ int, g greeting) (err error) {
		if names(program, g.prefix) {
			_, err = c.Service(g.service).Get(cloud.WithAttempts(ctx, 1), g.path)
		}
		return err
	})
}

func names(program *ir.Program, prefix string) bool {
	for _, module := range program.Modules {
		if module != nil && slices.ContainsFunc(module.Resources, func(r *ir.Resource) bool { return strings.HasPrefix(r.Type, prefix) }) {
			return true
		}
	}
	return false
}
