// Package glance provides the OS::Glance types.
package glance

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// An image's id is chosen and saved before the image is made, so Glance refuses
// a repeat. Its mark is a tag, and tells it from someone else's with that id.
type image struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

// Image provides OS::Glance::WebImage and OS::Glance::Image. The second was made
// for an API that Glance no longer has, so its location is downloaded too.
func Image(c *cloud.Cloud) provider.Provider { return image{c, c.Service(cloud.Image)} }

func imagePath(id string, below ...string) string {
	return cloud.Path("images", id) + cloud.Path(below...)
}

func status(image ir.Value) string { return image.Get("status").Text() }

func (i image) Show(ctx context.Context, id string) (ir.Value, error) {
	return i.api.Show(ctx, imagePath(id), "")
}

// idFor returns the UUID that belongs to a mark.
func idFor(mark string) string {
	b := sha256.Sum256([]byte(mark))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

// record returns the fields that properties give an image.
func record(properties ir.Value, mark string) fields.Map {
	m := fields.Of(types.ImageRequest.Create(trait.Input{Properties: properties}).Value())
	m["tags"] = fields.Strings(append(fields.Texts(properties.Get("tags")), mark)...)
	return m
}

func (i image) Create(ctx context.Context, r *provider.Resource) error {
	r.ID = cmp.Or(r.Properties.Get("id").Text(), idFor(r.Mark))
	if err := r.Save(ctx); err != nil {
		return err
	}
	m := record(r.Properties, r.Mark)
	m["id"] = ir.String(r.ID)
	_, err := i.api.Do(ctx, cloud.Request{Method: http.MethodPost, Path: "/images", Body: m.Value(), Repeatable: true})
	if cloud.Ignore(err, http.StatusConflict) != nil {
		return err
	}
	current, showErr := i.Show(ctx, r.ID)
	if showErr != nil || !mark.On(current, r.Mark) {
		return cmp.Or(showErr, err, provider.ErrGone)
	}
	if err := i.download(ctx, r, current); err != nil {
		return provider.At(err, "location")
	}
	if r.Properties.Get("members").Len() > 0 {
		if err := i.share(ctx, r); err != nil {
			return provider.At(err, "members")
		}
	}
	if active := r.Properties.Get("active"); active.IsNull() || active.Bool() {
		return nil
	}
	return i.activate(ctx, r)
}

func failed(image ir.Value) bool {
	return status(image) == "killed" || status(image) == "queued" && image.Get("os_glance_failed_import").Truthy()
}

// download has Glance fetch the image's data, unless it is doing so, and waits for it.
func (i image) download(ctx context.Context, r *provider.Resource, current ir.Value) (err error) {
	begun := func(now ir.Value) bool {
		return status(now) != "queued" || now.Get("os_glance_import_task").Truthy() || failed(now)
	}
	if !begun(current) {
		body := fields.Map{"name": ir.String("web-download"), "uri": r.Properties.Get("location")}.In("method")
		_, err = cloud.Ensure(ctx, func() (ir.Value, error) { return i.api.Post(ctx, imagePath(r.ID, "import"), body) }, func() (ir.Value, error) {
			now, err := mark.Current(ctx, i, r)
			return fields.First(fields.Where([]ir.Value{now}, begun)), err
		})
	}
	if err != nil {
		return err
	}
	return cloud.Poll(ctx, func() (bool, error) {
		now, err := mark.Current(ctx, i, r)
		if err == nil && (failed(now) || status(now) == "queued") {
			err = i.importFault(ctx, now)
		}
		return status(now) == "active" || status(now) == "deactivated", err
	})
}

// importFault says why an import failed, or gives nil if it has not. Some
// failures show only in the image's task.
func (i image) importFault(ctx context.Context, current ir.Value) error {
	tasks, _ := i.api.List(ctx, imagePath(fields.ID(current), "tasks"), "tasks") // older releases have none
	if failures := fields.Where(tasks, fields.Has("status", "failure")); len(failures) > 0 {
		return fmt.Errorf("the image could not be imported: %s (request id %s)", failures[0].Get("message").Text(), failures[0].Get("request_id").Text())
	}
	if failed(current) {
		return errors.New("the image could not be imported: check that Glance can reach its location")
	}
	return nil
}

func (i image) Read(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, i, r)
	return cmp.Or(err, takeIn(r, current))
}

// takeIn is the rest of a Read, once there is an image.
func takeIn(r *provider.Resource, current ir.Value) error {
	switch {
	case status(current) == "deleted":
		return provider.ErrGone
	case status(current) == "pending_delete":
		return provider.ErrGoing
	case failed(current):
		r.Fault = fmt.Sprintf("image %s has no data, and has the status %s", r.ID, status(current))
	}
	return nil
}

func (i image) Fetch(ctx context.Context, r *provider.Resource, _ string) (ir.Value, error) {
	current, err := mark.Current(ctx, i, r)
	return mark.Strip(current), err
}

func (i image) Delete(ctx context.Context, r *provider.Resource) error {
	if r.Created {
		return mark.Release(r, func() error { return i.remove(ctx, r.ID) })
	}
	if r.ID == "" {
		return nil
	}
	current, err := i.Show(ctx, r.ID)
	if err != nil || !mark.On(current, r.Mark) {
		return err
	}
	// Protection is for an image that has its data.
	if err := i.patch(ctx, current, fields.Map{"protected": ir.Bool(false)}); err != nil {
		return err
	}
	return i.remove(ctx, r.ID)
}

// remove waits a while for the image's users. On Ceph a disk is a clone of its
// image, and may outlive its server or volume by some seconds.
func (i image) remove(ctx context.Context, id string) error {
	const longestWait = 30 * time.Second
	return cloud.Insist(ctx, longestWait, func() error { return i.api.Delete(ctx, imagePath(id)) }, http.StatusConflict)
}
