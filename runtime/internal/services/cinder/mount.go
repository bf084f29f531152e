package cinder

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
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

// settle waits a while for an attach or a detach to end.
func (m mount) settle(ctx context.Context) error {
	return cloud.PollFor(ctx, longestWait, func(late bool) (bool, error) {
		_, busy, err := m.inCinder(ctx)
		return late || !busy, err
	})
}

// isRoot reports whether an attachment is of the disk that its server boots from.
func (m mount) isRoot(ctx context.Context, attachment ir.Value) (bool, error) {
	server, err := m.nova().Show(ctx, cloud.Path("servers", m.server), "server")
	first := slices.Contains([]string{"/dev/vda", "/dev/sda", "/dev/hda", "/dev/xvda"}, attachment.Get("device").Text())
	return first && !server.IsNull() && !server.Get("image").Truthy(), err
}

// attach also finishes what an earlier run has begun.
func (m mount) attach(ctx context.Context, device ir.Value) error {
	if existing, err := m.show(ctx); err != nil {
		return err
	} else if !existing.IsNull() {
		return m.awaitAttached(ctx)
	}
	return m.attachAnew(ctx, device)
}

func (m mount) attachAnew(ctx context.Context, device ir.Value) error {
	body := types.AttachmentRequest.Create(trait.Input{Properties: fields.Map{"volume_id": ir.String(m.volume), "mountpoint": device}.Value()})
	err := cloud.Insist(ctx, longestWait, func() error {
		_, err := cloud.Ensure(ctx,
			func() (ir.Value, error) { return m.nova().Post(ctx, m.path(), body.In("volumeAttachment")) },
			func() (ir.Value, error) { return m.show(ctx) })
		return err
	}, http.StatusConflict)
	if err != nil {
		return err
	}
	return m.awaitAttached(ctx)
}

func (m mount) awaitAttached(ctx context.Context) error {
	return cloud.PollClosely(ctx, func() (bool, error) {
		attached, busy, err := m.inCinder(ctx)
		if err != nil || busy || attached {
			return !busy, err
		}
		// Nova reports a failure only by dropping its record.
		if record, err := m.show(ctx); err != nil || !record.IsNull() {
			return false, err
		}
		return true, fmt.Errorf("volume %s could not be attached; `openstack server event list %s` may say why", m.volume, m.server)
	})
}

// checkServer fails if the server is in error, which no wait will mend.
func (m mount) checkServer(ctx context.Context) error {
	server, err := m.nova().Show(ctx, cloud.Path("servers", m.server), "server")
	if status(server) != "ERROR" {
		return err
	}
	return &provider.Error{
		Err:  fmt.Errorf("server %s has the status ERROR, in which Nova detaches no volume", m.server),
		Help: fmt.Sprintf("revive it with `openstack server reboot --hard %s`, or delete it, and run this again", m.server),
	}
}

func (m mount) detach(ctx context.Context) error {
	err := cloud.Insist(ctx, longestWait, func() error {
		err := m.nova().Delete(ctx, m.path(m.volume))
		if cloud.HasStatus(err, http.StatusConflict) {
			return cmp.Or(m.checkServer(ctx), err)
		}
		return err
	}, http.StatusConflict)
	if cloud.HasStatus(err, http.StatusBadRequest) { // which is also the answer to a repeat
		if attached, busy, showErr := m.inCinder(ctx); showErr == nil && (busy || !attached) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return cloud.PollFor(ctx, longestWait, func(late bool) (bool, error) {
		attached, busy, err := m.inCinder(ctx)
		if attached && !busy && late {
			return true, fmt.Errorf("volume %s is still attached to server %s, which may be using it", m.volume, m.server)
		}
		if err != nil || attached {
			return false, err
		}
		record, err := m.show(ctx)
		return record.IsNull(), err
	})
}
