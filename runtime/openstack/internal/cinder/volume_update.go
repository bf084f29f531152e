package cinder

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

// detached is the key of Data for the attachments that an update took away and must give back.
const detached = "detached"

func (v volume) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	p := r.Properties
	current, err := v.idle(ctx, r.ID)
	if err != nil {
		return err
	}
	size, had := p.Get("size").Int(), current.Get("size").Int()
	if c.Has("size") && size > 0 && size < had {
		return provider.Invalid("size", "a volume cannot shrink, and this one has %d GiB", had)
	}
	if c.Has("volume_type") && p.Get("volume_type").Truthy() {
		if err := v.retype(ctx, r, current); err != nil {
			return provider.At(err, "volume_type")
		}
	}
	restore := c.Has("backup_id") && p.Get("backup_id").Truthy()
	if grow := c.Has("size") && size > had; restore || grow || c.Has("read_only") {
		if err = v.detachAll(ctx, r, current); err == nil {
			err = v.changeOffline(ctx, r, restore, grow, c.Has("read_only"))
		}
	}
	// Even a change that failed gives the volume back.
	if err = cmp.Or(err, v.reattach(ctx, r)); err == nil && (restore || c.Has("name", "description", "metadata")) {
		_, err = v.label(ctx, r)
	}
	if err != nil {
		return err
	}
	return v.Read(ctx, r)
}

// label sets the name, the description and all the metadata.
func (v volume) label(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	m := fields.Map{"name": ir.String(r.NameOr("name")), "description": r.Properties.Get("description"), "metadata": metadata(r)}
	reply, err := v.api.Put(ctx, cloud.Path("volumes", r.ID), m.In("volume"))
	return reply.Get("volume"), err
}

func (v volume) changeOffline(ctx context.Context, r *provider.Resource, restore, grow, access bool) error {
	if restore {
		path := cloud.Path("backups", r.Properties.Get("backup_id").Text(), "restore")
		body := fields.Map{"volume_id": ir.String(r.ID)}.In("restore")
		if _, err := v.run(ctx, r, path, body, fields.Has("status", "restoring-backup")); err != nil {
			return provider.At(err, "backup_id")
		}
	}
	if grow {
		size := r.Properties.Get("size")
		grown := func(now ir.Value) bool { return status(now) == "extending" || ir.Equal(now.Get("size"), size) }
		if _, err := v.run(ctx, r, actionPath(r), fields.Map{"new_size": size}.In("os-extend"), grown); err != nil {
			return provider.At(err, "size")
		}
	}
	if access {
		return v.setReadOnly(ctx, r)
	}
	return nil
}

func actionPath(r *provider.Resource) string { return cloud.Path("volumes", r.ID, "action") }

// run starts a long change and returns the volume after it. If the reply is
// lost, begun says whether the volume shows that the request arrived.
func (v volume) run(ctx context.Context, r *provider.Resource, path string, body ir.Value, begun func(ir.Value) bool) (ir.Value, error) {
	_, err := cloud.Ensure(ctx, func() (ir.Value, error) { return v.api.Post(ctx, path, body) }, func() (ir.Value, error) {
		now, err := v.Show(ctx, r.ID)
		return fields.First(fields.Where([]ir.Value{now}, begun)), err
	})
	if err != nil {
		return ir.Null(), err
	}
	return v.ready(ctx, r.ID)
}

func (v volume) retype(ctx context.Context, r *provider.Resource, current ir.Value) error {
	wanted := r.Properties.Get("volume_type")
	known, err := v.api.Show(ctx, cloud.Path("types", wanted.Text()), "volume_type")
	// A volume shows its type's name, and the template may give the id.
	has := func(now ir.Value) bool {
		return ir.Equal(now.Get("volume_type"), wanted) || !known.IsNull() && ir.Equal(now.Get("volume_type"), known.Get("name"))
	}
	if err != nil || has(current) {
		return err
	}
	body := fields.Map{"new_type": wanted, "migration_policy": ir.String("never")}.In("os-retype")
	current, err = v.run(ctx, r, actionPath(r), body, func(now ir.Value) bool { return status(now) == "retyping" || has(now) })
	if err == nil && !has(current) {
		return fmt.Errorf("the volume kept its type, which cannot change without a migration%s", v.reason(ctx, r.ID))
	}
	return err
}

func (v volume) setReadOnly(ctx context.Context, r *provider.Resource) error {
	body := fields.Map{"readonly": ir.Bool(r.Properties.Get("read_only").Bool())}.In("os-update_readonly_flag")
	_, err := v.api.Do(ctx, cloud.Request{Method: http.MethodPost, Path: actionPath(r), Body: body, Repeatable: true})
	return provider.At(err, "read_only")
}

// detachAll takes the volume from its servers, after noting where it was.
func (v volume) detachAll(ctx context.Context, r *provider.Resource, current ir.Value) error {
	attachments := current.Get("attachments").Items()
	if len(attachments) == 0 {
		return nil
	}
	noted := slices.Clone(r.Data.Get(detached).Items())
	for _, a := range attachments {
		if !slices.ContainsFunc(noted, fields.Has("server_id", a.Get("server_id").Text())) { // by an interrupted run
			noted = append(noted, a)
		}
	}
	if err := r.Remember(ctx, detached, ir.List(noted...)); err != nil {
		return err
	}
	for _, a := range attachments {
		if err := (mount{v, a.Get("server_id").Text(), r.ID}).detach(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (v volume) reattach(ctx context.Context, r *provider.Resource) error {
	for _, a := range r.Data.Get(detached).Items() {
		err := mount{v, a.Get("server_id").Text(), r.ID}.attach(ctx, a.Get("device"))
		if cloud.Ignore(err, http.StatusNotFound) != nil { // the server may have gone since
			return err
		}
	}
	r.Data = r.Data.Without(detached)
	return nil
}
