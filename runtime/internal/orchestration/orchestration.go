// Package orchestration asks a cloud's Heat about its stacks and resource types.
package orchestration

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// Schema reads a type with its descriptions. It is null for one that Heat hides,
// or whose service is missing.
func Schema(ctx context.Context, c *cloud.Cloud, name string) (ir.Value, error) {
	return c.Remember("type "+name, func() (ir.Value, error) {
		schema, err := c.Service(cloud.Orchestration).Get(ctx, cloud.Path("resource_types", name)+"?with_description=true")
		return schema, cloud.Ignore(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound)
	})
}

// Defaults reads the defaults that the operator has set. One that Heat does not show is empty.
func Defaults(ctx context.Context, c *cloud.Cloud) (catalog.Defaults, error) {
	server, err := Schema(ctx, c, nova.Server)
	if err != nil {
		return catalog.Defaults{}, err
	}
	deployment, err := Schema(ctx, c, heat.SoftwareDeployment)
	return catalog.Defaults{
		SoftwareConfigTransport: server.Get("properties", "software_config_transport", "default").Text(),
		UserDataFormat:          server.Get("properties", "user_data_format", "default").Text(),
		SignalTransport:         deployment.Get("properties", "signal_transport", "default").Text(),
	}, err
}

// Stacks lists the project's stacks. An administrator is shown those of others too,
// and anyone those that were deleted a moment ago.
func Stacks(ctx context.Context, c *cloud.Cloud, filter ...string) ([]ir.Value, error) {
	list, err := c.Service(cloud.Orchestration).List(ctx, "/stacks", "stacks", filter...)
	return slices.DeleteFunc(list, func(v ir.Value) bool {
		return cmp.Or(v.Get("project").Text(), c.ProjectID) != c.ProjectID || v.Get("stack_status").Text() == "DELETE_COMPLETE"
	}), err
}

// Stack reads a stack's summary, or null. It filters the list, since a look-up by name
// redirects to an address that may be wrong behind a proxy. An operator may hide
// stacks from the list by their tags.
func Stack(ctx context.Context, c *cloud.Cloud, name string) (ir.Value, error) {
	list, err := Stacks(ctx, c, "name", name, "show_hidden", "true")
	return fields.First(fields.Where(list, fields.Has("stack_name", name))), err
}
