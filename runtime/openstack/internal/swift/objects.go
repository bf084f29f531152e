package swift

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// patience is how long a change waits for Swift's listings and caches to catch up.
const patience = 30 * time.Second

// newest makes Swift ask every replica. Without it a read may be stale.
func newest() map[string]string { return map[string]string{"X-Newest": "true"} }

func objectPath(container, object string) string {
	return cloud.Path(container) + cloud.Path(strings.Split(object, "/")...)
}

// upload writes an object. Swift answers 202, and stores nothing, while it has a
// write with a later time, as it does if its proxies' clocks differ.
func upload(ctx context.Context, api cloud.Service, request cloud.Request) error {
	return cloud.Insist(ctx, patience, func() error {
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
	return cloud.Insist(ctx, patience, func() error { return api.Delete(ctx, path) }, http.StatusConflict)
}

// removeContainer deletes a container, after the objects in it if mayEmpty allows.
// A listing may lag, so it starts again while the container is not empty.
func removeContainer(ctx context.Context, api cloud.Service, container string, mayEmpty func(objects int) error) error {
	const parallel = 8
	return cloud.Insist(ctx, patience, func() error {
		names, err := list(ctx, api, container, url.Values{})
		if err = cmp.Or(err, mayEmpty(len(names))); err != nil {
			return err
		}
		group, running := errgroup.WithContext(ctx)
		group.SetLimit(parallel)
		for _, name := range names {
			group.Go(func() error { return api.Delete(running, objectPath(container, name)) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		return api.Delete(ctx, cloud.Path(container))
	}, http.StatusConflict)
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
