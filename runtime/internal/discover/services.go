package discover

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

func availability(present bool) catalog.Availability {
	if present {
		return catalog.Present
	}
	return catalog.Absent
}

// listedServices reads the catalog that came with the login.
func listedServices(c *cloud.Cloud) map[string]catalog.Availability {
	found := map[string]catalog.Availability{}
	for _, s := range schemas.Services {
		found[s.Name] = availability(slices.ContainsFunc(s.Types, func(name string) bool { return c.Has(cloud.Kind(name)) }))
	}
	return found
}

// services adds those that guests talk to.
func services(ctx context.Context, c *cloud.Cloud) map[string]catalog.Availability {
	found := listedServices(c)
	found["heat-api"], found["heat-api-cfn"] = availability(c.Has(cloud.Orchestration)), availability(c.Has(cloud.CFN))
	// Only service users may call ec2tokens, and Heat may know a CFN address that the catalog lacks.
	found["ec2tokens"], found["temp-url"] = catalog.Unknown, catalog.Absent
	if c.Has(cloud.Orchestration) && !c.Has(cloud.CFN) {
		found["heat-api-cfn"] = catalog.Unknown
	}
	if c.Has(cloud.ObjectStore) {
		info, err := c.StoreInfo(ctx)
		_, listed := info.Lookup("tempurl")
		if found["temp-url"] = availability(listed); err != nil || info.Len() == 0 { // operators may turn the page off
			found["temp-url"] = catalog.Unknown
		}
	}
	return found
}

// extensions returns the aliases of Neutron's, in order, or nil if it shows none.
func extensions(ctx context.Context, c *cloud.Cloud) ([]string, error) {
	if !c.Has(cloud.Network) {
		return nil, nil
	}
	list, err := c.Service(cloud.Network).List(ctx, "/extensions", "extensions")
	aliases := collect.Map(list, func(v ir.Value) string { return v.Get("alias").Text() })
	return slices.Compact(slices.Sorted(slices.Values(aliases))), unlessRefused(err)
}

// typeNames returns those that Heat lists, or nil if it does not tell.
func typeNames(ctx context.Context, c *cloud.Cloud) ([]string, error) {
	if !c.Has(cloud.Orchestration) {
		return nil, nil
	}
	names, err := c.Service(cloud.Orchestration).List(ctx, "/resource_types", "resource_types")
	return slices.Sorted(slices.Values(collect.Map(names, ir.Value.Text))), unlessRefused(err)
}

// refusedTypes returns those of the wanted types that Heat does not run. Its list also
// leaves out the hidden ones, which work, so it is asked why it lacks each.
func refusedTypes(ctx context.Context, c *cloud.Cloud, listed, wanted []string) ([]string, error) {
	unlisted := collect.Where(wanted, func(name string) bool { return listed != nil && !slices.Contains(listed, name) })
	err := parallel.Each(atOnce, unlisted, func(i int, name string) error {
		_, err := c.Service(cloud.Orchestration).Get(ctx, cloud.Path("resource_types", name))
		var reply *cloud.Error
		if cloud.HasStatus(err, http.StatusForbidden, http.StatusNotFound) || errors.As(err, &reply) && strings.Contains(reply.Message, "is not available") {
			return nil
		}
		unlisted[i] = ""
		return cloud.Ignore(err, http.StatusBadRequest)
	})
	return collect.Where(unlisted, func(name string) bool { return name != "" }), err
}

// servedTypes returns the stock types whose service and extensions the cloud has.
func servedTypes(t *catalog.Target) []string {
	stock := schemas.For(nil)
	return collect.Where(stock.Names(), func(name string) bool {
		lacks := func(alias string) bool { return t.HasExtension(alias) == ir.No }
		return schemas.Base(name) == name && t.Has(stock.Type(name).Service.Name) != ir.No && !slices.ContainsFunc(stock.Type(name).Extensions, lacks)
	})
}

// serving fills in what the target says of the types that a stack uses. Where Heat runs
// them its own word counts, since it may reach services that the user's catalog lacks.
func serving(ctx context.Context, c *cloud.Cloud, t *catalog.Target, n needs) error {
	if n.onHeat && len(n.types) > 0 {
		listed, err := typeNames(ctx, c)
		if err == nil {
			t.MissingTypes, err = refusedTypes(ctx, c, listed, n.types)
		}
		if err != nil || listed != nil && t.MissingTypes == nil {
			return err
		}
	}
	var err error
	if t.Services = listedServices(c); n.extensions {
		t.NeutronExtensions, err = extensions(ctx, c)
	}
	return err
}
