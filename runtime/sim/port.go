package sim

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// port is OS::Neutron::Port.
type port struct{ dummy }

func (p port) Create(ctx context.Context, r *provider.Resource) error {
	r.ID = idFor(r)
	return p.Update(ctx, r, provider.Change{Changed: []string{"fixed_ips"}})
}

func (p port) Update(_ context.Context, r *provider.Resource, c provider.Change) error {
	if !c.Has("fixed_ips", "no_fixed_ips") {
		return nil
	}
	return p.cloud.change(r, func() (ir.Value, error) {
		w := wiring{cloud: p.cloud, owner: r}
		network, requests := p.cloud.network(r.Properties.Get("network").Text()), r.Properties.Get("fixed_ips").Items()
		if len(requests) == 0 && !r.Properties.Get("no_fixed_ips").Bool() {
			requests = p.cloud.defaultRequests(network)
		}
		err := w.addPort(r.ID, network, requests)
		return w.data(), provider.At(err, "fixed_ips")
	})
}

func (p port) PrepareForReplace(_ context.Context, r *provider.Resource) error {
	return p.cloud.release(r)
}

func (p port) Delete(_ context.Context, r *provider.Resource) error { return p.cloud.release(r) }

func (p port) Fetch(_ context.Context, r *provider.Resource, name string) (ir.Value, error) {
	c := p.cloud.lock()
	defer c.unlock()
	shown := c.port(r.ID)
	var subnets []ir.Value
	for _, fixed := range shown.Get("fixed_ips").Items() {
		subnets = append(subnets, c.subnet(fixed.Get("subnet_id").Text(), shown.Get("network_id").Text()).shown)
	}
	address, given := first(shown.Get("fixed_ips")).Get("ip_address"), r.Properties
	known := object(
		"subnets", ir.List(subnets...), "network", c.describeNetwork(c.network(shown.Get("network_id").Text())),
		"mac_address", or(given.Get("mac_address"), shown.Get("mac_address")), "qos_policy_id", given.Get("qos_policy"),
		"security_groups", or(given.Get("security_groups"), ir.List(ir.String("default"))).MapChildren(func(group ir.Value) ir.Value {
			return ir.String(c.idOf(group.Text())).Like(group)
		}),
		"dns_assignment", ir.List(object("hostname", or(given.Get("dns_name"), ir.String("host")), "ip_address", address, "fqdn", r.ID+".sim.invalid.")))
	if device := c.devices[r.ID]; device != "" {
		known = known.With("device_id", ir.String(device)).With("device_owner", ir.String("compute:nova"))
	}
	return p.answer(r, name, ir.Map(slices.Concat(shown.Entries(), known.Entries())...)), nil
}

// port describes the port with that id. One that the stack did not make is on a
// network that it did not make.
func (c *cloud) port(id string) ir.Value {
	if r, ok := c.stack.Find(id); ok && r.Data.Get(portsKey).Len() > 0 {
		return first(r.Data.Get(portsKey))
	}
	if port, ok := c.ports[id]; ok { // such as a load balancer's
		return port
	}
	network := c.unnamedNetwork()
	s := c.segments[network]
	var fixed []ir.Value
	if len(s) > 0 {
		fixed = append(fixed, object("subnet_id", s[0].id, "ip_address", s[0].pick(id, func(string) bool { return true })))
	}
	return c.describePort(madeUpID(id), network, fixed)
}

func (c *cloud) describePort(id, network string, fixed []ir.Value) ir.Value {
	return object("id", id, "network_id", network, "network_name", c.names[network], "mac_address", macAddress(id), "fixed_ips", ir.List(fixed...))
}

// defaultRequests asks, as Neutron does, for an address of each IP version that the network has.
func (c *cloud) defaultRequests(network string) (requests []ir.Value) {
	for _, version := range []int64{4, 6} {
		if len(ofVersion(c.segments[network], version)) > 0 {
			requests = append(requests, object("version", ir.Int(version)))
		}
	}
	return requests
}

func ofVersion(sorted []*segment, version int64) []*segment {
	v6 := segmentsFrom(sorted, netip.IPv6Unspecified())
	if version == 6 {
		return v6
	}
	return sorted[:len(sorted)-len(v6)]
}

// A wiring gives one resource its ports. The cloud is locked meanwhile.
type wiring struct {
	cloud        *cloud
	owner        *provider.Resource
	ports, asked []ir.Value
	taken        []lease
}

func (w *wiring) data() ir.Value {
	return object(portsKey, ir.List(w.ports...), askedKey, ir.List(w.asked...))
}

