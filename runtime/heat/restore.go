package heat

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// Before Heat replaces a resource, it takes from it what the new one may need. If that
// one fails and the template goes back, Heat goes on with the old one as it is. Only
// a rollback would give it back, so hotc does.

func (c *heatPlan) reviewYielded(r *row) {
	if types.Of(r.Type).Heat.Prepares != trait.Deleted {
		c.yielded = append(c.yielded, r)
		return
	}
	c.refuse(r.address, "give the resource another name in the template, or change one of its properties, to have a new one made",
		"Heat deleted %q for a replacement that failed, and would now go on as if it were there", r.address)
}

func (c *heatPlan) restore(ctx context.Context, r *row) error {
	if types.Of(r.Type).Heat.Prepares == trait.Unplugged {
		return c.plug(ctx, r)
	}
	return c.readdress(ctx, r)
}

// plug attaches the networks that a server lacks.
func (c *heatPlan) plug(ctx context.Context, server *row) error {
	nova, interfaces := c.cloud.Service(cloud.Compute), cloud.Path("servers", server.id, "os-interface")
	attached, err := nova.List(ctx, interfaces, "interfaceAttachments")
	if err != nil {
		return err
	}
	for i, nic := range server.Properties.Get("networks").Items() {
		key, id, err := c.attachedBy(ctx, server, i, nic)
		if err != nil {
			return err
		}
		if there := slices.IndexFunc(attached, fields.Has(key, id)); there >= 0 || id == "" {
			attached = slices.Delete(attached, max(there, 0), there+1)
			continue
		}
		wanted := fields.Map{key: ir.String(id)}
		if address := nic.Get("fixed_ip"); key == "net_id" && address.Truthy() {
			wanted["fixed_ips"] = ir.List(fields.Wrap("ip_address", address))
		}
		if failed := c.resources[server.address]; key == "port_id" && failed != nil && failed.id != "" && failed.id != server.id {
			// Nova unbinds the ports of a server that it could not build, and does not detach from one.
			if err := cloud.Ignore(nova.Delete(ctx, cloud.Path("servers", failed.id, "os-interface", id)), http.StatusConflict); err != nil {
				return err
			}
		}
		attach := func() error { _, err := nova.Post(ctx, interfaces, wanted.In("interfaceAttachment")); return err }
		if err := cloud.Insist(ctx, time.Minute, attach, http.StatusConflict); err != nil {
			return err
		}
	}
	return nil
}

// attachedBy returns what an entry of a server's networks is attached by: its port, the
// port that Heat made for it, or else its network. The id is "" if it has none of these.
func (c *heatPlan) attachedBy(ctx context.Context, server *row, index int, nic ir.Value) (key, id string, err error) {
	if port := nic.Get("port").Text(); port != "" {
		id, err = c.names.ID(ctx, "neutron.port", port)
		return "port_id", id, err
	}
	neutron := c.cloud.Service(cloud.Network)
	if nic.Get("subnet").Text() == "" {
		id, err = c.names.ID(ctx, "neutron.network", nic.Get("network").Text())
		return "net_id", id, err
	}
	// Such a port has the resource's name alone, which the replacement's has too, and any other stack's may.
	ports, err := neutron.Named(ctx, "/ports", "ports", fmt.Sprintf("%s-port-%d", server.address.Name(), index), "project_id", c.cloud.ProjectID)
	ports = fields.Where(ports, func(port ir.Value) bool {
		made, user := port.Get("created_at").Text(), port.Get("device_id").Text()
		return server.created <= made && made <= server.finished && (user == "" || user == server.id)
	})
	if len(ports) == 1 || err != nil {
		return "port_id", fields.ID(fields.First(ports)), err
	}
	if id, err = c.names.ID(ctx, "neutron.subnet", nic.Get("subnet").Text()); err != nil {
		return "", "", err
	}
	subnet, err := neutron.Show(ctx, cloud.Path("subnets", id), "subnet")
	return "net_id", subnet.Get("network_id").Text(), err
}

// readdress gives a port that has no address those that it asks for, or else one of its network.
func (c *heatPlan) readdress(ctx context.Context, r *row) error {
	neutron, path := c.cloud.Service(cloud.Network), cloud.Path("ports", r.id)
	port, err := neutron.Show(ctx, path, "port")
	if err != nil || port.Get("fixed_ips").Len() > 0 || r.Properties.Get("no_fixed_ips").Bool() {
		return err
	}
	var wanted []ir.Value
	for _, fixed := range r.Properties.Get("fixed_ips").Items() {
		subnet, failure := c.names.ID(ctx, "neutron.subnet", fixed.Get("subnet").Text())
		entry := fields.Map{}
		entry.SetFilled("subnet_id", ir.String(subnet))
		entry.SetFilled("ip_address", fixed.Get("ip_address"))
		wanted, err = append(wanted, entry.Value()), cmp.Or(err, failure)
	}
	if len(wanted) == 0 && err == nil {
		var network ir.Value
		if network, err = neutron.Show(ctx, cloud.Path("networks", port.Get("network_id").Text()), "network"); network.Get("subnets").Len() > 0 {
			wanted = []ir.Value{fields.Wrap("subnet_id", network.Get("subnets").Items()[0])}
		}
	}
	if err == nil {
		_, err = neutron.Put(ctx, path, fields.Map{"fixed_ips": ir.List(wanted...)}.In("port"))
	}
	return err
}
