package nova

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/parallel"
	neutrontypes "github.com/hotc-project/hotc/internal/types/neutron"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/provider"
)

func (g guest) Observe(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, g, r)
	if err != nil {
		return err
	}
	sides, err := g.neutronSides(ctx, []*provider.Resource{r}, func() ([]ir.Value, error) { return g.ports(ctx, r.ID) })
	if err != nil {
		return err
	}
	return g.see(ctx, r, current, sides)
}

func (g guest) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	var sides neutronSides
	return observe.Several(ctx, resources, func() (found []ir.Value, _ error) {
		err := parallel.All(
			func() (err error) { found, err = g.list(ctx, resources); return err },
			func() (err error) {
				sides, err = g.neutronSides(ctx, resources, func() ([]ir.Value, error) { return neutron.DevicePorts(ctx, g.cloud, g.stack) })
				return err
			})
		return found, err
	}, func(ctx context.Context, r *provider.Resource, current ir.Value) error {
		return g.see(ctx, r, current, sides)
	})
}

// list asks for a few servers by their marks, since all of a large project's take Nova long.
// It asks for all if that misses several, as it does those that hotc did not make.
func (s server) list(ctx context.Context, resources []*provider.Resource) (found []ir.Value, err error) {
	version, err := s.api.Version(ctx)
	if err == nil && version >= tagsAtCreate && len(resources) <= observe.Few && resources[0].Created {
		marks := make([]string, len(resources))
		for i, r := range resources {
			marks[i] = r.Mark
		}
		found, err = s.api.List(ctx, "/servers/detail", "servers", "tags-any", strings.Join(marks, ","))
	}
	if err == nil && len(found) < len(resources)-1 {
		return s.api.List(ctx, "/servers/detail", "servers")
	}
	return found, err
}

// neutronSides is what Neutron has for some servers.
type neutronSides struct {
	ports    map[string][]ir.Value // by server
	floating map[string][]ir.Value // by their own id
}

func (s server) neutronSides(ctx context.Context, resources []*provider.Resource, listPorts func() ([]ir.Value, error)) (neutronSides, error) {
	wired := collect.Where(resources, func(r *provider.Resource) bool {
		return slices.Contains(r.Given, "networks") || slices.Contains(r.Given, "security_groups")
	})
	if len(wired) == 0 {
		return neutronSides{}, nil
	}
	var addresses []string
	for _, r := range wired {
		for _, entry := range r.Properties.Get("networks").Items() {
			if id := entry.Get("floating_ip").Text(); id != "" {
				addresses = append(addresses, id)
			}
		}
	}
	ports, portsErr := listPorts()
	floating, err := neutron.List(ctx, s.cloud, "/floatingips", "floatingips", "id", addresses)
	return neutronSides{fields.By("device_id", ports), fields.By("id", floating)}, cloud.Ignore(cmp.Or(portsErr, err), http.StatusForbidden)
}

func (g guest) see(ctx context.Context, r *provider.Resource, current ir.Value, sides neutronSides) error {
	r.Metadata = swift.Metadata(g.cloud, r)
	if err := takeIn(r, current); err != nil {
		return err
	}
	if !r.Created {
		if err := lookup.UnlessAnswered(g.inheritPorts(ctx, r)); err != nil {
			return err
		}
	}
	shown := current
	if own, err := g.hasOwnImage(ctx, r, current); err != nil {
		return err
	} else if own {
		shown = current.Without("image")
	}
	actual, err := observe.Properties(ctx, g.cloud, r, types.ServerRequest, shown)
	if flavor := r.Properties.Get("flavor"); err == nil && !ir.Equal(actual.Get("flavor"), flavor) {
		// The listing has only the flavor's name, which may have passed to another since.
		var has bool
		if _, has, err = g.hasFlavor(ctx, r); has {
			actual = actual.With("flavor", flavor)
		}
	}
	if ports := sides.ports[r.ID]; err == nil && status(current) != "UNKNOWN" && !hidesPorts(ports, current) {
		actual, err = g.readWiring(ctx, r, actual, ports, sides.floating)
	}
	if err == nil {
		observe.Object(r, current, actual)
	}
	return err
}

// bootImage is the key of a server's Data for the id of the image that hotc last gave it.
const bootImage = "image"

