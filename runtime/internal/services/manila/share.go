// Package manila provides the OS::Manila types.
package manila

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/manila"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Providers returns the provider of each type.
func Providers(c *cloud.Cloud) map[string]provider.Provider {
	api := c.Service(cloud.FileShare)
	return map[string]provider.Provider{types.Share: share{c, api}, types.ShareNetwork: network{c, api}}
}

// A share's mark is a key of its metadata.
type share struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

func status(share ir.Value) string { return share.Get("status").Text() }

func (s share) Show(ctx context.Context, id string) (ir.Value, error) {
	return s.api.Show(ctx, cloud.Path("shares", id), "share")
}

func (s share) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	found, err := s.api.List(ctx, "/shares/detail", "shares", "metadata", mark.InMetadata(ir.Null(), r.Mark).PythonJSON())
	return fields.Where(found, mark.Carrier(r.Mark)), err
}

// idle waits until the share is in a lasting status, and returns it, or null if it is gone.
func (s share) idle(ctx context.Context, id string) (current ir.Value, err error) {
	busy := []string{"creating", "creating_from_snapshot", "deleting", "extending", "shrinking", "reverting", "manage_starting", "replication_change"}
	err = cloud.Poll(ctx, func() (bool, error) {
		current, err = s.Show(ctx, id)
		return !slices.Contains(busy, status(current)), err
	})
	return current, err
}

// trouble gives a share's status, with Manila's latest message about it if there is one.
func (s share) trouble(ctx context.Context, current ir.Value) string {
	text := fmt.Sprintf("share %s has the status %s", fields.ID(current), status(current))
	messages, _ := s.api.List(ctx, "/messages", "messages", "resource_id", fields.ID(current)) // the status is worth telling without them
	for _, message := range messages {
		return fmt.Sprintf("%s: %s (request id %s)", text, message.Get("user_message").Text(), message.Get("request_id").Text())
	}
	return text
}

func (s share) Remove(ctx context.Context, id string) error {
	current, err := s.idle(ctx, id)
	if err != nil || current.IsNull() {
		return err
	}
	refusal := s.api.Delete(ctx, cloud.Path("shares", id)) // one that arrives twice is refused, so the share decides
	if current, err = s.idle(ctx, id); err != nil || current.IsNull() {
		return err
	}
	return cmp.Or(refusal, fmt.Errorf("it was not deleted: %s", s.trouble(ctx, current)))
}

func (s share) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, s.cloud, r, types.ShareRequest.Create)
	if err != nil {
		return err
	}
	m["metadata"] = mark.InMetadata(m["metadata"], r.Mark)
	_, err = mark.Create(ctx, s, r, func() (ir.Value, error) {
		reply, err := s.api.Post(ctx, "/shares", m.In("share"))
		return reply.Get("share"), err
	})
	if err != nil {
		return err
	}
	current, err := s.idle(ctx, r.ID)
	switch {
	case err != nil || current.IsNull():
		return cmp.Or(err, provider.ErrGone)
	case status(current) != "available":
		return fmt.Errorf("it could not be made: %s", s.trouble(ctx, current))
	}
	if describe(r, current); r.Properties.Get("access_rules").Len() == 0 {
		return nil
	}
	return s.setAccess(ctx, r)
}

// describe sets the attributes that do not change. Manila shows the host and the share server only to an administrator.
func describe(r *provider.Resource, current ir.Value) {
	r.Attributes = fields.Pick(current, "availability_zone", "created_at", "host", "project_id", "share_server_id").Value()
}

func (s share) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	m := fields.Map{}
	for property, field := range map[string]string{"name": "display_name", "description": "display_description", "is_public": "is_public"} {
		if c.Has(property) {
			m[field] = r.Properties.Get(property)
		}
	}
	if len(m) > 0 {
		if _, err := s.api.Put(ctx, cloud.Path("shares", r.ID), m.In("share")); err != nil {
			return err
		}
	}
	if c.Has("metadata") {
		if err := s.setMetadata(ctx, r, c); err != nil {
			return provider.At(err, "metadata")
		}
	}
	if c.Has("access_rules") {
		return s.setAccess(ctx, r)
	}
	return nil
}

// setMetadata keeps the keys that the template never had.
func (s share) setMetadata(ctx context.Context, r *provider.Resource, c provider.Change) error {
	current, err := mark.Current(ctx, s, r)
	if err != nil {
		return err
	}
	m := fields.Of(current.Get("metadata"))
	m.Drop(slices.Concat(c.Before.Get("metadata").Keys(), c.Unfinished.Get("metadata").Keys())...)
	metadata := fields.Of(r.Properties.Get("metadata")).Onto(m.Value())
	_, err = s.api.Put(ctx, cloud.Path("shares", r.ID, "metadata"), fields.Wrap("metadata", metadata))
	return err
}

func (s share) Read(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, s, r)
	if err != nil {
		return err
	}
	return s.takeIn(ctx, r, current)
}

// takeIn is the rest of a Read, once there is a share.
func (s share) takeIn(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if strings.HasSuffix(status(current), "deleting") {
		return provider.ErrGoing
	}
	if describe(r, current); strings.Contains(status(current), "error") {
		r.Fault = s.trouble(ctx, current)
	}
	return nil
}

func (s share) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	if attribute == "export_locations" {
		found, err := s.api.List(ctx, cloud.Path("shares", r.ID, attribute), attribute)
		return ir.List(found...).MapChildren(func(location ir.Value) ir.Value { return location.Get("path") }), err
	}
	current, err := mark.Current(ctx, s, r)
	if attribute == "show" {
		return mark.Strip(current), err
	}
	return current.Get(attribute), err
}

func (s share) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, s, r, s.see)
}

func (s share) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return s.api.List(ctx, "/shares/detail", "shares") }, s.see)
}

func (s share) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if err := s.takeIn(ctx, r, current); err != nil {
		return err
	}
	if slices.Contains(r.Given, "access_rules") {
		rules, err := s.rules(ctx, r.ID)
		if err != nil {
			return err
		}
		current = current.With("access_rules", asWritten(rules))
	}
	return observe.Request(ctx, s.cloud, r, types.ShareRequest, current)
}

func (s share) Delete(ctx context.Context, r *provider.Resource) error { return mark.Delete(ctx, s, r) }

func (s share) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, s, r)
}
