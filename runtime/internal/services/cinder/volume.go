// Package cinder provides the OS::Cinder types.
package cinder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// longestWait is how long a change waits for a volume or a server that is busy with another.
const longestWait = time.Minute

// createFromBackup is the first microversion that knows a new volume's backup_id.
const createFromBackup cloud.Version = 47

// A volume's mark is a key of its metadata.
type volume struct {
	cloud    *cloud.Cloud
	api      cloud.Service
	listings *singleflight.Group
}

// Providers returns the provider of each type.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	v := volume{c, c.Service(cloud.BlockStorage), &singleflight.Group{}}
	return map[string]provider.Provider{types.Volume: v, types.VolumeAttachment: attachment{v, stack}, types.VolumeType: volumeType{c, v.api}}
}

func status(object ir.Value) string { return object.Get("status").Text() }

func (v volume) Show(ctx context.Context, id string) (ir.Value, error) {
	return v.api.Show(ctx, cloud.Path("volumes", id), "volume")
}

func metadata(r *provider.Resource) ir.Value {
	return mark.InMetadata(r.Properties.Get("metadata"), r.Mark)
}

// list may give more than the filter allows, since the operator chooses which filters users have.
func (v volume) list(ctx context.Context, path, key string, filter ...string) ([]ir.Value, error) {
	found, err := v.api.List(ctx, path, key, filter...)
	if cloud.HasStatus(err, http.StatusBadRequest) {
		return v.api.List(ctx, path, key)
	}
	return found, err
}

func (v volume) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	found, err := v.list(ctx, "/volumes/detail", "volumes", "metadata", mark.InMetadata(ir.Null(), r.Mark).PythonJSON())
	return fields.Where(found, mark.Carrier(r.Mark)), err
}

// idle waits until the volume is in a lasting status, and returns it, or null if it is gone.
func (v volume) idle(ctx context.Context, id string) (current ir.Value, err error) {
	busy := []string{"creating", "downloading", "restoring-backup", "backing-up", "extending", "retyping", "uploading", "maintenance", "deleting"}
	err = cloud.Poll(ctx, func() (bool, error) {
		current, err = v.Show(ctx, id)
		return !slices.Contains(busy, status(current)), err
	})
	return current, err
}

// ready is idle for a volume that must exist and be sound.
func (v volume) ready(ctx context.Context, id string) (ir.Value, error) {
	current, err := v.idle(ctx, id)
	switch {
	case err == nil && current.IsNull():
		err = provider.ErrGone
	case strings.HasPrefix(status(current), "error"):
		err = fmt.Errorf("volume %s went into the status %s%s", id, status(current), v.reason(ctx, id))
	}
	return current, err
}

// reason returns Cinder's latest message about a volume, if it has one.
func (v volume) reason(ctx context.Context, id string) string {
	messages, _ := v.list(ctx, "/messages", "messages", "resource_uuid", id)
	for _, message := range fields.Where(messages, fields.Has("resource_uuid", id)) {
		return fmt.Sprintf(": %s (request id %s)", message.Get("user_message").Text(), message.Get("request_id").Text())
	}
	return ""
}

// whenFree repeats an action for a while if Cinder refuses it and the volume is in
// use, since a deleted server's attachment takes some time to go.
func (v volume) whenFree(ctx context.Context, id string, action func() error) error {
	return cloud.PollFor(ctx, longestWait/2, func(late bool) (bool, error) {
		current, err := v.idle(ctx, id)
		if err != nil || current.IsNull() {
			return true, cmp.Or(err, provider.ErrGone)
		}
		err = action()
		if free := status(current) == "available" || strings.HasPrefix(status(current), "error"); free || late {
			return true, err
		}
		return err == nil, cloud.Ignore(err, http.StatusBadRequest, http.StatusConflict)
	})
}

func (v volume) Remove(ctx context.Context, id string) error {
	err := v.whenFree(ctx, id, func() error { return v.api.Delete(ctx, cloud.Path("volumes", id)) })
	if errors.Is(err, provider.ErrGone) {
		return nil
	} else if err != nil {
		return err
	}
	current, err := v.idle(ctx, id)
	if err == nil && !current.IsNull() {
		return fmt.Errorf("volume %s was not deleted and has the status %s%s", id, status(current), v.reason(ctx, id))
	}
	return err
}

func (v volume) request(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	if version, err := v.api.Version(ctx); err == nil && version < createFromBackup && r.Properties.Get("backup_id").Truthy() {
		return ir.Null(), provider.Invalid("backup_id", "this Cinder would ignore the backup and make an empty volume; it needs the microversion 3.%d", createFromBackup)
	}
	m, err := lookup.Build(ctx, v.cloud, r, types.VolumeRequest.Create)
	m["metadata"] = metadata(r)
	return types.VolumeRequest.Body(m), err
}

func (v volume) Create(ctx context.Context, r *provider.Resource) error {
	if r.Properties.Get("multiattach").Bool() {
		r.Warn("multiattach has no effect, as in Heat: choose a volume_type that allows it")
	}
	body, err := v.request(ctx, r)
	if err != nil {
		return err
	}
	_, err = mark.Create(ctx, v, r, func() (ir.Value, error) {
		reply, err := v.api.Post(ctx, "/volumes", body)
		return reply.Get("volume"), err
	})
	if err != nil {
		return err
	}
	restored := r.Properties.Get("backup_id").Truthy()
	if restored { // the backup's name and metadata may displace the mark
		err = r.Save(ctx)
	}
	current, readyErr := v.ready(ctx, r.ID)
	if err = cmp.Or(err, readyErr); err == nil && restored {
		current, err = v.label(ctx, r, labels(r))
	}
	if err == nil && !r.Properties.Get("read_only").IsNull() {
		err = v.setReadOnly(ctx, r)
	}
	describe(r, current)
	return err
}

// describe sets the attributes that only an update changes. Heat gives them as text.
func describe(r *provider.Resource, current ir.Value) {
	m := fields.Map{"display_name": current.Get("name"), "display_description": current.Get("description")}
	for _, key := range []string{"availability_zone", "bootable", "created_at", "encrypted", "multiattach", "size", "snapshot_id", "source_volid", "volume_type"} {
		m[key] = ir.String(current.Get(key).PythonText())
	}
	r.Attributes = m.Value()
}

func (v volume) Read(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, v, r)
	if err != nil {
		return err
	}
	return takeIn(r, current)
}

// takeIn is the rest of a Read, once there is a volume.
func takeIn(r *provider.Resource, current ir.Value) error {
	if strings.HasSuffix(status(current), "deleting") {
		return provider.ErrGoing
	}
	if strings.HasPrefix(status(current), "error") {
		r.Fault = fmt.Sprintf("volume %s has the status %s", r.ID, status(current))
	}
	describe(r, current)
	return nil
}

func (v volume) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	current, err := mark.Current(ctx, v, r)
	switch current = mark.Strip(current); attribute {
	case "show":
		return current, err
	case "metadata":
		return ir.String(current.Get("metadata").PythonJSON()), err
	case "metadata_values":
		return current.Get("metadata"), err
	case "attachments_list":
		return current.Get("attachments"), err
	}
	return ir.String(current.Get(attribute).PythonText()), err
}

func (v volume) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Delete(ctx, v, r)
}

func (v volume) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, v, r)
}
