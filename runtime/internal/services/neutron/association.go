package neutron

import (
	"cmp"
	"context"
	"errors"
	"strings"

	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// An association points a floating IP at a port. Its id is FLOATING_IP:PORT.
type association struct {
	link
	stack provider.Stack
	// property names the floating IP.
	property string
	// target returns the port and the address, which may be null.
	target func(ctx context.Context, c *cloud.Cloud, properties ir.Value) (port, address ir.Value, err error)
}

func namedPort(ctx context.Context, c *cloud.Cloud, p ir.Value) (port, address ir.Value, err error) {
	m, err := lookup.Build(ctx, c, &provider.Resource{Properties: p}, types.AssociationRequest.Create)
	return m["port_id"], m["fixed_ip_address"], err
}

// firstPort takes a server's first IPv4 address, as the retired OS::Nova::FloatingIPAssociation does.
func firstPort(ctx context.Context, c *cloud.Cloud, p ir.Value) (port, address ir.Value, err error) {
	path := cloud.Path("servers", p.Get("server_id").Text(), "os-interface")
	interfaces, err := c.Service(cloud.Compute).List(ctx, path, "interfaceAttachments")
	for _, attached := range interfaces {
		for _, fixed := range attached.Get("fixed_ips").Items() {
			if address := fixed.Get("ip_address"); !strings.Contains(address.Text(), ":") {
				return attached.Get("port_id"), address, nil
			}
		}
	}
	return port, address, provider.At(cmp.Or(err, errors.New("the server has no IPv4 address")), "server_id")
}

func (a association) Create(ctx context.Context, r *provider.Resource) error {
	port, address, err := a.target(ctx, a.cloud, r.Properties)
	if err != nil {
		return err
	}
	floatingIP := r.Properties.Get(a.property).Text()
	if id := floatingIP + ":" + port.Text(); id != r.ID {
		theirs, err := CheckFloatingIP(ctx, a.cloud, a.stack, floatingIP, port.Text())
		if err != nil {
			return provider.At(err, a.property)
		}
		if err := a.Delete(ctx, r); err != nil {
			return err
		}
		r.ID, r.Reference, r.Data = id, ir.String(r.Name), r.Data.With(borrowed, ir.Bool(theirs))
		if err := r.Save(ctx); err != nil {
			return err
		}
	}
	return Associate(ctx, a.cloud, floatingIP, port.Text(), address)
}

func (a association) Read(ctx context.Context, r *provider.Resource) error {
	floatingIP, port, _ := strings.Cut(r.ID, ":")
	if r.ID == "" { // an update stopped between two ports
		return provider.ErrGone
	}
	current, err := newFloatingIP(a.cloud).Show(ctx, floatingIP)
	return goneUnless(current.Get("port_id").Text() == port, err)
}

func (a association) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	return a.Create(ctx, r)
}

func (a association) Delete(ctx context.Context, r *provider.Resource) error {
	floatingIP, port, _ := strings.Cut(r.ID, ":")
	return mark.Release(r, func() error {
		if letGo(r) {
			return nil
		}
		return Dissociate(ctx, a.cloud, floatingIP, port)
	})
}