// hasOwnImage reports whether a server has the image that the template's name stood for
// at the time. With no record of that, it has if the name's image is younger than the server.
func (s server) hasOwnImage(ctx context.Context, r *provider.Resource, current ir.Value) (bool, error) {
	name, has := r.Properties.Get("image").Text(), current.Get("image", "id")
	if given, noted := r.Data.Lookup(bootImage); noted || has.IsNull() {
		return ir.Equal(given, has), nil
	}
	id, err := lookup.Find(ctx, s.cloud, lookup.Image, name)
	if err != nil || id == "" || id == name || id == has.Text() {
		return false, err
	}
	image, err := s.cloud.RememberForRun("image "+id, func() (ir.Value, error) {
		return s.cloud.Service(cloud.Image).Show(ctx, cloud.Path("images", id), "")
	})
	return image.Get("created_at").Text() > current.Get("created").Text(), err
}

// hidesPorts reports whether Neutron shows none of the ports that Nova knows of. Its policy
// hides ports by leaving them out, so that alone is no proof that they are detached.
func hidesPorts(ports []ir.Value, server ir.Value) bool {
	return len(ports) == 0 && server.Get("addresses").Len() > 0
}

// readWiring leaves out of networks the entries that no port fits, and the floating IPs that lead
// elsewhere. Ports that no entry explains are someone else's, as they are in an update.
func (s server) readWiring(ctx context.Context, r *provider.Resource, actual ir.Value, ports []ir.Value, floating map[string][]ir.Value) (ir.Value, error) {
	nics, err := s.nics(ctx, r.Properties)
	if err != nil {
		return actual, lookup.UnlessAnswered(err)
	}
	given, portOf := r.Properties.Get("networks"), map[int]string{}
	for port, n := range pair(nics, ports, anyPort) {
		portOf[n.index] = port
	}
	var entries []ir.Value
	for _, n := range nics {
		entry, address := given.Items()[n.index], fields.First(floating[n.floatingIP])
		if port, attached := portOf[n.index]; attached && !address.IsNull() && address.Get("port_id").Text() != port {
			entries = append(entries, entry.Without("floating_ip"))
		} else if attached {
			entries = append(entries, entry)
		}
	}
	if len(nics) > 0 && slices.Contains(r.Given, "networks") {
		actual = actual.With("networks", ir.List(entries...).Like(given))
	}
	groups := r.Properties.Get("security_groups")
	asked := &provider.Resource{Properties: fields.Wrap("security_groups", groups), Given: r.Given}
	for _, port := range guarded(r, nics, ports) {
		if has, err := observe.Properties(ctx, s.cloud, asked, neutrontypes.PortRequest, port); err != nil || !ir.Equal(has, asked.Properties) {
			return actual.With("security_groups", has.Get("security_groups")), err
		}
	}
	return actual, nil
}

// guarded returns the ports that the server's security_groups are for: those that were made for it.
func guarded(r *provider.Resource, nics []nic, ports []ir.Value) []ir.Value {
	paired := pair(nics, ports, anyPort)
	return fields.Where(ports, func(port ir.Value) bool {
		n, explained := paired[fields.ID(port)]
		return r.Properties.Get("security_groups").Len() > 0 && !ir.Equal(port.Get("port_security_enabled"), ir.Bool(false)) &&
			(explained && n.port == "" && n.extra.Get("value_specs", "security_groups").IsNull() || len(nics) == 0 && len(ports) == 1)
	})
}

func (k keyPair) Observe(ctx context.Context, r *provider.Resource) error {
	if !r.Data.Get(freed).IsNull() {
		return observe.Unchanged(r, nil)
	}
	current, err := k.call(ctx, http.MethodGet, r, r.ID)
	if err != nil || current.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	return k.see(ctx, r, current)
}

// ObserveAll lists the login's own key pairs.
func (k keyPair) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	resources = slices.DeleteFunc(slices.Clone(resources), func(r *provider.Resource) bool {
		return r.Properties.Get("user").Truthy() || !r.Data.Get(freed).IsNull()
	})
	return observe.Several(ctx, resources, func() ([]ir.Value, error) {
		found, err := k.api.List(ctx, "/os-keypairs", "keypairs")
		for i, wrapped := range found {
			found[i] = wrapped.Get("keypair").With("id", wrapped.Get("keypair", "name"))
		}
		return found, err
	}, k.see)
}

func (k keyPair) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	k.describe(r, current)
	return observe.Request(ctx, k.cloud, r, types.KeyPairRequest, current)
}

func (g serverGroup) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, g, r, g.see)
}

func (g serverGroup) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return g.api.List(ctx, "/os-server-groups", "server_groups") }, g.see)
}

func (g serverGroup) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	return observe.Request(ctx, g.cloud, r, types.GroupRequest, current)
}
