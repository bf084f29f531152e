// Package objects has the calls to an object store, Swift's or Ceph's, and the store
// that keeps stacks' state there.
package objects

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Patience is how long a change waits for Swift's listings and caches to catch up.
const Patience = 30 * time.Second

// Newest makes Swift ask every replica. Without it a read may be stale.
func Newest() map[string]string { return map[string]string{"X-Newest": "true"} }

// Path returns the path of an object, whose name may have slashes.
func Path(container, object string) string {
	return cloud.Path(container) + cloud.Path(strings.Split(object, "/")...)
}

// Head reads a container's settings, or gives [provider.ErrGone].
func Head(ctx context.Context, api cloud.Service, container string) (http.Header, error) {
	reply, err := api.Do(ctx, cloud.Request{Method: http.MethodHead, Path: cloud.Path(container), Header: Newest()})
	if cloud.HasStatus(err, http.StatusNotFound) {
		err = provider.ErrGone
	}
	return reply.Header, err
}

// Upload writes an object. Swift answers 202, and stores nothing, while it has a
// write with a later time, as it does if its proxies' clocks differ.
func Upload(ctx context.Context, api cloud.Service, request cloud.Request) error {
	return cloud.Insist(ctx, Patience, func() error {
		reply, err := api.Do(ctx, request)
		if reply.Status == http.StatusAccepted {
			return &cloud.Error{
				Service: cloud.ObjectStore, Method: request.Method, Path: request.Path, Status: reply.Status,
				Message: "the write was dropped for one with a later time",
			}
		}
		return err
	}, http.StatusAccepted)
}

// remove deletes an object. A later write makes Swift answer 409 here.
func remove(ctx context.Context, api cloud.Service, path string) error {
	return cloud.Insist(ctx, Patience, func() error { return api.Delete(ctx, path) }, http.StatusConflict)
}

// RemoveContainer deletes a container, after the objects in it if mayEmpty allows.
// A listing may lag, so it starts again while the container is not empty.
func RemoveContainer(ctx context.Context, api cloud.Service, container string, mayEmpty func(objects int) error) error {
	const atOnce = 8
	return cloud.Insist(ctx, Patience, func() error {
		names, err := list(ctx, api, container, url.Values{})
		if err = cmp.Or(err, mayEmpty(len(names))); err != nil {
			return err
		}
		running, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		err = parallel.Each(atOnce, names, func(_ int, name string) error {
			if err := api.Delete(running, Path(container, name)); err != nil {
				stop(err)
			}
			return context.Cause(running)
		})
		if err != nil {
			return err
		}
		return api.Delete(ctx, cloud.Path(container))
	}, http.StatusConflict)
}

// list returns the names of the entries.
func list(ctx context.Context, api cloud.Service, container string, query url.Values) ([]string, error) {
	entries, err := Entries(ctx, api, container, query)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entryName(entry)
	}
	return names, err
}

func entryName(entry ir.Value) string {
	return cmp.Or(entry.Get("name").Text(), entry.Get("subdir").Text())
}

// Entries returns the listing of a container, from all pages. A missing container has none.
func Entries(ctx context.Context, api cloud.Service, container string, query url.Values) ([]ir.Value, error) {
	var entries []ir.Value
	query.Set("format", "json")
	for {
		reply, err := api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: cloud.Path(container) + "?" + query.Encode(), Header: Newest()})
		if len(reply.Data) > 0 && reply.Body.Kind() != ir.ListKind { // such as a page about maintenance
			return nil, fmt.Errorf("%s answered GET %s without a list", cloud.ObjectStore, cloud.Path(container))
		}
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
