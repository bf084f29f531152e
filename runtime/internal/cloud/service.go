package cloud

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/ir"
)

// A Service is one API of a cloud. Paths are relative to its versioned endpoint.
type Service struct {
	cloud *Cloud
	kind  Kind
}

// Service returns an API. If the cloud lacks it, its calls fail.
func (c *Cloud) Service(kind Kind) Service { return Service{c, kind} }

// Do sends a request at the negotiated microversion.
func (s Service) Do(ctx context.Context, r Request) (Reply, error) {
	endpoint, err := s.Endpoint()
	if err != nil {
		return Reply{}, err
	}
	header, err := s.versionHeader(ctx, r.Version)
	if err != nil {
		return Reply{}, err
	}
	maps.Copy(header, r.Header)
	r.Header = header
	defer s.followFirst()()
	return s.cloud.send(ctx, s.cloud.client, s.kind, endpoint, r)
}

// followFirst gives the first request to a service a head start, and returns what ends that. A service asks Keystone
// about a token for each request until it has one answer, which costs more than most requests do.
func (s Service) followFirst() (answered func()) {
	const headStart = 50 * time.Millisecond
	lead, end := context.WithTimeout(context.Background(), headStart)
	if stored, follows := s.cloud.memos.LoadOrStore("first request to "+string(s.kind), lead); follows {
		first, _ := stored.(context.Context)
		<-first.Done()
	}
	return end
}

func (s Service) call(ctx context.Context, method, path string, body ir.Value) (ir.Value, error) {
	reply, err := s.Do(ctx, Request{Method: method, Path: path, Body: body})
	return reply.Body, err
}

// Get reads a JSON document.
func (s Service) Get(ctx context.Context, path string) (ir.Value, error) {
	return s.call(ctx, http.MethodGet, path, ir.Null())
}

// Post sends a request that is not repeated if its outcome is unknown. See Ensure.
func (s Service) Post(ctx context.Context, path string, body ir.Value) (ir.Value, error) {
	return s.call(ctx, http.MethodPost, path, body)
}

// Put sends a request that may be repeated.
func (s Service) Put(ctx context.Context, path string, body ir.Value) (ir.Value, error) {
	return s.call(ctx, http.MethodPut, path, body)
}

// Delete removes something. It is no error if that is gone already.
func (s Service) Delete(ctx context.Context, path string) error {
	_, err := s.call(ctx, http.MethodDelete, path, ir.Null())
	return Ignore(err, http.StatusNotFound)
}

// Show reads the object under a key of a document, or with no key the document
// itself. It gives null if there is none.
func (s Service) Show(ctx context.Context, path, key string) (ir.Value, error) {
	body, err := s.Get(ctx, path)
	if key != "" {
		body = body.Get(key)
	}
	if err == nil && body.IsNull() { // such as a page about maintenance
		return body, fmt.Errorf("%s answered GET %s without the object", s.kind, path)
	}
	return body, Ignore(err, http.StatusNotFound)
}

// List reads the list under a key, from all its pages. The filter is pairs of
// names and values.
func (s Service) List(ctx context.Context, path, key string, filter ...string) ([]ir.Value, error) {
	query := url.Values{}
	for pair := range slices.Chunk(filter, 2) {
		query.Add(pair[0], pair[1])
	}
	var items []ir.Value
	for seen := map[string]bool{}; !seen[query.Encode()]; {
		seen[query.Encode()] = true
		page, err := s.Get(ctx, strings.TrimSuffix(path+"?"+query.Encode(), "?"))
		if err != nil {
			return nil, err
		}
		list := page.Get(key)
		if list.Kind() != ir.ListKind {
			return nil, fmt.Errorf("%s answered GET %s without a list of %s", s.kind, path, key)
		}
		items = append(items, list.Items()...)
		// Only the link's query counts: behind a proxy its host is often wrong.
		_, next, more := strings.Cut(nextLink(page, key), "?")
		if !more || list.Len() == 0 {
			return items, nil
		}
		place, err := url.ParseQuery(next)
		if err != nil {
			return nil, fmt.Errorf("%s gave a bad link to the next page of %s: %w", s.kind, path, err)
		}
		maps.Copy(query, place) // the links of Octavia and Barbican leave the filter out
	}
	return nil, fmt.Errorf("the pages of %s's %s go round in a circle", s.kind, path)
}

// Named is List for the items of one name.
func (s Service) Named(ctx context.Context, path, key, name string, filter ...string) ([]ir.Value, error) {
	if s.kind == Image && strings.Contains(name, ":") { // Glance takes what is before a colon for an operator
		name = "eq:" + name
	}
	return s.List(ctx, path, key, append([]string{"name", name}, filter...)...)
}

func nextLink(page ir.Value, key string) string {
	for _, link := range page.Get(key + "_links").Items() {
		if link.Get("rel").Text() == "next" {
			return link.Get("href").Text()
		}
	}
	return cmp.Or(page.Get("next").Text(), page.Get("links", "next").Text())
}

// Path joins segments into a path, each as literal text.
func Path(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		if segment = url.PathEscape(segment); strings.Trim(segment, ".") == "" {
			segment = strings.ReplaceAll(segment, ".", "%2E")
		}
		path.WriteString("/" + segment)
	}
	return path.String()
}
