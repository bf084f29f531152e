package nova

import (
	"context"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A guest is a server together with the metadata document that it polls for
// deployments, if its user_data_format is SOFTWARE_CONFIG.
type guest struct{ server }

func (g guest) Create(ctx context.Context, r *provider.Resource) error {
	swift.SetApart(r)
	if r.Properties.Get("user_data_format").Text() == "SOFTWARE_CONFIG" {
		// The format is also used for boot data alone, which needs no object store.
		if _, err := g.cloud.Service(cloud.ObjectStore).Endpoint(); err != nil {
			r.Warn("it can take no deployments: " + err.Error())
		} else if err := swift.OpenDocument(ctx, g.cloud, g.stack, r); cloud.Denied(err) {
			r.Warn("it can take no deployments: " + err.Error())
		} else if err != nil {
			return provider.At(err, "software_config_transport")
		}
	}
	r.Metadata = swift.Metadata(g.cloud, r)
	return g.server.Create(ctx, r)
}

func (g guest) Read(ctx context.Context, r *provider.Resource) error {
	r.Metadata = swift.Metadata(g.cloud, r)
	return g.server.Read(ctx, r)
}

func (g guest) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	if c.Metadata || !c.Unfinished.IsNull() {
		if err := swift.WriteDocument(ctx, g.cloud, g.stack, r); err != nil {
			return err
		}
	}
	r.Metadata = swift.Metadata(g.cloud, r)
	return g.server.Update(ctx, r, c)
}

func (g guest) Delete(ctx context.Context, r *provider.Resource) error {
	if err := g.server.Delete(ctx, r); err != nil {
		return err
	}
	return swift.CloseDocument(ctx, g.cloud, r)
}