// addPort makes a port with an address for each request, which may name a
// subnet, an ip_address or an IP version.
func (w *wiring) addPort(id, network string, requests []ir.Value) error {
	var fixed []ir.Value
	for _, request := range requests {
		l, err := w.allocate(network, request)
		if err != nil {
			return err
		}
		w.taken = append(w.taken, l)
		fixed = append(fixed, object("subnet_id", l.subnet, "ip_address", l.address))
	}
	w.ports = append(w.ports, w.cloud.describePort(id, network, fixed))
	return nil
}

func (w *wiring) allocate(network string, request ir.Value) (lease, error) {
	candidates := w.cloud.segments[network]
	if name := request.Get("subnet").Text(); name != "" {
		candidates = []*segment{w.cloud.subnet(name, network)}
	}
	if wanted := request.Get("ip_address"); wanted.Text() != "" {
		return w.claim(candidates, wanted)
	}
	if version := request.Get("version"); !version.IsNull() {
		candidates = ofVersion(candidates, version.Int())
	}
	for _, s := range candidates {
		if w.cloud.full[s] {
			continue
		}
		free := func(address string) bool {
			_, held := w.cloud.holders[lease{s.id, address}]
			return !held && !slices.Contains(w.taken, lease{s.id, address})
		}
		if address := s.pick(string(w.owner.Address)+strconv.Itoa(len(w.taken)), free); address != "" {
			return lease{s.id, address}, nil
		}
		w.cloud.full[s] = len(w.taken) == 0 // those may yet be given back
	}
	return lease{}, errors.New("the network has no free address left")
}

// claim takes the address that the template chose.
func (w *wiring) claim(candidates []*segment, wanted ir.Value) (lease, error) {
	address, err := netip.ParseAddr(wanted.Text())
	if err != nil {
		return lease{}, fmt.Errorf("%s is not an address", wanted)
	}
	i := len(candidates) - len(segmentsFrom(candidates, address.Next())) - 1
	if i < 0 || !candidates[i].prefix.Contains(address) { // only foreign ones overlap
		i = slices.IndexFunc(candidates, func(s *segment) bool { return s.prefix.Contains(address) })
	}
	if i < 0 {
		i = slices.IndexFunc(candidates, func(s *segment) bool { return s.foreign })
	}
	if i < 0 {
		return lease{}, fmt.Errorf("%s is outside the subnets that the port may use", wanted)
	}
	l := lease{candidates[i].id, address.String()}
	// That it was given out by chance is no fault of the template.
	if other := w.cloud.holders[l]; other.asked {
		return l, fmt.Errorf("%s is already in use by %q", wanted, other.address)
	}
	w.asked = append(w.asked, ir.String(l.address))
	return l, nil
}

// floatingIP is OS::Neutron::FloatingIP and OS::Nova::FloatingIP.
type floatingIP struct{ dummy }

func (f floatingIP) Create(_ context.Context, r *provider.Resource) error {
	r.ID = idFor(r)
	return f.cloud.change(r, func() (ir.Value, error) {
		w := wiring{cloud: f.cloud, owner: r}
		network := f.cloud.network(or(r.Properties.Get("floating_network"), or(r.Properties.Get("pool"), ir.String("public"))).Text())
		err := w.addPort(r.ID, network, []ir.Value{object("subnet", r.Properties.Get("floating_subnet"), "ip_address", r.Properties.Get("floating_ip_address"))})
		return w.data().With(floatingKey, r.Properties.Get("port_id")), provider.At(err, "floating_ip_address")
	})
}

func (f floatingIP) Update(_ context.Context, r *provider.Resource, _ provider.Change) error {
	return f.cloud.change(r, func() (ir.Value, error) { return r.Data.With(floatingKey, r.Properties.Get("port_id")), nil })
}

func (f floatingIP) Delete(_ context.Context, r *provider.Resource) error { return f.cloud.release(r) }

func (f floatingIP) Fetch(_ context.Context, r *provider.Resource, name string) (ir.Value, error) {
	defer f.cloud.lock().unlock()
	address, port := or(addressOf(r), dummyAddress(r, "")), r.Properties.Get("port_id")
	var fixed, router ir.Value
	if port.Text() != "" {
		fixed = or(r.Properties.Get("fixed_ip_address"), first(f.cloud.port(port.Text()).Get("fixed_ips")).Get("ip_address"))
		router = ir.String(madeUpID("router"))
	}
	return f.answer(r, name, object("floating_ip_address", address, "ip", address, "port_id", port, "fixed_ip_address", fixed, "router_id", router,
		"floating_network_id", first(r.Data.Get(portsKey)).Get("network_id"))), nil
}
