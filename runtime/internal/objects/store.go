package objects

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/provider"
)

// stateContainer holds the state of all the project's stacks, as STACK/NAME.
const stateContainer = "hotc-state"

// ownStateContainer takes its place where it is another project's. Unless Ceph
// has tenants, all projects share one set of containers' names.
func ownStateContainer(c *cloud.Cloud) string { return stateContainer + "-" + c.ProjectID }

// HoldsState reports whether a container's name is one under which the project's state is kept.
func HoldsState(c *cloud.Cloud, container string) bool {
	return container == stateContainer || container == ownStateContainer(c)
}

type objectStore struct {
	cloud  *cloud.Cloud
	api    cloud.Service
	chosen *atomic.Value // the container's name, for messages
}

// Store returns a store in the project's object store.
func Store(c *cloud.Cloud) store.Store {
	return objectStore{c, c.Service(cloud.ObjectStore), &atomic.Value{}}
}

// HasStack reports whether the project's object store has a state for a stack. For a new
// stack it takes fewer requests than [Store] does, as it need not choose between the containers.
func HasStack(ctx context.Context, c *cloud.Cloud, stack string) (bool, error) {
	for _, in := range []string{stateContainer, ownStateContainer(c)} {
		_, err := c.Service(cloud.ObjectStore).Do(ctx, cloud.Request{Method: http.MethodGet, Path: cloud.Path(in, stack, store.Snapshot), Header: Newest(), Raw: true})
		if err == nil || cloud.Denied(err) { // the container may be another project's
			if _, err = Store(c).Get(ctx, stack, store.Snapshot); errors.Is(err, fs.ErrNotExist) {
				return false, nil
			}
			return err == nil, err
		} else if !cloud.HasStatus(err, http.StatusNotFound) {
			return false, err
		}
	}
	return false, nil
}

func (s objectStore) Where(stack, name string) string {
	chosen, _ := s.chosen.Load().(string)
	return fmt.Sprintf("object %s/%s of the Swift container %s", stack, name, cmp.Or(chosen, stateContainer))
}

// container returns the name of the container that has the state, or is to have it.
func (s objectStore) container(ctx context.Context) (string, error) {
	name, err := s.cloud.Remember("state container", func() (ir.Value, error) {
		name, err := s.choose(ctx)
		s.chosen.Store(name)
		return ir.String(name), err
	})
	return name.Text(), advised(err)
}

// advised tells a user to whom the store is closed how to do without it.
func advised(err error) error {
	if cloud.Denied(err) {
		return fmt.Errorf("%w; to keep the state elsewhere, give --state-dir a folder that outlives this run", err)
	}
	return err
}

// ErrPublic refuses a container for the state. With Ceph it may be another project's.
var ErrPublic = errors.New("anyone can read")

// choose stays with the project's own container once that exists, whatever
// becomes of the other. An administrator may see into another project's.
func (s objectStore) choose(ctx context.Context) (string, error) {
	own := ownStateContainer(s.cloud)
	header, err := Head(ctx, s.api, stateContainer)
	taken := cloud.HasStatus(err, http.StatusForbidden)
	if err != nil && !taken && !errors.Is(err, provider.ErrGone) {
		return stateContainer, err
	}
	switch ownHeader, ownErr := Head(ctx, s.api, own); {
	case ownErr == nil && isPublic(ownHeader):
		return own, fmt.Errorf("%w the container %s: make it private", ErrPublic, own)
	case ownErr == nil && err == nil:
		return own, s.refuseTwo(ctx)
	case ownErr == nil, taken && errors.Is(ownErr, provider.ErrGone):
		return own, nil
	case taken || !errors.Is(ownErr, provider.ErrGone) && !cloud.HasStatus(ownErr, http.StatusForbidden): // a user may be let into one container only
		return stateContainer, ownErr
	case isPublic(header):
		return stateContainer, fmt.Errorf("%w that container: make it private or, if it is another project's, create the container %s", ErrPublic, own)
	}
	return stateContainer, nil
}

