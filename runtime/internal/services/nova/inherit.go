package nova

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Inherit takes the server with the ports that Heat made for it, and with the document that it polls.
func (g guest) Inherit(ctx context.Context, r *provider.Resource, heat contract.Legacy) error {
	if r.Properties.Get("user_data_format").Text() == "SOFTWARE_CONFIG" {
		settings, err := heat("os_collect_config")
		if err != nil {
			return err
		}
		if !slices.Contains(fields.Texts(settings.Get("collectors")), "request") {
			return &provider.Error{
				Path: []string{"user_data_format"}, Err: errors.New("it polls Heat for its deployments, and would be cut off"),
				Help: "only a server that has booted with software_config_transport: POLL_TEMP_URL can come along: have Heat replace it with one; or, if it takes no deployments, with one whose user_data_format is RAW",
			}
		}
		if err := swift.InheritDocument(ctx, g.cloud, g.stack, r, settings.Get("request", "metadata_url").Text()); err != nil {
			return err
		}
	}
	return g.inheritPorts(ctx, r)
}

// inheritPorts has the ports that another has made for the server go with it.
func (g guest) inheritPorts(ctx context.Context, r *provider.Resource) error {
	nics, nicsErr := g.nics(ctx, r.Properties)
	if !slices.ContainsFunc(nics, nic.needsOwnPort) {
		return nicsErr
	}
	given := map[string]bool{}
	for _, n := range nics {
		given[n.port] = true
	}
	attached, err := g.ports(ctx, r.ID)
	neutron.PortsFor(g.cloud, r).Inherit(attached, given)
	return cmp.Or(nicsErr, err)
}

// Inherit keeps the private key, which only Heat has.
func (keyPair) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	if !r.Properties.Get("save_private_key").Bool() || r.Properties.Get("public_key").Truthy() {
		return nil
	}
	private, err := heat("private_key")
	if err == nil && private.Text() == "" {
		return errors.New("Heat does not show its private key") //nolint:staticcheck // Heat is a name
	}
	r.Data = ir.Map(ir.Entry{Key: "private_key", Value: private.Secret()})
	return err
}
