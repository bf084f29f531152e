package cinder

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// work is what an update has to do, of what may need the volume to be detached.
type work struct{ restore, grow, access bool }

// workFor leaves out what the volume has already. In a preview, what is unknown counts.
func workFor(r *provider.Resource, c provider.Change, current ir.Value) work {
	backup, size, readOnly := r.Properties.Get("backup_id"), r.Properties.Get("size"), r.Properties.Get("read_only")
	return work{
		restore: c.Has("backup_id") && (backup.IsHole() || backup.Truthy()),
		grow:    c.Has("size") && (size.IsHole() || size.Int() > current.Get("size").Int()),
		access:  c.Has("read_only") && (readOnly.IsHole() || readOnly.Bool() != (current.Get("metadata", "readonly").Text() == "True")),
	}
}

// checkSize compares with the cloud's size, since a volume may have grown unknown to the state.
func checkSize(r *provider.Resource, c provider.Change, current ir.Value) error {
	if size, had := r.Properties.Get("size").Int(), current.Get("size").Int(); c.Has("size") && size > 0 && size < had {
		return provider.Invalid("size", "a volume cannot shrink, and this one has %d GiB", had)
	}
	return nil
}

func (v volume) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	p := r.Properties
	current, err := v.idle(ctx, r.ID)
	if err != nil || current.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	if err := checkSize(r, c, current); err != nil {
		return err
	}
	w := workFor(r, c, current)
	why, err := v.whyDetach(ctx, r, w, current)
	if err == nil && c.Has("volume_type") && p.Get("volume_type").Truthy() {
		err = provider.At(v.retype(ctx, r, current), "volume_type")
	}
	if err == nil && why != "" {
		err = v.detachAll(ctx, r, current)
	}
	if err == nil {
		err = v.change(ctx, r, w)
	}
	// Even a change that failed gives the volume back.
	if err = cmp.Or(err, v.reattach(ctx, r)); err == nil && w.restore {
		_, err = v.label(ctx, r, labels(r))
	} else if err == nil && c.Has("name", "description", "metadata") {
		_, err = v.label(ctx, r, changedLabels(r, c, current))
	}
	if err != nil {
		return err
	}
	return v.Read(ctx, r)
}

func (v volume) change(ctx context.Context, r *provider.Resource, w work) error {
	if w.restore {
		path := cloud.Path("backups", r.Properties.Get("backup_id").Text(), "restore")
		body := fields.Map{"volume_id": ir.String(r.ID)}.In("restore")
		if _, err := v.run(ctx, r, path, body, fields.Has("status", "restoring-backup")); err != nil {
			return provider.At(err, "backup_id")
		}
	}
	if w.grow {
		if err := v.extend(ctx, r); err != nil {
			return err
		}
	}
	if w.access {
		return v.setReadOnly(ctx, r)
	}
	return nil
}

// extend notes if the cloud will not do it while the volume is in use. Its policy
// says so at once; its scheduler does by leaving the size as it was.
func (v volume) extend(ctx context.Context, r *provider.Resource) error {
	size := r.Properties.Get("size")
	grown := func(now ir.Value) bool { return now.Get("size").Int() >= size.Int() }
	before, err := v.Show(ctx, r.ID)
	if err != nil {
		return err
	}
	current, err := v.run(ctx, r, actionPath(r), fields.Map{"new_size": size}.In("os-extend"), func(now ir.Value) bool {
		return status(now) == "extending" || grown(now)
	})
	refused := cloud.HasStatus(err, http.StatusForbidden)
	if err == nil && !grown(current) {
		refused, err = true, fmt.Errorf("the volume kept its size%s", v.reason(ctx, r.ID))
	}
	if r.Data = r.Data.Without(growsDetached); !refused || status(before) != "in-use" {
		return provider.At(err, "size")
	}
	for _, a := range before.Get("attachments").Items() {
		if root, rootErr := (mount{v, a.Get("server_id").Text(), r.ID}).isRoot(ctx, a); root || rootErr != nil {
			return provider.At(err, "size")
		}
	}
	r.Data = r.Data.With(growsDetached, ir.Bool(true))
	return &provider.Error{
		Path: []string{"size"}, Err: fmt.Errorf("the cloud did not extend the volume while it is attached: %w", err),
		Help: "the next apply detaches it to do so, and its preview says so; unmount it first, or restore the size",
	}
}

// labels returns the name, the description and all the metadata.
func labels(r *provider.Resource) fields.Map {
	return fields.Map{"name": ir.String(r.NameOr("name")), "description": r.Properties.Get("description"), "metadata": metadata(r)}
}

// changedLabels spares the keys of the metadata that were never the template's, since drivers keep theirs there.
func changedLabels(r *provider.Resource, c provider.Change, current ir.Value) fields.Map {
	others := fields.Of(current.Get("metadata"))
	others.Drop(slices.Concat(c.Before.Get("metadata").Keys(), c.Unfinished.Get("metadata").Keys())...)
	others.Drop("readonly", "attached_mode") // which Cinder only shows there
	return fields.Only(labels(r).Value().With("metadata", fields.Of(metadata(r)).Onto(others.Value())), c.Changed...)
}

func (v volume) label(ctx context.Context, r *provider.Resource, m fields.Map) (ir.Value, error) {
	reply, err := v.api.Put(ctx, cloud.Path("volumes", r.ID), m.In("volume"))
	return reply.Get("volume"), err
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