// refuseTwo fails if the usual container is the project's too, since the stacks
// in it would be made a second time. An account lists only what it owns.
func (s objectStore) refuseTwo(ctx context.Context) error {
	names, err := list(ctx, s.api, "", url.Values{"prefix": {stateContainer}})
	if slices.Contains(names, stateContainer) {
		return fmt.Errorf("the project has both %s and %s: move all their objects into one, and delete the other", stateContainer, ownStateContainer(s.cloud))
	}
	return err
}

// isPublic reports whether a container is open to every user, or to a referrer, which anyone can claim to be.
func isPublic(header http.Header) bool {
	return slices.ContainsFunc(strings.Split(header.Get("X-Container-Read"), ","), func(reader string) bool {
		reader = strings.TrimSpace(reader)
		return reader == "*:*" || strings.HasPrefix(reader, ".r:") && !strings.HasPrefix(reader, ".r:-")
	})
}

func (s objectStore) Get(ctx context.Context, stack, name string) ([]byte, error) {
	in, err := s.container(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := s.api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: cloud.Path(in, stack, name), Header: Newest(), Raw: true})
	if cloud.HasStatus(err, http.StatusNotFound) {
		return nil, fmt.Errorf("%s: %w", s.Where(stack, name), fs.ErrNotExist)
	}
	return reply.Data, err
}

// write stores an object, and makes the container if that turns out to be missing.
func (s objectStore) write(ctx context.Context, stack, name string, data []byte, header map[string]string) error {
	in, err := s.container(ctx)
	if err != nil {
		return err
	}
	header["Content-Type"] = "application/octet-stream"
	header["ETag"] = fmt.Sprintf("%x", md5.Sum(data)) // Swift refuses an upload that arrives damaged
	request := cloud.Request{Method: http.MethodPut, Path: cloud.Path(in, stack, name), Data: data, Header: header}
	if err := Upload(ctx, s.api, request); !cloud.HasStatus(err, http.StatusNotFound) {
		return advised(err)
	}
	if _, err := s.api.Put(ctx, cloud.Path(in), ir.Null()); err != nil {
		return advised(err)
	}
	// A proxy may remember for some seconds that there was no container.
	return cloud.Insist(ctx, Patience, func() error { return Upload(ctx, s.api, request) }, http.StatusNotFound)
}

func (s objectStore) Put(ctx context.Context, stack, name string, data []byte) error {
	return s.write(ctx, stack, name, data, map[string]string{})
}

func (s objectStore) Create(ctx context.Context, stack, name string, data []byte) error {
	exists := fmt.Errorf("%s: %w", s.Where(stack, name), fs.ErrExist)
	// Ceph ignores If-None-Match, so look first.
	if _, err := s.Get(ctx, stack, name); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, exists)
	}
	err := s.write(ctx, stack, name, data, map[string]string{"If-None-Match": "*"})
	if !cloud.HasStatus(err, http.StatusPreconditionFailed) {
		return err
	}
	if stored, err := s.Get(ctx, stack, name); err == nil && bytes.Equal(stored, data) {
		return nil // a repeat met the request whose reply was lost
	}
	return exists
}

func (s objectStore) Delete(ctx context.Context, stack, name string) error {
	in, err := s.container(ctx)
	if err != nil {
		return err
	}
	return remove(ctx, s.api, cloud.Path(in, stack, name))
}

func (s objectStore) Stacks(ctx context.Context) ([]string, error) {
	in, err := s.container(ctx)
	if err != nil {
		return nil, err
	}
	names, err := list(ctx, s.api, in, url.Values{"delimiter": {"/"}})
	var stacks []string
	for _, name := range names {
		if stack, ok := strings.CutSuffix(name, "/"); ok {
			stacks = append(stacks, stack)
		}
	}
	return stacks, err
}
