package neutron

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// List gives, in one listing, the objects whose field has one of the values. For more values than a
// URL can hold it gives all of the project's: without that filter an administrator would get everyone's.
func List(ctx context.Context, c *cloud.Cloud, path, key, field string, values []string) ([]ir.Value, error) {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	filter := []string{"project_id", c.ProjectID}
	if len(values) == 0 {
		return nil, nil
	} else if len(values) <= observe.Few {
		filter = nil
		for _, value := range values {
			filter = append(filter, field, value)
		}
	}
	return c.Service(cloud.Network).List(ctx, path, key, filter...)
}

// ends returns the ids of the resources' objects.
func ends(resources []*provider.Resource) (ids []string) {
	for _, r := range resources {
		if r.ID != "" {
			ids = append(ids, observe.End(r.ID))
		}
	}
	return ids
}

// each calls see for the resources whose objects one listing has.
func (o object) each(ctx context.Context, resources []*provider.Resource, see observe.See) error {
	var shared []ir.Value
	if o.shared != nil {
		shared, _ = o.shared(ctx, o.cloud, o.stack) // the type's own listing reports a failure that lasts
	}
	known := collect.Set(fields.IDs(shared))
	found, err := List(ctx, o.cloud, o.path(), o.plural(), "id", slices.DeleteFunc(ends(resources), func(id string) bool { return known[id] }))
	return cmp.Or(err, observe.Listed(ctx, resources, slices.Concat(shared, found), see))
}

func (o object) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, o, r, o.see)
}

func (o object) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return o.each(ctx, resources, o.see)
}

func (o object) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	actual, err := observe.Properties(ctx, o.cloud, r, o.request, current)
	if err == nil && o.amend != nil {
		actual, err = o.amend(ctx, r, current, actual)
	}
	if err == nil {
		o.describe(r, current)
		observe.Object(r, current, actual)
	}
	return err
}

func (g groupRule) Observe(ctx context.Context, r *provider.Resource) error {
	if r.Data.Get(withdrawn).Bool() {
		return observe.Unchanged(r, nil)
	}
	return g.object.Observe(ctx, r)
}

// readRule takes a rule that Neutron would call a duplicate for the same. One that hotc
// has made is as it was made, since a rule cannot be edited.
func (o object) readRule(ctx context.Context, r *provider.Resource, current, actual ir.Value) (ir.Value, error) {
	if mark.On(current, r.Mark) {
		return r.Properties, nil
	}
	wanted, err := lookup.Build(ctx, o.cloud, r, o.request.Create)
	if err == nil && ruleText(wanted.Value()) == ruleText(current) {
		actual = fields.Only(actual, "security_group", "description").Onto(r.Properties)
	}
	return actual, lookup.UnlessAnswered(err)
}

// readRules gives the rules of the template that a group has, and then its others.
func (g securityGroup) readRules(ctx context.Context, r *provider.Resource, group, actual ir.Value) (ir.Value, error) {
	if _, shown := group.Lookup("security_group_rules"); !shown || !slices.Contains(r.Given, "rules") {
		return actual, nil
	}
	wanted, err := g.wantedRules(ctx, r)
	if err != nil {
		return actual, lookup.UnlessAnswered(err)
	}
	group, _ = g.withInherited(r, group, wanted)
	extra, missing := compare(group, wanted)
	given, lacking := r.Properties.Get("rules"), map[string]ir.Value{}
	for _, rule := range untolerated(r, missing) {
		lacking[ruleText(rule)] = rule
	}
	var rules []ir.Value
	implied := maps.Clone(lacking)
	for i, rule := range wanted {
		if delete(implied, ruleText(rule)); lacking[ruleText(rule)].IsNull() {
			rules = append(rules, given.Items()[i])
		}
	}
	extra = untolerated(r, extra)
	slices.SortFunc(extra, func(a, b ir.Value) int { return cmp.Compare(ruleText(a), ruleText(b)) })
	for _, rule := range extra {
		rules = append(rules, types.RuleAsWritten(rule).SecretIf(given.IsSecret()))
	}
	for _, text := range slices.Sorted(maps.Keys(implied)) { // a template has no words for a group without them
		rules = append(rules, ir.String("(the default rule that lets "+implied[text].Get("ethertype").Text()+" out is gone)"))
	}
	return actual.With("rules", ir.List(rules...).Like(given)), nil
}

