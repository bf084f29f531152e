package nova

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

func (s server) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	newBootData := c.Has("user_data") && r.Properties.Get("user_data_update_policy").Text() == "REBUILD"
	settle := s.idle
	if c.Has("flavor") { // an interrupted run may have left a resize
		settle = s.confirmResize
	}
	if _, err := settle(ctx, r); err != nil {
		return err
	}
	for _, step := range []struct {
		property string
		due      bool
		run      func() error
	}{
		{"metadata", c.Has("metadata"), func() error { return s.setMetadata(ctx, r) }},
		{"tags", c.Has("tags"), func() error { return s.setTags(ctx, r) }},
		{"name", c.Has("name"), func() error { return s.rename(ctx, r) }},
		{"networks", c.Has("networks"), func() error { return s.rewire(ctx, r, c) }},
		{"security_groups", c.Has("security_groups"), func() error { return s.guard(ctx, r) }},
		{"flavor", c.Has("flavor"), func() error { return s.resize(ctx, r) }},
		{"image", c.Has("image") || newBootData, func() error { return s.rebuild(ctx, r, c, newBootData) }},
	} {
		if !step.due {
			continue
		}
		var placed *provider.Error
		if err := step.run(); errors.As(err, &placed) {
			return err
		} else if err != nil {
			return provider.At(err, step.property)
		}
	}
	if c.Has("admin_pass") && !c.Has("image") && !newBootData {
		if err := s.setPassword(ctx, r); err != nil {
			return provider.At(err, "admin_pass")
		}
	}
	return s.Read(ctx, r)
}

func (s server) setMetadata(ctx context.Context, r *provider.Resource) error {
	version, err := s.api.Version(ctx)
	if err == nil {
		_, err = s.api.Put(ctx, serverPath(r.ID, "metadata"), fields.Wrap("metadata", metadata(r, version)))
	}
	return err
}

func (s server) setTags(ctx context.Context, r *provider.Resource) error {
	_, err := s.api.Put(ctx, serverPath(r.ID, "tags"), fields.Wrap("tags", tags(r)))
	return err
}

func (s server) rename(ctx context.Context, r *provider.Resource) error {
	_, err := s.api.Put(ctx, serverPath(r.ID), fields.Map{"name": ir.String(r.NameOr("name"))}.In("server"))
	return err
}

func (s server) setPassword(ctx context.Context, r *provider.Resource) error {
	password := r.Properties.Get("admin_pass").Secret()
	if !password.Truthy() {
		return nil
	}
	return s.act(ctx, r.ID, cloud.Request{Body: fields.Map{"adminPass": password}.In("changePassword"), Repeatable: true})
}

// start sends an action that keeps the server busy for a while. If the reply is
// lost, begun says whether the server shows that it arrived.
func (s server) start(ctx context.Context, r *provider.Resource, action cloud.Request, begun func(ir.Value) bool) error {
	_, err := cloud.Ensure(ctx, func() (ir.Value, error) {
		return ir.Null(), cloud.Insist(ctx, longestWait, func() error { return s.act(ctx, r.ID, action) }, http.StatusConflict)
	}, func() (ir.Value, error) {
		current, err := mark.Current(ctx, s, r)
		return fields.First(fields.Where([]ir.Value{current}, begun)), err
	})
	return err
}

// confirmResize waits until the server is idle, with no resize left to confirm.
func (s server) confirmResize(ctx context.Context, r *provider.Resource) (current ir.Value, err error) {
	unconfirmed := func() bool { return err == nil && status(current) == "VERIFY_RESIZE" }
	if current, err = s.idle(ctx, r); !unconfirmed() {
		return current, err
	}
	// A repeat is refused, with one status or another.
	err = s.act(ctx, r.ID, cloud.Request{Body: fields.Wrap("confirmResize", ir.Null()), Repeatable: true})
	if cloud.Ignore(err, http.StatusBadRequest, http.StatusConflict) != nil {
		return current, err
	}
	err = cloud.Poll(ctx, func() (bool, error) {
		current, err = s.idle(ctx, r)
		return !unconfirmed(), err
	})
	return current, err
}

func (s server) hasFlavor(ctx context.Context, r *provider.Resource) (flavor ir.Value, has bool, err error) {
	if flavor, err = lookup.ID(ctx, s.cloud, lookup.Flavor, r.Properties.Get("flavor"), "flavor"); err != nil {
		return flavor, false, err
	}
	reply, err := s.api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: serverPath(r.ID), Version: lastWithFlavorID})
	return flavor, ir.Equal(reply.Body.Get("server", "flavor", "id"), flavor), err
}

func (s server) resize(ctx context.Context, r *provider.Resource) error {
	flavor, done, err := s.hasFlavor(ctx, r)
	if done || err != nil {
		return err
	}
	err = s.start(ctx, r, cloud.Request{Body: fields.Map{"flavorRef": flavor}.In("resize")}, func(current ir.Value) bool {
		return strings.Contains(status(current), "RESIZE")
	})
	if err != nil {
		return err
	}
	current, err := s.confirmResize(ctx, r)
	if err = cmp.Or(err, fault(current)); err != nil {
		return err
	}
	if _, done, err = s.hasFlavor(ctx, r); err == nil && !done {
		return fmt.Errorf("the resize failed and the server kept its flavor; `openstack server event list %s` may say why", r.ID)
	}
	return err
}

// rebuild gives the server a fresh disk from its image, and new user data if that is asked for.
func (s server) rebuild(ctx context.Context, r *provider.Resource, c provider.Change, newBootData bool) error {
	p := r.Properties
	m, imageErr := lookup.Build(ctx, s.cloud, r, types.ServerRequest.Update("image", "admin_pass", "personality"))
	image := m["imageRef"]
	version, versionErr := s.api.Version(ctx)
	current, err := mark.Current(ctx, s, r)
	if err = cmp.Or(imageErr, versionErr, err); err != nil {
		return err
	}
	if image.IsNull() {
		return errors.New("a server needs an image to be rebuilt from: give one, or set the update policy to REPLACE")
	}
	r.Data = r.Data.With(bootImage, image)
	hasImage := func(server ir.Value) bool { return ir.Equal(server.Get("image", "id"), image) }
	if hasImage(current) && !newBootData && fault(current) == nil {
		if c.Has("admin_pass") && c.Unfinished.IsNull() {
			return s.setPassword(ctx, r)
		}
		return nil
	}
	m["metadata"] = metadata(r, version)
	m.SetFilled("preserve_ephemeral", ir.Bool(p.Get("image_update_policy").Text() == "REBUILD_PRESERVE_EPHEMERAL"))
	if newBootData {
		if m["user_data"], err = s.userData(r); err != nil {
			return err
		}
	}
	err = s.start(ctx, r, cloud.Request{Body: m.In("rebuild"), Version: versionLimit(p)}, func(now ir.Value) bool {
		return status(now) == "REBUILD" || hasImage(now) && !hasImage(current)
	})
	if err != nil {
		return err
	}
	current, err = s.idle(ctx, r)
	return cmp.Or(err, fault(current))
}
