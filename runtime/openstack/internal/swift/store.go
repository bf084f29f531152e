// Package swift provides OS::Swift::Container, the store that keeps state in
// Swift, and the temp URLs through which guests fetch deployments and send signals.
package swift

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
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/store"
)

// stateContainer holds the state of all the project's stacks, as STACK/NAME.
const stateContainer = "hotc-state"

type objectStore struct{ api cloud.Service }

// Store returns a store in the project's object store.
func Store(c *cloud.Cloud) store.Store { return objectStore{c.Service(cloud.ObjectStore)} }

func (objectStore) Where(stack, name string) string {
	return fmt.Sprintf("object %s/%s of the Swift container %s", stack, name, stateContainer)
}

// newest makes Swift ask every replica. Without it a read may be stale.
func newest() map[string]string { return map[string]string{"X-Newest": "true"} }

func (s objectStore) Get(ctx context.Context, stack, name string) ([]byte, error) {
	reply, err := s.api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: cloud.Path(stateContainer, stack, name), Header: newest(), Raw: true})
	if cloud.HasStatus(err, http.StatusNotFound) {
		return nil, fmt.Errorf("%s: %w", s.Where(stack, name), fs.ErrNotExist)
	}
	return reply.Data, err
}

// write stores an object, and makes the container if that turns out to be missing.
func (s objectStore) write(ctx context.Context, stack, name string, data []byte, header map[string]string) error {
	header["Content-Type"] = "application/octet-stream"
	header["ETag"] = fmt.Sprintf("%x", md5.Sum(data)) // Swift refuses an upload that arrives damaged
	request := cloud.Request{Method: http.MethodPut, Path: cloud.Path(stateContainer, stack, name), Data: data, Header: header}
	_, err := s.api.Do(ctx, request)
	if !cloud.HasStatus(err, http.StatusNotFound) {
		return err
	}
	if _, err := s.api.Put(ctx, cloud.Path(stateContainer), ir.Null()); err != nil {
		return err
	}
	// A proxy may remember for some seconds that there was no container.
	return cloud.Insist(ctx, patience, func() error {
		_, err := s.api.Do(ctx, request)
		return err
	}, http.StatusNotFound)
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
	return s.api.Delete(ctx, cloud.Path(stateContainer, stack, name))
}

func (s objectStore) Stacks(ctx context.Context) ([]string, error) {
	names, err := list(ctx, s.api, stateContainer, url.Values{"delimiter": {"/"}})
	var stacks []string
	for _, name := range names {
		if stack, ok := strings.CutSuffix(name, "/"); ok {
			stacks = append(stacks, stack)
		}
	}
	return stacks, err
}

// list returns the names in a container, from all pages. A missing container has none.
func list(ctx context.Context, api cloud.Service, container string, query url.Values) ([]string, error) {
	entries, err := listEntries(ctx, api, container, query)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entryName(entry)
	}
	return names, err
}

func entryName(entry ir.Value) string {
	return cmp.Or(entry.Get("name").Text(), entry.Get("subdir").Text())
}

func listEntries(ctx context.Context, api cloud.Service, container string, query url.Values) ([]ir.Value, error) {
	var entries []ir.Value
	query.Set("format", "json")
	for {
		reply, err := api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: cloud.Path(container) + "?" + query.Encode(), Header: newest()})
		marker := query.Get("marker")
		for _, entry := range reply.Body.Items() {
			if name := entryName(entry); name > marker {
				entries = append(entries, entry)
				query.Set("marker", name)
			}
		}
		if err != nil || query.Get("marker") == marker {
			return entries, cloud.Ignore(err, http.StatusNotFound)
		}
	}
}
