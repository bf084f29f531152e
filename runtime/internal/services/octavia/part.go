package octavia

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A part provides the type of one kind, that of load balancers too.
type part struct {
	*service
	*kind

	order   *order            // for policies
	explain func(error) error // if set, adds to a refusal
}

// ownerKey is the key of Data for the id of a part's owner, whose name may change.
const ownerKey = "owner"

// A collection is where one resource's object is, or is to be.
type collection struct {
	part
	resource *provider.Resource
	root     string
}

func (c collection) at(id string) string { return c.root + cloud.Path(id) }

func (c collection) Show(ctx context.Context, id string) (ir.Value, error) {
	return c.show(ctx, c.kind, c.at(id))
}

func (c collection) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	found, err := c.api().List(ctx, c.root, c.plural, "tags", r.Mark)
	return fields.Where(found, mark.Carrier(r.Mark)), cloud.Ignore(err, http.StatusNotFound) // its owner is gone
}

// inTurnOf calls work in a turn on the load balancer of an object that exists.
func (c collection) inTurnOf(ctx context.Context, object ir.Value, work func(turn) error) (err error) {
	balancer := fields.ID(object)
	if c.kind != balancers {
		balancer, err = c.balancerOf(ctx, c.owners[0].kind, c.ownerID(object))
	}
	if err != nil {
		return err
	}
	return c.inTurn(ctx, c.resource, balancer, work)
}

func (c collection) ownerID(object ir.Value) string {
	return cmp.Or(c.ownerIn(object), c.resource.Data.Get(ownerKey).Text())
}

// Remove leaves a part of a load balancer in ERROR to go with that, which is all that Octavia allows.
// Otherwise nothing cascades, so a load balancer stays while it has the parts of others.
func (c collection) Remove(ctx context.Context, id string) error {
	object, err := c.Show(ctx, id)
	if err != nil || object.IsNull() {
		return err
	}
	err = c.inTurnOf(ctx, object, func(t turn) error {
		err := t.remove(ctx, c.kind, c.at(id), object)
		if errors.Is(err, errBroken) && c.kind != balancers && contract.Deletes(ctx, c.stack, t.balancer) {
			return nil
		}
		return cloud.Ignore(err, http.StatusNotFound)
	})
	if _, ownerIsGone := errors.AsType[absence](err); ownerIsGone {
		return nil
	}
	return err
}

// collectionOf gives [provider.ErrGone] if the owner of a nested part is not found.
func (p part) collectionOf(ctx context.Context, r *provider.Resource) (collection, error) {
	if !p.nested {
		return collection{p, r, p.path()}, nil
	}
	id, err := r.Data.Get(ownerKey).Text(), error(nil)
	if id == "" {
		_, id, err = p.ownerOf(ctx, r.Properties)
	}
	if err = lookup.UnlessAnswered(err); err == nil && id == "" && r.ID != "" {
		id, err = p.searchOwner(ctx, r.ID)
	}
	if err != nil || id == "" {
		return collection{}, cmp.Or(err, provider.ErrGone)
	}
	r.Data = r.Data.With(ownerKey, ir.String(id))
	return collection{p, r, p.owners[0].path(id, p.plural)}, nil
}

// searchOwner serves where the properties do not tell, as with an external_id.
func (p part) searchOwner(ctx context.Context, id string) (string, error) {
	all, err := p.api().List(ctx, p.owners[0].path(), p.owners[0].plural)
	return fields.ID(fields.First(fields.Where(all, func(owner ir.Value) bool {
		return slices.Contains(fields.IDs(owner.Get(p.plural).Items()), id)
	}))), err
}

// current returns the resource's object, or [provider.ErrGone].
func (p part) current(ctx context.Context, r *provider.Resource) (collection, ir.Value, error) {
	c, err := p.collectionOf(ctx, r)
	if err != nil {
		return c, ir.Null(), err
	}
	object, err := mark.Current(ctx, c, r)
	return c, object, err
}

func tagsOf(r *provider.Resource) ir.Value {
	return ir.List(append(slices.Clone(r.Properties.Get("tags").Items()), ir.String(r.Mark))...)
}

// body returns the fields of a create.
func (p part) body(ctx context.Context, r *provider.Resource) (fields.Map, error) {
	m, err := lookup.Build(ctx, p.cloud, r, p.request.Create)
	m["tags"] = tagsOf(r)
	return m, err
}

