package sim

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A cloud is an index of the stack's networks and addresses. It is built from
// the state when a run first needs it. A name or an id that is not the stack's is
// taken for something that the cloud already had.
type cloud struct {
	stack     provider.Stack
	providers contract.Set

	once         sync.Once
	mu           sync.Mutex
	ids          map[string]string     // of networks and subnets, by name
	names        map[string]string     // of networks, by id
	foreignNames map[string]string     // what earlier runs called the networks that the stack did not make
	subnets      map[string]*segment   // by id
	segments     map[string][]*segment // by network
	holders      map[lease]holder
	full         map[*segment]bool     // those that were found to have no free address
	floating     map[string][]ir.Value // floating addresses, by port
	devices      map[string]string     // servers, by port
	ports        map[string]ir.Value   // those that resources own, by id
}

// A lease is an address on a subnet.
type lease struct{ subnet, address string }

type holder struct {
	mark    string
	address ir.Address
	asked   bool // for this very address
}

// lock returns the cloud, locked and with its index built.
func (c *cloud) lock() *cloud {
	c.once.Do(func() {
		c.ids, c.names, c.subnets, c.segments = map[string]string{}, map[string]string{}, map[string]*segment{}, map[string][]*segment{}
		c.holders, c.floating, c.devices = map[lease]holder{}, map[string][]ir.Value{}, map[string]string{}
		c.foreignNames, c.ports, c.full = map[string]string{}, map[string]ir.Value{}, map[*segment]bool{}
		for _, r := range c.stack.All() {
			c.add(r)
		}
	})
	c.mu.Lock()
	return c
}

func (c *cloud) unlock() { c.mu.Unlock() }

// The keys of a resource's Data.
const (
	networkKey  = "network"  // true for a network
	subnetKey   = "subnet"   // a subnet, as Neutron shows it
	portsKey    = "ports"    // the ports that it owns, as Neutron shows them
	askedKey    = "asked"    // the addresses among them that the template chose
	attachedKey = "attached" // a server's ports, its own or not
	floatingKey = "floating" // the port that a floating address leads to
)

// add enters a resource in the index.
func (c *cloud) add(r *provider.Resource) {
	if r.Data.Get(networkKey).Bool() {
		c.ids[r.NameOr("name")], c.names[r.ID] = r.ID, r.NameOr("name")
	}
	if shown := r.Data.Get(subnetKey); !shown.IsNull() {
		c.ids["subnet "+r.NameOr("name")] = r.ID
		c.addSegment(newSegment(shown))
	}
	for _, port := range r.Data.Get(portsKey).Items() {
		c.ports[port.Get("id").Text()] = port
		if name := port.Get("network_name").Text(); name != "" {
			c.foreignNames[port.Get("network_id").Text()] = name
		}
	}
	eachLease(r, func(l lease) {
		asked := slices.ContainsFunc(r.Data.Get(askedKey).Items(), func(v ir.Value) bool { return v.Text() == l.address })
		c.holders[l] = holder{r.Mark, r.Address, asked}
	})
	for _, port := range r.Data.Get(attachedKey).Items() {
		c.devices[port.Text()] = r.ID
	}
	if port := r.Data.Get(floatingKey).Text(); port != "" {
		c.floating[port] = append(c.floating[port], addressOf(r))
	}
}

func (c *cloud) addSegment(s *segment) {
	i, _ := slices.BinarySearchFunc(c.segments[s.network], s, compareSegments)
	c.subnets[s.id], c.segments[s.network] = s, slices.Insert(c.segments[s.network], i, s)
}

func compareSegments(a, b *segment) int {
	return cmp.Or(a.prefix.Addr().Compare(b.prefix.Addr()), cmp.Compare(a.id, b.id))
}

// segmentsFrom returns the segments that start at an address or above it. Those of IPv6 are above all of IPv4.
func segmentsFrom(sorted []*segment, address netip.Addr) []*segment {
	i, _ := slices.BinarySearchFunc(sorted, address, func(s *segment, address netip.Addr) int { return s.prefix.Addr().Compare(address) })
	return sorted[i:]
}

