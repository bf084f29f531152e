package cinder

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
)

// A mount is a volume on a server.
type mount struct {
	volumes        volume
	server, volume string
}

func (m mount) nova() cloud.Service { return m.volumes.cloud.Service(cloud.Compute) }

func (m mount) path(below ...string) string {
	return cloud.Path("servers", m.server, "os-volume_attachments") + cloud.Path(below...)
}

// show returns Nova's record of the mount, or null.
func (m mount) show(ctx context.Context) (ir.Value, error) {
	return m.nova().Show(ctx, m.path(m.volume), "volumeAttachment")
}

// inCinder says whether Cinder has the volume on the server, and whether it is changing that.
func (m mount) inCinder(ctx context.Context) (attached, busy bool, err error) {
	current, err := m.volumes.Show(ctx, m.volume)
	busy = slices.Contains([]string{"reserved", "attaching", "detaching"}, status(current))
	return slices.ContainsFunc(current.Get("attachments").Items(), fields.Has("server_id", m.server)), busy, err
}

func (m mount) attach(ctx context.Context, device ir.Value) error {
	find := func() (ir.Value, error) { return m.show(ctx) }
	existing, err := find()
	if err == nil && existing.IsNull() {
		body := fields.Map{"volumeId": ir.String(m.volume)}
		body.SetFilled("device", device)
		err = cloud.Insist(ctx, patience, func() error {
			_, err := cloud.Ensure(ctx, func() (ir.Value, error) { return m.nova().Post(ctx, m.path(), body.In("volumeAttachment")) }, find)
			return err
		}, http.StatusConflict)
	}
	if err != nil {
		return err
	}
	return cloud.Poll(ctx, func() (bool, error) {
		attached, busy, err := m.inCinder(ctx)
		if err != nil || busy || attached {
			return !busy, err
		}
		// Nova reports a failure only by dropping its record.
		if record, err := find(); err != nil || !record.IsNull() {
			return false, err
		}
		return true, fmt.Errorf("volume %s could not be attached; `openstack server event list %s` may say why", m.volume, m.server)
	})
}

func (m mount) detach(ctx context.Context) error {
	err := cloud.Insist(ctx, patience, func() error { return m.nova().Delete(ctx, m.path(m.volume)) }, http.StatusConflict)
	if cloud.HasStatus(err, http.StatusBadRequest) { // which is also the answer to a repeat
		if attached, busy, showErr := m.inCinder(ctx); showErr == nil && (busy || !attached) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	deadline := time.Now().Add(patience)
	return cloud.Poll(ctx, func() (bool, error) {
		attached, busy, err := m.inCinder(ctx)
		if attached && !busy && time.Now().After(deadline) {
			return true, fmt.Errorf("volume %s is still attached to server %s, which may be using it", m.volume, m.server)
		}
		if err != nil || attached {
			return false, err
		}
		record, err := m.show(ctx)
		return record.IsNull(), err
	})
}
