// Package designate provides DNS zones and record sets. Their mark is the last word of the description.
package designate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Providers returns the provider of each type.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	return map[string]provider.Provider{types.Zone: zone{c, stack}, types.RecordSet: recordSet{c}}
}

const descriptionLimit = 160

// A collection is the project's zones, or the record sets of one.
type collection struct {
	api             cloud.Service
	noun, root, key string
	edit            string // the method that changes one
}

func zonesOf(c *cloud.Cloud) collection {
	return collection{c.Service(cloud.DNS), "zone", "/zones", "zones", http.MethodPatch}
}

func setsOf(c *cloud.Cloud, zone string) collection {
	return collection{c.Service(cloud.DNS), "record set", cloud.Path("zones", zone, "recordsets"), "recordsets", http.MethodPut}
}

func isGoing(object ir.Value) bool { return object.Get("action").Text() == "DELETE" }

func (c collection) Show(ctx context.Context, id string) (ir.Value, error) {
	object, err := c.api.Show(ctx, c.root+cloud.Path(id), "")
	if object.Get("status").Text() == "DELETED" {
		return ir.Null(), err
	}
	return object, err
}

func (c collection) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	found, err := c.api.List(ctx, c.root, c.key, "description", "*"+r.Mark)
	return fields.Where(found, mark.Carrier(r.Mark)), cloud.Ignore(err, http.StatusNotFound) // the zone is gone
}

func (c collection) Remove(ctx context.Context, id string) error {
	if err := c.api.Delete(ctx, c.root+cloud.Path(id)); err != nil {
		return err
	}
	// The end of an earlier change can show it as ACTIVE for a moment.
	return cloud.Poll(ctx, func() (bool, error) {
		object, err := c.settled(ctx, id)
		return object.IsNull(), err
	})
}

// settled returns an object once the name servers have it as it is, or null once it is gone.
func (c collection) settled(ctx context.Context, id string) (object ir.Value, err error) {
	err = cloud.Poll(ctx, func() (_ bool, err error) {
		object, err = c.Show(ctx, id)
		return object.Get("status").Text() != "PENDING", err
	})
	if fault := c.fault(object); err == nil && fault != "" {
		err = &provider.Error{Err: errors.New(fault), Help: "Designate could not pass the change to its name servers, and keeps the reason in its log"}
	}
	return object, err
}

func (c collection) fault(object ir.Value) string {
	if object.Get("status").Text() != "ERROR" {
		return ""
	}
	return fmt.Sprintf("the %s %s has the status ERROR", c.noun, fields.ID(object))
}

func (c collection) describe(r *provider.Resource, object ir.Value) error {
	if isGoing(object) {
		return provider.ErrGoing
	}
	r.Fault = c.fault(object)
	return nil
}

func (c collection) create(ctx context.Context, r *provider.Resource, m fields.Map) error {
	text, whole := mark.InText(r.Properties.Get("description").Text(), r.Mark, descriptionLimit)
	m["description"] = text
	_, err := mark.Create(ctx, c, r, func() (ir.Value, error) { return c.api.Post(ctx, c.root, m.Value()) })
	if cloud.HasStatus(err, http.StatusConflict) {
		help := "if that one is meant, import it; else delete it, or choose another name"
		return &provider.Error{Path: []string{"name"}, Err: fmt.Errorf("a %s of that name exists: %w", c.noun, err), Help: help}
	}
	rest := fields.Map{}
	if err == nil && !whole { // once the id is saved, the description can have the mark's room
		rest["description"], err = r.Properties.Get("description"), r.Save(ctx)
	}
	if err != nil {
		return err
	}
	return c.change(ctx, r, rest)
}

func (c collection) update(ctx context.Context, r *provider.Resource, m fields.Map, change provider.Change) error {
	if change.Has("description") {
		m["description"] = mark.IfRoom(r.Properties.Get("description").Text(), r.Mark, descriptionLimit)
	}
	return c.change(ctx, r, m)
}

// change sends the fields, if there are any, and waits for the name servers.
func (c collection) change(ctx context.Context, r *provider.Resource, m fields.Map) error {
	if len(m) > 0 {
		if _, err := c.api.Do(ctx, cloud.Request{Method: c.edit, Path: c.root + cloud.Path(r.ID), Body: m.Value(), Repeatable: true}); err != nil {
			return err
		}
	}
	object, err := c.settled(ctx, r.ID)
	if err != nil || object.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	return nil
}

func (c collection) read(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	object, err := mark.Current(ctx, c, r)
	if err != nil {
		return object, err
	}
	return object, c.describe(r, object)
}

func (c collection) fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	object, err := mark.Current(ctx, c, r)
	if attribute != "show" {
		return object.Get(attribute), err
	}
	if object.Get("description").Text() == r.Mark {
		return object.With("description", ir.Null()), err
	}
	return mark.Strip(object), err
}