// remove undoes add.
func (c *cloud) remove(r *provider.Resource) {
	if s := c.subnets[r.ID]; s != nil {
		delete(c.subnets, r.ID)
		if i, found := slices.BinarySearchFunc(c.segments[s.network], s, compareSegments); found {
			c.segments[s.network] = slices.Delete(c.segments[s.network], i, i+1)
		}
	}
	eachLease(r, func(l lease) {
		if c.holders[l].mark == r.Mark {
			delete(c.holders, l)
			delete(c.full, c.subnets[l.subnet])
		}
	})
	for _, port := range r.Data.Get(attachedKey).Items() {
		if c.devices[port.Text()] == r.ID {
			delete(c.devices, port.Text())
		}
	}
	if port := r.Data.Get(floatingKey).Text(); port != "" {
		c.floating[port] = slices.DeleteFunc(c.floating[port], func(v ir.Value) bool { return ir.Equal(v, addressOf(r)) })
	}
}

// change takes a resource out of the index, gives it the Data that compute
// returns, and enters it again.
func (c *cloud) change(r *provider.Resource, compute func() (ir.Value, error)) error {
	defer c.lock().unlock()
	c.remove(r)
	data, err := compute()
	if err == nil {
		r.Data = data
	}
	c.add(r)
	return err
}

// release frees all that a resource holds.
func (c *cloud) release(r *provider.Resource) error {
	return c.change(r, func() (ir.Value, error) { return ir.Null(), nil })
}

func eachLease(r *provider.Resource, visit func(lease)) {
	for _, port := range r.Data.Get(portsKey).Items() {
		for _, fixed := range port.Get("fixed_ips").Items() {
			visit(lease{fixed.Get("subnet_id").Text(), fixed.Get("ip_address").Text()})
		}
	}
}

// addressOf returns the first address that a resource holds, or null.
func addressOf(r *provider.Resource) ir.Value {
	return first(first(r.Data.Get(portsKey)).Get("fixed_ips")).Get("ip_address")
}

func first(list ir.Value) ir.Value {
	if items := list.Items(); len(items) > 0 {
		return items[0]
	}
	return ir.Null()
}

// idOf returns the id of what a template names.
func (c *cloud) idOf(nameOrID string) string {
	if _, ours := c.stack.Find(nameOrID); ours {
		return nameOrID
	}
	return madeUpID(nameOrID)
}

// network returns a network's id. One that the stack did not make gets a subnet.
func (c *cloud) network(nameOrID string) string {
	id := cmp.Or(c.ids[nameOrID], c.idOf(nameOrID))
	if c.names[id] == "" {
		c.names[id] = cmp.Or(c.foreignNames[id], nameOrID)
		c.addForeignSegment(madeUpID(id+" subnet"), id)
	}
	return id
}

// unnamedNetwork returns the id of the network that a server or a port is on if the template does not say.
func (c *cloud) unnamedNetwork() string {
	if own := c.ids[defaultNetwork]; own != "" {
		return own
	}
	id := c.network(unnamedID)
	c.names[id] = defaultNetwork
	return id
}

// subnet returns a subnet. One that is not the stack's is put on the network.
func (c *cloud) subnet(nameOrID, network string) *segment {
	id := cmp.Or(c.ids["subnet "+nameOrID], c.idOf(nameOrID))
	if c.subnets[id] == nil {
		c.addForeignSegment(id, cmp.Or(network, madeUpID(id+" network")))
	}
	return c.subnets[id]
}

// foreignRange holds every subnet that addForeignSegment makes up.
var foreignRange = netip.MustParsePrefix("10.128.0.0/9")

func (c *cloud) addForeignSegment(id, network string) {
	prefix := netip.MustParsePrefix(fmt.Sprintf("10.%d.0.0/14", 128+hash(id)%32*4))
	shown := describeSubnet(id, network, prefix, ir.Map())
	s := newSegment(shown)
	s.foreign = true
	c.addSegment(s)
}
