package designate

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

type recordSet struct{ cloud *cloud.Cloud }

// zoneKey is the key of Data for the id of a set's zone. Another zone may come to have its name.
const zoneKey = "zone"

// collectionOf gives [provider.ErrGone] if the zone is not found.
func (s recordSet) collectionOf(ctx context.Context, r *provider.Resource) (_ collection, err error) {
	id := r.Data.Get(zoneKey)
	if id.IsNull() {
		id, err = lookup.ID(ctx, s.cloud, lookup.Zone, r.Properties.Get("zone"), "zone")
	}
	if err == nil && id.IsNull() { // it has an external_id
		var all []ir.Value
		all, err = s.cloud.Service(cloud.DNS).List(ctx, "/recordsets", "recordsets", "limit", "max")
		id = fields.First(fields.Where(all, fields.Has("id", r.ID))).Get("zone_id")
	}
	if id.IsNull() {
		return collection{}, cmp.Or(lookup.UnlessAnswered(err), provider.ErrGone)
	}
	r.Data = r.Data.With(zoneKey, id)
	return setsOf(s.cloud, id.Text()), nil
}

// place returns the id of the zone that some properties name, and what a name is in full there.
func (s recordSet) place(ctx context.Context, properties, name ir.Value) (zone, full ir.Value, err error) {
	zone, err = lookup.ID(ctx, s.cloud, lookup.Zone, properties.Get("zone"), "zone")
	if err != nil || strings.HasSuffix(name.Text(), ".") {
		return zone, name, err
	}
	zoneName, err := s.cloud.RememberForRun("name of zone "+zone.Text(), func() (ir.Value, error) {
		object, err := s.cloud.Service(cloud.DNS).Get(ctx, cloud.Path("zones", zone.Text()))
		return object.Get("name"), err
	})
	return zone, types.FullName(name, zoneName), provider.At(err, "zone")
}

func (s recordSet) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, s.cloud, r, types.RecordSetRequest.Create)
	if err != nil {
		return err
	}
	zone, name, err := s.place(ctx, r.Properties, m["name"])
	if err != nil {
		return err
	}
	m["name"], r.Data = name, r.Data.With(zoneKey, zone)
	return setsOf(s.cloud, zone.Text()).create(ctx, r, m)
}

func (s recordSet) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	m, err := lookup.Build(ctx, s.cloud, r, types.RecordSetRequest.Update(c.Changed...))
	if err != nil {
		return err
	}
	m.Drop("name") // which a handover that was cut short has touched
	sets, err := s.collectionOf(ctx, r)
	if err != nil {
		return err
	}
	return sets.update(ctx, r, m, c)
}

// PrepareForReplace deletes the set if its successor has the same name, as when an address becomes an alias.
func (s recordSet) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	zone, name, err := s.place(ctx, old.Successor, old.Successor.Get("name"))
	if err != nil {
		return err
	}
	object, err := s.read(ctx, old)
	switch {
	case errors.Is(err, provider.ErrGone):
		return nil
	case err != nil && !errors.Is(err, provider.ErrGoing):
		return err
	case object.Get("zone_id").Text() != zone.Text() || !strings.EqualFold(object.Get("name").Text(), name.Text()):
		return nil
	}
	return s.Delete(ctx, old)
}

func (s recordSet) read(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	sets, err := s.collectionOf(ctx, r)
	if err != nil {
		return ir.Null(), err
	}
	return sets.read(ctx, r)
}

func (s recordSet) Read(ctx context.Context, r *provider.Resource) error {
	_, err := s.read(ctx, r)
	return err
}

func (s recordSet) Observe(ctx context.Context, r *provider.Resource) error {
	object, err := s.read(ctx, r)
	if err != nil {
		return err
	}
	return observe.Request(ctx, s.cloud, r, types.RecordSetRequest, object)
}

// ObserveAll lists each zone that has more than one of them.
func (s recordSet) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.ByParent(ctx, resources, func(r *provider.Resource) (string, error) {
		_, err := s.collectionOf(ctx, r)
		return r.Data.Get(zoneKey).Text(), err
	}, func(zone string) ([]ir.Value, error) {
		sets := setsOf(s.cloud, zone)
		return sets.api.List(ctx, sets.root, sets.key, "limit", "max")
	}, func(ctx context.Context, r *provider.Resource, object ir.Value) error {
		if err := setsOf(s.cloud, r.Data.Get(zoneKey).Text()).describe(r, object); err != nil {
			return err
		}
		return observe.Request(ctx, s.cloud, r, types.RecordSetRequest, object)
	})
}

func (s recordSet) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	sets, err := s.collectionOf(ctx, r)
	if err != nil {
		return ir.Null(), err
	}
	return sets.fetch(ctx, r, attribute)
}

// Delete is refused in a zone that is being deleted, which takes the set along.
func (s recordSet) Delete(ctx context.Context, r *provider.Resource) error {
	sets, err := s.collectionOf(ctx, r)
	if err == nil {
		err = mark.Delete(ctx, sets, r)
	}
	if cloud.HasStatus(err, http.StatusBadRequest) {
		if zone, unread := zonesOf(s.cloud).Show(ctx, r.Data.Get(zoneKey).Text()); unread == nil && (zone.IsNull() || isGoing(zone)) {
			return nil
		}
	}
	if errors.Is(err, provider.ErrGone) {
		return nil
	}
	return err
}