// An identifier gives the id of the link that a resource's properties ask for.
type identifier interface {
	idOf(ctx context.Context, r *provider.Resource) (string, error)
}

// A joint is a link that shows in the object that is its first end.
type joint interface {
	identifier
	see(ctx context.Context, r *provider.Resource, end ir.Value) error
}

// adopt gives a link that hotc did not make its id.
func adopt(ctx context.Context, j identifier, r *provider.Resource) error {
	if r.Created {
		return nil
	}
	id, err := j.idOf(ctx, r)
	if cloud.HasStatus(err, http.StatusNotFound) { // one of its ends is
		return provider.ErrGone
	} else if err != nil {
		return err
	}
	return observe.Link(r, id)
}

func observeLink(ctx context.Context, j joint, in object, r *provider.Resource) error {
	if err := adopt(ctx, j, r); err != nil || r.ID == "" {
		return cmp.Or(err, provider.ErrGone)
	}
	end, err := in.Show(ctx, observe.End(r.ID))
	if err != nil || end.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	return j.see(ctx, r, end)
}

// adoptAll returns the links that it could give an id. A read of each says what is wrong with the others.
func adoptAll(ctx context.Context, j identifier, resources []*provider.Resource) []*provider.Resource {
	return slices.DeleteFunc(slices.Clone(resources), func(r *provider.Resource) bool { return adopt(ctx, j, r) != nil })
}

func observeLinks(ctx context.Context, j joint, in object, resources []*provider.Resource) error {
	return in.each(ctx, adoptAll(ctx, j, resources), j.see)
}

func (a association) Observe(ctx context.Context, r *provider.Resource) error {
	return observeLink(ctx, a, newFloatingIP(a.cloud), r)
}

func (a association) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observeLinks(ctx, a, newFloatingIP(a.cloud), resources)
}

func (a association) idOf(ctx context.Context, r *provider.Resource) (string, error) {
	port, _, err := a.target(ctx, a.cloud, r.Properties)
	r.Reference = ir.String(r.Name)
	return r.Properties.Get(a.property).Text() + ":" + port.Text(), err
}

func (a association) see(ctx context.Context, r *provider.Resource, floatingIP ir.Value) error {
	if r.ID != fields.ID(floatingIP)+":"+floatingIP.Get("port_id").Text() {
		return provider.ErrGone
	}
	return observe.Request(ctx, a.cloud, r, types.AssociationRequest, fields.Pick(floatingIP, "fixed_ip_address", "project_id").Value())
}

func (g routerGateway) Observe(ctx context.Context, r *provider.Resource) error {
	return observeLink(ctx, g, newRouter(g.cloud), r)
}

func (g routerGateway) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observeLinks(ctx, g, newRouter(g.cloud), resources)
}

func (routerGateway) see(_ context.Context, r *provider.Resource, router ir.Value) error {
	return observe.Unchanged(r, goneUnless(r.ID == fields.ID(router)+":"+router.Get("external_gateway_info", "network_id").Text(), nil))
}

func (x routes) Observe(ctx context.Context, r *provider.Resource) error {
	return observeLink(ctx, x, newRouter(x.cloud), r)
}

func (x routes) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observeLinks(ctx, x, newRouter(x.cloud), resources)
}

// see leaves out the routes of others, which share the router.
func (x routes) see(_ context.Context, r *provider.Resource, router ir.Value) error {
	current, wanted := router.Get("routes").Items(), x.of(r.Properties)
	if err := observe.Unchanged(r, goneUnless(x.remains(r, current), nil)); err != nil {
		return err
	}
	if lost := without(wanted, current); len(lost) > 0 {
		r.Observed.Properties = r.Properties.With("routes", ir.List(without(wanted, lost)...).Like(r.Properties.Get("routes")))
	}
	return nil
}

func (i routerInterface) Observe(ctx context.Context, r *provider.Resource) error {
	if err := adopt(ctx, i, r); err != nil {
		return err
	}
	return observe.Unchanged(r, i.Read(ctx, r))
}

func (i routerInterface) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	resources = adoptAll(ctx, i, resources)
	ports, err := DevicePorts(ctx, i.cloud, i.stack)
	byRouter := fields.By("device_id", ports)
	for _, r := range resources {
		if own := byRouter[observe.End(r.ID)]; slices.ContainsFunc(own, serves(r.ID)) {
			r.Observed = &provider.Observation{Properties: r.Properties}
		}
	}
	return err
}
