package nova

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/provider"
)

// describe sets the attributes that only an update changes. Addresses are not
// among them, since floating IPs come and go.
func describe(r *provider.Resource, current ir.Value) {
	m := fields.Pick(mark.Strip(current), "name", "accessIPv4", "accessIPv6", "tags")
	m["instance_name"] = current.Get("OS-EXT-SRV-ATTR:instance_name")
	m["os_collect_config"] = fields.Compact(r.Metadata.Get("os-collect-config"))
	r.Attributes = m.Value()
}

func (s server) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	switch attribute {
	case "addresses":
		return s.addresses(ctx, r.ID)
	case "console_urls":
		return s.consoles(ctx, r.ID)
	case "networks":
		return s.networks(ctx, r)
	}
	current, err := mark.Current(ctx, s, r)
	if err != nil {
		return ir.Null(), err
	}
	switch attribute {
	case "show":
		return mark.Strip(current).With("os_collect_config", r.Attributes.Get("os_collect_config")), nil
	case "first_address": // Heat takes the network whose name is last
		for _, e := range slices.Backward(addressesIn(current).Sorted().Entries()) {
			if e.Value.Len() > 0 {
				return e.Value.Items()[0], nil
			}
		}
		return ir.String(""), nil
	}
	return ir.Null(), nil
}

// addressesIn returns a server's addresses, by the names of their networks.
func addressesIn(server ir.Value) ir.Value {
	return server.Get("addresses").MapChildren(func(list ir.Value) ir.Value {
		return list.MapChildren(func(address ir.Value) ir.Value { return address.Get("addr") })
	})
}

// networks lists the server's addresses, under each network's name and id.
func (s server) networks(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	var current ir.Value
	var networks []ir.Value
	err := parallel.All(func() (err error) {
		current, err = mark.Current(ctx, s, r)
		return err
	}, func() error {
		ports, err := s.ports(ctx, r.ID)
		for _, port := range ports {
			network, err := neutron.NetworkOf(ctx, s.cloud, port)
			if err != nil {
				return err
			}
			networks = append(networks, network)
		}
		return err
	})
	all := addressesIn(current)
	for _, network := range networks {
		if list, ok := all.Lookup(network.Get("name").Text()); ok {
			all = all.With(fields.ID(network), list)
		}
	}
	return all, err
}

// addresses describes the server's addresses, under each network's name and id.
func (s server) addresses(ctx context.Context, id string) (ir.Value, error) {
	ports, err := s.ports(ctx, id)
	result := ir.Map()
	for _, port := range ports {
		network, networkErr := neutron.NetworkOf(ctx, s.cloud, port)
		subnets, subnetsErr := neutron.SubnetsOf(ctx, s.cloud, port)
		floating, err := s.cloud.Service(cloud.Network).List(ctx, "/floatingips", "floatingips", "port_id", fields.ID(port))
		if err = cmp.Or(networkErr, subnetsErr, err); err != nil {
			return ir.Null(), err
		}
		var list []ir.Value
		for _, fixed := range port.Get("fixed_ips").Items() {
			text := fixed.Get("ip_address")
			for _, f := range fields.Where(floating, fields.Has("fixed_ip_address", text.Text())) {
				list = append(list, address(f.Get("floating_ip_address"), "floating", port).Value())
			}
			m := address(text, "fixed", port)
			m["port"], m["subnets"], m["network"] = port.Get("id"), subnets, network
			list = append(list, m.Value())
		}
		for _, key := range []string{network.Get("name").Text(), fields.ID(network)} {
			result = result.With(key, ir.List(append(result.Get(key).Items(), list...)...))
		}
	}
	return result, err
}

func address(text ir.Value, kind string, port ir.Value) fields.Map {
	version := ir.Int(4)
	if strings.Contains(text.Text(), ":") {
		version = ir.Int(6)
	}
	return fields.Map{
		"addr": text, "port": ir.Null(), "OS-EXT-IPS:type": ir.String(kind), "OS-EXT-IPS-MAC:mac_addr": port.Get("mac_address"),
		"version": ir.List(version), // a list in Heat 19's _get_server_addresses
	}
}

// consoles returns a URL for each type of console, or why there is none.
func (s server) consoles(ctx context.Context, id string) (ir.Value, error) {
	urls := fields.Map{}
	for kind, protocol := range map[string]string{
		"novnc": "vnc", "xvpvnc": "vnc", "spice-html5": "spice", "rdp-html5": "rdp", "serial": "serial", "webmks": "mks",
	} {
		body := fields.Map{"type": ir.String(kind), "protocol": ir.String(protocol)}.In("remote_console")
		reply, err := s.api.Do(ctx, cloud.Request{Method: http.MethodPost, Path: serverPath(id, "remote-consoles"), Body: body, Version: allConsoles})
		urls[kind] = reply.Body.Get("remote_console", "url").Secret() // whoever has it has the console
		var refusal *cloud.Error
		if errors.As(err, &refusal) {
			urls[kind] = ir.String("no console: " + refusal.Message)
		} else if err != nil {
			return ir.Null(), err
		}
	}
	return urls.Value(), nil
}
