package cinder

import (
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// As in Heat, an attachment's id is its volume's. Its data says where the volume
// is, or is on its way to, which after an interrupted update the properties do not.
type attachment struct {
	volumes volume
	stack   provider.Stack
}

// leaving is set in an attachment's Data once a detach may have begun.
const leaving = "leaving"

func (a attachment) claimed(r *provider.Resource) mount {
	return mount{a.volumes, r.Data.Get("instance_uuid").Text(), r.ID}
}

func place(properties ir.Value) ir.Value {
	return fields.Pick(properties, "instance_uuid", "volume_id", "mountpoint").Value()
}

func (a attachment) Create(ctx context.Context, r *provider.Resource) error {
	m := mount{a.volumes, r.Properties.Get("instance_uuid").Text(), r.Properties.Get("volume_id").Text()}
	if m.server == "" || m.volume == "" {
		return errors.New("instance_uuid and volume_id must not be empty")
	}
	r.Data = place(r.Properties)
	attach := m.attach
	err := mark.Claim(ctx, r, m.volume, func() error {
		attach = m.attachAnew
		record, err := m.show(ctx)
		if !record.IsNull() {
			return provider.Invalid("volume_id", "the volume is attached to this server already")
		}
		return err
	})
	if err != nil {
		return err
	}
	return attach(ctx, r.Properties.Get("mountpoint"))
}

func (a attachment) Read(ctx context.Context, r *provider.Resource) error {
	if r.Data.IsNull() { // an external_id does not say which server
		return a.volumes.Read(ctx, r)
	}
	if r.ID == "" {
		return provider.ErrGone
	}
	m := a.claimed(r)
	if r.Data.Get(leaving).Bool() { // Nova shows it until the guest has let go, or has refused to
		if err := m.settle(ctx); err != nil {
			return err
		}
	}
	record, err := m.show(ctx)
	if err == nil && record.IsNull() && !a.detachedForUpdate(m) {
		return provider.ErrGone
	}
	return err
}

// detachedForUpdate reports whether an unfinished update of the volume has taken it from the server, and is to give it back.
func (a attachment) detachedForUpdate(m mount) bool {
	return slices.ContainsFunc(a.stack.All(), func(r *provider.Resource) bool {
		return r.ID == m.volume && slices.ContainsFunc(r.Data.Get(detached).Items(), fields.Has("server_id", m.server))
	})
}

func (a attachment) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	if !ir.Equal(place(r.Data), place(r.Properties)) {
		if err := a.Delete(ctx, r); err != nil {
			return err
		}
	}
	return a.Create(ctx, r)
}

func (a attachment) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Release(r, func() error {
		if err := r.Remember(ctx, leaving, ir.Bool(true)); err != nil {
			return err
		}
		return a.claimed(r).detach(ctx)
	})
}
