// Package nova provides the OS::Nova types.
package nova

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/neutron"
	"github.com/hotc-project/hotc/runtime/provider"
)

// The microversions of Nova that the providers depend on.
const (
	keyPairVersion    cloud.Version = 10 // has types and users, and still generates keys
	allConsoles       cloud.Version = 8
	networksRequired  cloud.Version = 37
	lastWithFlavorID  cloud.Version = 46
	tagsAtCreate      cloud.Version = 52
	lastWithFiles     cloud.Version = 56
	singleGroupPolicy cloud.Version = 64
)

// longestWait is how long a change waits for a server that is busy with another.
const longestWait = 2 * time.Minute

// A server's mark is a tag or, where Nova takes no more at a create, a metadata key.
type server struct {
	cloud *cloud.Cloud
	api   cloud.Service
	stack provider.Stack
	watch *watch
}

// Providers returns the provider of each type whose objects are Nova's.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	api := c.Service(cloud.Compute)
	return map[string]provider.Provider{
		types.Server: guest{server{c, api, stack, &watch{}}}, types.KeyPair: keyPair{c, api}, types.ServerGroup: serverGroup{c, api, stack}, types.Flavor: flavor{c, api},
	}
}

func serverPath(id string, below ...string) string {
	return cloud.Path("servers", id) + cloud.Path(below...)
}

func status(server ir.Value) string { return server.Get("status").Text() }

func task(server ir.Value) string { return server.Get("OS-EXT-STS:task_state").Text() }

// fault returns Nova's reason, if the server is in error.
func fault(server ir.Value) error {
	if status(server) != "ERROR" {
		return nil
	}
	reason := cmp.Or(server.Get("fault", "message").Text(), "no reason is given")
	return fmt.Errorf("server %s went into the status ERROR: %s", fields.ID(server), reason)
}

func (s server) Show(ctx context.Context, id string) (ir.Value, error) {
	current, err := s.api.Show(ctx, serverPath(id), "server")
	if status(current) == "DELETED" || status(current) == "SOFT_DELETED" {
		return ir.Null(), nil
	}
	return current, err
}

func (s server) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	version, err := s.api.Version(ctx)
	if err != nil {
		return nil, err
	}
	var filter []string
	if markedByTag(r, version) {
		filter = []string{"tags", r.Mark}
	}
	found, err := s.api.List(ctx, "/servers/detail", "servers", filter...)
	return fields.Where(found, mark.Carrier(r.Mark)), err
}

var errHalfDeleted = errors.New("Nova began to delete it, and failed") //nolint:staticcheck // Nova is a name

// halfDeleted is set in the Data of such a server, which may have lost its disks.
const halfDeleted = "half_deleted"

func (s server) Remove(ctx context.Context, id string) error {
	if err := cloud.Insist(ctx, longestWait, func() error { return s.api.Delete(ctx, serverPath(id)) }, http.StatusConflict); err != nil {
		return err
	}
	const doubts = 12 // polls, which take over ten seconds
	failing := 0      // for how many it has been in error and idle, as it also is just before it goes
	return cloud.Poll(ctx, func() (bool, error) {
		current, err := s.api.Show(ctx, serverPath(id), "server")
		switch {
		case err != nil || current.IsNull() || status(current) == "DELETED":
			return true, err
		case status(current) == "SOFT_DELETED":
			err := s.act(ctx, id, cloud.Request{Body: fields.Wrap("forceDelete", ir.Null()), Repeatable: true})
			return cloud.HasStatus(err, http.StatusForbidden), cloud.Ignore(err, http.StatusForbidden, http.StatusNotFound, http.StatusConflict)
		case fault(current) == nil || task(current) != "":
			failing = 0
		case failing < doubts:
			failing++
		default:
			return true, fmt.Errorf("%w: %w", errHalfDeleted, fault(current))
		}
		return false, nil
	})
}

// act sends one of a server's actions.
func (s server) act(ctx context.Context, id string, action cloud.Request) error {
	action.Method, action.Path = http.MethodPost, serverPath(id, "action")
	_, err := s.api.Do(ctx, action)
	return err
}

// isBusy counts UNKNOWN, which means that Nova cannot reach the server's cell, and shows next to nothing of it.
func isBusy(server ir.Value) bool {
	return task(server) != "" || slices.Contains([]string{"BUILD", "REBUILD", "RESIZE", "UNKNOWN"}, status(server))
}

