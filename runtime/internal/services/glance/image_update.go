package glance

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

func (i image) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	current, err := mark.Current(ctx, i, r)
	if err != nil {
		return err
	}
	changed := func(properties ir.Value) fields.Map {
		return record(fields.Only(properties, c.Changed...).Value(), r.Mark)
	}
	wanted := fields.Map{}
	for _, earlier := range []ir.Value{c.Before, c.Unfinished} {
		for key := range changed(earlier) {
			wanted[key] = ir.Null()
		}
	}
	wanted.Drop("owner") // an image always has one
	if maps.Copy(wanted, changed(r.Properties)); !c.Has("tags") {
		wanted.Drop("tags")
	}
	// Only a shared image has members, so they are changed while it is one.
	shared := r.Properties.Get("visibility").Text() == "shared"
	if c.Has("members") && !shared && current.Get("visibility").Text() == "shared" {
		if err := i.share(ctx, r); err != nil {
			return provider.At(err, "members")
		}
	}
	if err := i.patch(ctx, current, wanted); err != nil {
		return err
	}
	if c.Has("members") && (shared || r.Properties.Get("members").Len() > 0) {
		if err := i.share(ctx, r); err != nil {
			return provider.At(err, "members")
		}
	}
	if c.Has("active") {
		return i.activate(ctx, r)
	}
	return nil
}

// patch sets the fields that differ, and removes those that are wanted null.
func (i image) patch(ctx context.Context, current ir.Value, wanted fields.Map) error {
	request := func(current ir.Value) cloud.Request {
		var operations []ir.Value
		for _, key := range fields.Differing(current, wanted) {
			m := fields.Map{"op": ir.String("replace"), "path": ir.String("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key))}
			m.Set("value", wanted[key])
			if _, has := current.Lookup(key); !has {
				m["op"] = ir.String("add")
			} else if wanted[key].IsNull() {
				m["op"] = ir.String("remove")
			}
			operations = append(operations, m.Value())
		}
		header := map[string]string{"Content-Type": "application/openstack-images-v2.1-json-patch"}
		return cloud.Request{Method: http.MethodPatch, Path: imagePath(fields.ID(current)), Body: ir.List(operations...), Header: header}
	}
	_, err := cloud.Ensure(ctx, func() (ir.Value, error) {
		if r := request(current); r.Body.Len() > 0 {
			reply, err := i.api.Do(ctx, r)
			return reply.Body, err
		}
		return current, nil
	}, func() (_ ir.Value, err error) { // a removal cannot be repeated, so start again from what is there
		current, err = i.api.Get(ctx, imagePath(fields.ID(current)))
		return ir.Null(), err
	})
	return err
}

// share gives the image exactly the members that the template lists.
func (i image) share(ctx context.Context, r *provider.Resource) error {
	wanted := fields.Texts(r.Properties.Get("members"))
	members, err := i.api.List(ctx, imagePath(r.ID, "members"), "members")
	for _, member := range members {
		if id := member.Get("member_id").Text(); err == nil && !slices.Contains(wanted, id) {
			err = i.api.Delete(ctx, imagePath(r.ID, "members", id))
		}
	}
	for _, id := range wanted {
		if err == nil && !slices.ContainsFunc(members, fields.Has("member_id", id)) {
			_, err = i.api.Do(ctx, cloud.Request{Method: http.MethodPost, Path: imagePath(r.ID, "members"), Body: fields.Wrap("member", ir.String(id)), Repeatable: true})
			err = cloud.Ignore(err, http.StatusConflict)
		}
	}
	return err
}

func (i image) activate(ctx context.Context, r *provider.Resource) error {
	action := "deactivate"
	if r.Properties.Get("active").Bool() {
		action = "reactivate"
	}
	_, err := i.api.Do(ctx, cloud.Request{Method: http.MethodPost, Path: imagePath(r.ID, "actions", action), Repeatable: true})
	return provider.At(err, "active")
}
