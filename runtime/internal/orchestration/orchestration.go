// Package orchestration asks a cloud's Heat about its resource types.
package orchestration

import (
	"context"
	"net/http"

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
	server, err := Schema(ctx, c, "OS::Nova::Server")
	if err != nil {
		return catalog.Defaults{}, err
	}
	deployment, err := Schema(ctx, c, "OS::Heat::SoftwareDeployment")
	return catalog.Defaults{
		SoftwareConfigTransport: server.Get("properties", "software_config_transport", "default").Text(),
		UserDataFormat:          server.Get("properties", "user_data_format", "default").Text(),
		SignalTransport:         deployment.Get("properties", "signal_transport", "default").Text(),
	}, err
}