func (p part) Create(ctx context.Context, r *provider.Resource) error {
	m, err := p.body(ctx, r)
	if err != nil {
		return err
	}
	above, id, err := p.ownerOf(ctx, r.Properties)
	balancer := r.Mark // a new load balancer has no other name yet
	if err == nil && above != nil {
		balancer, err = p.balancerOf(ctx, above, id)
	}
	if err != nil {
		return err
	}
	c, err := p.collectionOf(ctx, r)
	if err != nil {
		return err
	}
	return p.inTurn(ctx, r, balancer, func(t turn) error {
		if err := p.order.place(ctx, r, id, m); err != nil {
			return err
		}
		made, err := mark.Create(ctx, c, r, func() (ir.Value, error) {
			reply, err := t.send(ctx, http.MethodPost, c.root, p.request.Body(m))
			return reply.Body.Get(p.request.Key), err
		})
		if err != nil {
			return p.refusal(err)
		}
		if p.kind == balancers { // which takes minutes. The mark finds a part
			if t.balancer, err = r.ID, r.Save(ctx); err == nil && isPending(made) && hasAmphorae(made) {
				err = cloud.Sleep(ctx, leastBoot)
			}
		}
		if err != nil {
			return err
		}
		return c.conclude(ctx, t)
	})
}

// leastBoot is a time in which no amphora comes up. Polls would only take from the services that are at work on it.
const leastBoot = 2 * time.Second

// refusal adds advice to one that is for a duplicate.
func (p part) refusal(err error) error {
	if p.explain != nil {
		err = p.explain(err)
	}
	if _, explained := errors.AsType[*provider.Error](err); !explained && cloud.HasStatus(err, http.StatusConflict) && p.kind != balancers {
		return &provider.Error{Err: err, Help: "if the one that exists is meant, import it; else delete it, or give this one a place of its own"}
	}
	return err
}

// conclude waits for the end of a create or an update.
func (c collection) conclude(ctx context.Context, t turn) error {
	object, err := t.finish(ctx, c.kind, c.at(c.resource.ID))
	if err != nil || object.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	c.order.note(c.resource)
	return c.describe(c.resource, object)
}

func (p part) describe(r *provider.Resource, object ir.Value) error {
	if statusOf(object) == "PENDING_DELETE" {
		return provider.ErrGoing
	}
	if p.lookup != "" && p.kind != balancers {
		p.parents.Store(fields.ID(object), p.ownerIn(object))
	}
	r.Attributes, r.Fault = fields.Pick(object, p.stable...).Value(), p.fault(object)
	return nil
}

func (p part) Update(ctx context.Context, r *provider.Resource, change provider.Change) error {
	if handover := types.Of(r.Type).Handover; handover != nil { // which no request can change
		change.Changed = slices.DeleteFunc(slices.Clone(change.Changed), func(name string) bool { return name == handover.Property })
	}
	m, err := lookup.Build(ctx, p.cloud, r, p.request.Update(change.Changed...))
	if err != nil {
		return err
	}
	if change.Has("tags") {
		m["tags"] = tagsOf(r)
	}
	c, object, err := p.current(ctx, r)
	if err != nil {
		return err
	} else if len(m) == 0 {
		return p.describe(r, object)
	}
	return c.inTurnOf(ctx, object, func(t turn) error {
		if err := p.order.place(ctx, r, object.Get("listener_id").Text(), m); err != nil {
			return err
		}
		if len(m) > 0 {
			if _, err := t.send(ctx, http.MethodPut, c.at(r.ID), p.request.Body(m)); err != nil {
				return p.refusal(err)
			}
		}
		return c.conclude(ctx, t)
	})
}

func (p part) Read(ctx context.Context, r *provider.Resource) error {
	_, object, err := p.current(ctx, r)
	if err != nil {
		return err
	}
	return p.describe(r, object)
}

func (p part) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	_, object, err := p.current(ctx, r)
	if attribute == types.Show {
		return mark.Strip(object), err
	}
	return object.Get(attribute), err
}

func (p part) Delete(ctx context.Context, r *provider.Resource) error {
	c, err := p.collectionOf(ctx, r)
	if errors.Is(err, provider.ErrGone) {
		return nil
	} else if err != nil {
		return err
	}
	return mark.Delete(ctx, c, r)
}

func (p part) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	c, err := p.collectionOf(ctx, r)
	if err != nil {
		return err
	}
	return mark.RemoveDuplicates(ctx, c, r)
}
