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

	"github.com/gophercloud/gophercloud/v2"

	"github.com/hotc-project/hotc/ir"
)

// A Kind is a type of service, as the catalog names it.
type Kind string

// The services that hotc calls.
const (
	Identity      Kind = "identity"
	Compute       Kind = "compute"
	Network       Kind = "network"
	BlockStorage  Kind = "block-storage"
	Image         Kind = "image"
	ObjectStore   Kind = "object-store"
	Orchestration Kind = "orchestration"
	CFN           Kind = "cloudformation"
)

// facts returns the service's usual name, and the path of the API that hotc speaks.
func (k Kind) facts() (name, path string) {
	switch k {
	case Identity:
		return "Keystone", "/v3"
	case Compute:
		return "Nova", "/v2.1"
	case Network:
		return "Neutron", "/v2.0"
	case BlockStorage:
		return "Cinder", "/v3/{project}"
	case Image:
		return "Glance", "/v2"
	case ObjectStore:
		return "Swift", ""
	default:
		return "Heat", ""
	}
}

// String returns the service's usual name, such as Nova.
func (k Kind) String() string {
	name, _ := k.facts()
	return name
}

// versioned completes an endpoint that the catalog gives without a version.
func (k Kind) versioned(endpoint, project string) string {
	endpoint = strings.TrimRight(endpoint, "/")
	if versionRoot(endpoint) != "" {
		return endpoint
	}
	_, path := k.facts()
	return endpoint + strings.ReplaceAll(path, "{project}", project)
}

// versionRoot returns the endpoint up to its version, or "" if it has none.
func versionRoot(endpoint string) string {
	const pathStart = 3 // after the scheme, its slashes and the host
	parts := strings.Split(endpoint, "/")
	for i := pathStart; i < len(parts); i++ {
		if number, ok := strings.CutPrefix(parts[i], "v"); ok && number != "" && strings.Trim(number, "0123456789.") == "" {
			return strings.Join(parts[:i+1], "/")
		}
	}
	return ""
}

// A Service is one API of a cloud. Paths are relative to its versioned endpoint.
type Service struct {
	cloud *Cloud
	kind  Kind
}

// Service returns an API. If the cloud lacks it, its calls fail.
func (c *Cloud) Service(kind Kind) Service { return Service{c, kind} }

// Endpoint returns the service's URL for the chosen region and interface.
func (s Service) Endpoint() (string, error) {
	c, prefix := s.cloud, strings.ReplaceAll(string(s.kind), "-", "_")
	if override := c.settings[prefix+"_endpoint_override"]; override != "" {
		return s.kind.versioned(strings.ReplaceAll(override, "%(project_id)s", c.ProjectID), c.ProjectID), nil
	}
	if s.kind == Identity {
		return c.AuthURL, nil
	}
	types := []string{string(s.kind)}
	if s.kind == BlockStorage {
		types = append(types, "volumev3")
	}
	face := strings.TrimSuffix(cmp.Or(c.settings.first(prefix+"_interface", "interface", "endpoint_type"), "public"), "URL")
	for _, entry := range c.catalog.Items() {
		if !slices.Contains(types, entry.Get("type").Text()) {
			continue
		}
		for _, endpoint := range entry.Get("endpoints").Items() {
			if region := regionOf(endpoint); endpoint.Get("interface").Text() == face && (region == c.Region || region == "") {
				return s.kind.versioned(endpoint.Get("url").Text(), c.ProjectID), nil
			}
		}
	}
	return "", fmt.Errorf("the cloud has no %s: its catalog lists no %s endpoint of type %s in region %q", s.kind, face, string(s.kind), c.Region)
}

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
	return s.cloud.send(ctx, s.cloud.client, s.kind, endpoint, r)
}

// DoAnonymously sends a request with no token, as a guest does.
func (s Service) DoAnonymously(ctx context.Context, r Request) (Reply, error) {
	endpoint, err := s.Endpoint()
	if err != nil {
		return Reply{}, err
	}
	return s.cloud.send(ctx, &gophercloud.ProviderClient{HTTPClient: s.cloud.client.HTTPClient}, s.kind, endpoint, r)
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
		if query, err = url.ParseQuery(next); err != nil {
			return nil, fmt.Errorf("%s gave a bad link to the next page of %s: %w", s.kind, path, err)
		}
	}
	return nil, fmt.Errorf("the pages of %s's %s go round in a circle", s.kind, path)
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
