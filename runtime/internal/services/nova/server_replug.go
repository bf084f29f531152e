package nova

import (
	"context"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Other resources have been told a server's addresses, so a port that it loses outside hotc must come back with them.

// plugged is the key of a server's Data for the addresses of its ports, which Nova may delete when they are detached.
const plugged = "plugged"

// notePorts records them, unless the template names each port.
func (s server) notePorts(ctx context.Context, r *provider.Resource) error {
	r.Data = r.Data.Without(plugged)
	isMade := func(entry ir.Value) bool { return !entry.Get("port").Truthy() }
	if allocation(r.Properties) != "" || !slices.ContainsFunc(r.Properties.Get("networks").Items(), isMade) {
		return nil
	}
	ports, err := s.ports(ctx, r.ID)
	r.Data = r.Data.With(plugged, ir.List(ports...).MapChildren(func(port ir.Value) ir.Value {
		return fields.Pick(port, "id", "network_id", "mac_address", "fixed_ips").Value()
	}))
	return cloud.Ignore(err, http.StatusForbidden)
}

// replug attaches again the ports that hotc made for the entries, and takes those that are gone for given up.
// It returns the ports that the server has then.
func (s server) replug(ctx context.Context, r *provider.Resource, nics []nic, ports []ir.Value) ([]ir.Value, error) {
	lacking := planWiring(nics, nics, ports, false).add
	if len(lacking) == 0 {
		return ports, nil
	}
	loose, err := neutron.PortsFor(s.cloud, r).Loose(ctx)
	if err != nil {
		return nil, err
	}
	for id, n := range pair(lacking, loose, anyPort) {
		n.port = id
		if _, err := s.attach(ctx, r.ID, n); err != nil {
			return nil, n.locate(err)
		}
	}
	for _, port := range r.Data.Get(plugged).Items() {
		if id := fields.ID(port); r.Data.Get(givenUp, id).IsNull() {
			r.Data = r.Data.With(givenUp, r.Data.Get(givenUp).With(id, port))
		}
	}
	return s.ports(ctx, r.ID)
}