// idle waits until the server is doing nothing, and returns it.
func (s server) idle(ctx context.Context, r *provider.Resource) (current ir.Value, err error) {
	err = cloud.Poll(ctx, func() (bool, error) {
		current, err = mark.Current(ctx, s, r)
		return !isBusy(current), err
	})
	return current, err
}

// boot makes or finds the server, and returns it once Nova has finished with it.
func (s server) boot(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	var request cloud.Request
	_, err := mark.Create(ctx, s, r, func() (made ir.Value, err error) {
		if request.Body.IsNull() { // built once, since that makes ports
			if request, err = s.bootRequest(ctx, r); err != nil {
				return ir.Null(), err
			}
		}
		reply, err := s.api.Do(ctx, request)
		return reply.Body.Get("server"), err
	})
	if err == nil {
		err = r.Save(ctx)
	}
	if err != nil {
		return ir.Null(), err
	}
	return s.booted(ctx, r)
}

// bootAlone starts again if a lost request has landed beside this one. Twins
// fight over ports and volumes, so even the one that looks well may lack some.
func (s server) bootAlone(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	current, err := s.boot(ctx, r)
	if err != nil || !r.Uncertain {
		return current, err
	}
	if all, err := s.Marked(ctx, r); err != nil || len(all) < 2 {
		return current, err
	}
	if err := s.Delete(ctx, r); err != nil {
		return ir.Null(), err
	}
	r.ID = ""
	return s.boot(ctx, r)
}

func (s server) Create(ctx context.Context, r *provider.Resource) error {
	current, err := s.bootAlone(ctx, r)
	if err = cmp.Or(err, fault(current)); err != nil {
		return err
	}
	if tags := r.Properties.Get("tags"); tags.Len() > 0 && current.Get("tags").Len() == 0 {
		if err := s.setTags(ctx, r); err != nil {
			return err
		}
	}
	r.Data = r.Data.With(bootImage, current.Get("image", "id"))
	describe(r, current)
	return s.notePorts(ctx, r)
}

func (s server) Read(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, s, r)
	if err != nil {
		return err
	}
	return takeIn(r, current)
}

// takeIn is the rest of a Read, once there is a server.
func takeIn(r *provider.Resource, current ir.Value) error {
	if strings.HasSuffix(task(current), "deleting") || fault(current) != nil && r.Data.Get(halfDeleted).Bool() {
		return provider.ErrGoing
	}
	if describe(r, current); fault(current) != nil {
		r.Fault = fault(current).Error()
	}
	return nil
}

func (s server) Delete(ctx context.Context, r *provider.Resource) error {
	if err := mark.Delete(ctx, s, r); err != nil {
		if errors.Is(err, errHalfDeleted) {
			r.Data = r.Data.With(halfDeleted, ir.Bool(true))
		}
		return err
	}
	return neutron.PortsFor(s.cloud, r).RemoveUnused(ctx, "")
}

func (s server) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	if err := mark.RemoveDuplicates(ctx, s, r); err != nil {
		return err
	}
	return neutron.PortsFor(s.cloud, r).RemoveUnused(ctx, r.ID)
}

// Snapshot makes an image with the server's physical name.
func (s server) Snapshot(ctx context.Context, r *provider.Resource) error {
	glance := s.cloud.Service(cloud.Image)
	image, err := mark.Snapshot(ctx,
		func() ([]ir.Value, error) { return glance.Named(ctx, "/images", "images", r.Name) },
		func(image ir.Value) bool {
			return slices.Contains([]string{"queued", "saving", "importing"}, status(image))
		},
		func() (ir.Value, error) {
			return ir.Null(), s.act(ctx, r.ID, cloud.Request{Body: fields.Map{"name": ir.String(r.Name)}.In("createImage")})
		})
	if err != nil {
		return cloud.Ignore(err, http.StatusNotFound)
	}
	return cloud.Poll(ctx, func() (bool, error) {
		current, err := glance.Show(ctx, cloud.Path("images", image), "")
		if err == nil && (current.IsNull() || status(current) == "killed") {
			err = errors.New("the snapshot of the server failed, so the server was kept")
		}
		return status(current) == "active", err
	})
}
