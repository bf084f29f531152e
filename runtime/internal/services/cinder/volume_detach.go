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

// extendInUse is the first microversion that extends a volume that is attached.
const extendInUse cloud.Version = 42

// The keys of a volume's Data.
const (
	// detached has the attachments that an update took away and must give back.
	detached = "detached"
	// growsDetached is set when the cloud has refused to extend the volume while it was attached.
	growsDetached = "grows_detached"
)

// whyDetach says for what the volume must leave its servers, or gives "". The
// preview and the update both ask it. A server cannot give up its root disk.
func (v volume) whyDetach(ctx context.Context, r *provider.Resource, w work, current ir.Value) (why string, err error) {
	attachments := current.Get("attachments").Items()
	version, err := v.api.Version(ctx)
	var property string
	switch {
	case err != nil || len(attachments) == 0:
		return "", err
	case w.restore:
		property, why = "backup_id", "to restore a backup"
	case w.access:
		property, why = "read_only", "to change read_only"
	case w.grow && version < extendInUse:
		property, why = "size", fmt.Sprintf("to grow, since this Cinder is older than 3.%d", extendInUse)
	case w.grow && r.Data.Get(growsDetached).Bool():
		property, why = "size", "to grow, since the cloud has refused that while it is attached"
	default:
		return "", nil
	}
	for _, a := range attachments {
		m := mount{v, a.Get("server_id").Text(), r.ID}
		if root, err := m.isRoot(ctx, a); err != nil {
			return "", err
		} else if root && !r.Properties.Get(property).IsHole() {
			return "", &provider.Error{
				Path: []string{property}, Err: fmt.Errorf("the volume would have to be detached %s, and it is the root disk of server %s", why, m.server),
				Help: "restore the value, or take the server out of the template for this change",
			}
		}
	}
	return why, nil
}

// Advise says if the volume will be detached, and refuses what the cloud cannot do.
func (v volume) Advise(ctx context.Context, r *provider.Resource, c provider.Change) (warnings []string, err error) {
	if !c.Has("size", "backup_id", "read_only") {
		return nil, nil
	}
	current, err := v.Show(ctx, r.ID)
	if err = cmp.Or(err, checkSize(r, c, current)); err != nil {
		return nil, err
	}
	why, err := v.whyDetach(ctx, r, workFor(r, c, current), current)
	if why == "" {
		return nil, err
	}
	for _, a := range current.Get("attachments").Items() {
		warnings = append(warnings, fmt.Sprintf("it will be detached from server %s for a while, %s", a.Get("server_id").Text(), why))
	}
	return warnings, nil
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
