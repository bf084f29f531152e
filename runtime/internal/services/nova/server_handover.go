package nova

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/provider"
)

// givenUp is the key of a server's Data for the wiring of the ports that went to a successor, by their ids.
const givenUp = "given_up"

// claims reports whether the entry cannot be had while a port is on another server.
func (n nic) claims(port ir.Value) bool {
	if n.port != "" {
		return fields.ID(port) == n.port
	}
	mac := n.extra.Get("mac_address").Text()
	sameMAC := mac != "" && strings.EqualFold(mac, port.Get("mac_address").Text())
	return n.address != "" && n.fits(port) || sameMAC && (n.network == "" || port.Get("network_id").Text() == n.network)
}

// PrepareForReplace gives up the ports that the successor names, and those that
// have an address which it asks for.
func (s server) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	own := neutron.PortsFor(s.cloud, old)
	current, err := s.Show(ctx, old.ID)
	if err != nil {
		return err
	} else if current.IsNull() {
		return own.RemoveUnused(ctx, "")
	}
	wanted, wantedErr := s.nics(ctx, old.Successor)
	ports, err := s.ports(ctx, old.ID)
	if err = cmp.Or(wantedErr, err); err != nil {
		return err
	}
	for _, port := range ports {
		if slices.ContainsFunc(wanted, func(n nic) bool { return n.claims(port) }) {
			if err := s.giveUp(ctx, old, current, port); err != nil {
				return err
			}
		}
	}
	return own.RemoveUnused(ctx, old.ID)
}

func (s server) giveUp(ctx context.Context, old *provider.Resource, current, port ir.Value) error {
	wiring, err := neutron.Wiring(ctx, s.cloud, port)
	if err == nil {
		err = old.Remember(ctx, givenUp, old.Data.Get(givenUp).With(fields.ID(port), wiring))
	}
	switch {
	case err != nil:
		return err
	case fault(current) != nil: // Nova detaches nothing from a server in error
		return neutron.PortsFor(s.cloud, old).Remove(ctx, port)
	}
	return s.detach(ctx, old.ID, fields.ID(port))
}

// formerPorts returns, by the entries' indexes, the ports that they had and that went with their addresses.
func formerPorts(r *provider.Resource, nics []nic, attached []ir.Value) map[int]ir.Value {
	var lost []ir.Value
	for _, e := range r.Data.Get(givenUp).Entries() {
		if !slices.ContainsFunc(attached, fields.Has("mac_address", e.Value.Get("mac_address").Text())) {
			lost = append(lost, e.Value)
		}
	}
	former := map[int]ir.Value{}
	for id, n := range pair(nics, lost, anyPort) {
		if n.port == "" {
			former[n.index] = r.Data.Get(givenUp, id)
		}
	}
	return former
}

// plugAsBefore is plug with the addresses of a former port, which may be null.
func (s server) plugAsBefore(ctx context.Context, r *provider.Resource, n nic, number int, former ir.Value) error {
	if former.IsNull() {
		return s.plug(ctx, r, n, number)
	}
	same := n
	same.network, same.subnet, same.address = former.Get("network_id").Text(), "", ""
	same.extra = n.extra.With("mac_address", former.Get("mac_address")).With("fixed_ips", neutron.SameAddresses(former))
	port, err := s.ownPort(ctx, r, same, number)
	switch {
	case cloud.HasStatus(err, http.StatusConflict, http.StatusForbidden):
		r.Warn("it cannot have its former address back: " + err.Error())
	case err != nil:
		return err
	default:
		n.port = port
	}
	return s.plug(ctx, r, n, number)
}

func (s server) regainFloatingIPs(ctx context.Context, r *provider.Resource) error {
	if r.Data.Get(givenUp).IsNull() {
		return nil
	}
	ports, err := s.ports(ctx, r.ID)
	for _, e := range r.Data.Get(givenUp).Entries() {
		if err == nil {
			err = neutron.RegainFloatingIPs(ctx, s.cloud, e.Value, ports...)
		}
	}
	if err == nil {
		r.Data = r.Data.Without(givenUp)
	}
	return err
}
