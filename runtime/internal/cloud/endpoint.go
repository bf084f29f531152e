package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	LoadBalancer  Kind = "load-balancer"
	DNS           Kind = "dns"
	KeyManager    Kind = "key-manager"
	FileShare     Kind = "sharev2"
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
	case Orchestration, CFN:
		return "Heat", ""
	case LoadBalancer:
		return "Octavia", "/v2"
	case DNS:
		return "Designate", "/v2"
	case KeyManager:
		return "Barbican", "/v1"
	case FileShare:
		return "Manila", "/v2/{project}"
	default:
		return string(k), ""
	}
}

// saysAbsent reports whether the body of a 404 is in the service's own words. That
// tells its reply from a proxy's where the request id has been taken off.
func (k Kind) saysAbsent(body string) bool {
	words := map[Kind][]string{
		Identity:      {"Could not find"},
		Compute:       {"itemNotFound"},
		Network:       {"NeutronError"},
		BlockStorage:  {"itemNotFound"},
		FileShare:     {"itemNotFound"},
		Image:         {"No image found"},
		ObjectStore:   {"<p>The resource could not be found.</p>", "NoSuchKey", "NoSuchBucket"}, // Swift's, and Ceph's
		Orchestration: {"EntityNotFound"},
		LoadBalancer:  {"faultstring", "The server could not comply with the request"}, // the second is for what is below a pool or a policy
		DNS:           {"_not_found"},
		KeyManager:    {"Secret not found", "container not found", "Order not found"},
	}
	return slices.ContainsFunc(words[k], func(word string) bool { return strings.Contains(body, word) })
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

// types returns the names that a catalog or a setting may have for the service, best first.
func (k Kind) types() []string {
	if k == BlockStorage {
		return []string{string(k), "volumev3", "block-store", "volume"}
	}
	if k == FileShare {
		return []string{string(k), "shared-file-system"}
	}
	return []string{string(k)}
}

// key returns the service's name in the keys of settings.
func (k Kind) key() string { return strings.ReplaceAll(string(k), "-", "_") }

// Switch returns the setting that, as in openstacksdk, is false for a service to be taken as absent.
func (k Kind) Switch() string { return "has_" + k.key() }

// setting returns the service's own value for a key, as compute_interface is Nova's for "interface".
func (s Service) setting(key string) (value string) {
	for _, name := range s.kind.types() {
		value = cmp.Or(value, s.cloud.settings[Kind(name).key()+"_"+key])
	}
	return value
}

// Endpoint returns the service's URL for the chosen region and interface.
func (s Service) Endpoint() (string, error) {
	c := s.cloud
	if key := s.kind.Switch(); c.settings.is(key, false) {
		return "", fmt.Errorf("the cloud has no %s: %s is set to false", s.kind, key)
	}
	if override := s.override(); override != "" {
		known := strings.NewReplacer("%(project_id)s", c.ProjectID, "%(tenant_id)s", c.ProjectID, "{project_id}", c.ProjectID, "{region_name}", c.Region)
		return s.kind.versioned(c.settings.filled(known.Replace(override)), c.ProjectID), nil
	}
	if s.kind == Identity {
		return c.AuthURL, nil
	}
	face := strings.TrimSuffix(cmp.Or(s.setting("interface"), c.settings.first("interface", "endpoint_type"), "public"), "URL")
	if address := s.inCatalog(face, s.region()); address != "" {
		return address, nil
	}
	return "", s.notListed(face)
}

// PublicEndpoint is Endpoint for an address that is handed on, as to a guest. The
// interface says how hotc reaches the cloud, and a guest is rarely on that network.
func (s Service) PublicEndpoint() (string, error) {
	if address := s.inCatalog("public", s.region()); address != "" && s.override() == "" {
		return address, nil
	}
	return s.Endpoint()
}

func (s Service) override() string {
	return cmp.Or(s.setting("endpoint_override"), s.setting("endpoint"))
}

func (s Service) region() string { return cmp.Or(s.setting("region_name"), s.cloud.Region) }

// inCatalog returns the service's versioned URL, or "".
func (s Service) inCatalog(face, region string) string {
	for _, name := range s.kind.types() {
		listed := s.cloud.listed(name, face, region)
		address := s.kind.versioned(listed, s.cloud.ProjectID)
		// Cinder's older APIs go by the same names.
		if listed != "" && (s.kind != BlockStorage || strings.HasSuffix(versionRoot(address), "/v3")) {
			return address
		}
	}
	return ""
}

// notListed names the setting that would find the service, if there is one. It is not guessed:
// a service in another region may be far away, and a state in another store is another state.
func (s Service) notListed(face string) error {
	key, found := "interface", slices.DeleteFunc([]string{"public", "internal", "admin"}, func(other string) bool { return s.inCatalog(other, s.region()) == "" })
	if len(found) == 0 {
		key, found = "region_name", slices.DeleteFunc(s.cloud.regions(""), func(other string) bool { return s.inCatalog(face, other) == "" })
	}
	if len(found) == 0 {
		return fmt.Errorf("the cloud has no %s: its catalog lists no %s endpoint of type %s in region %q", s.kind, face, string(s.kind), s.region())
	}
	key = s.kind.key() + "_" + key
	return fmt.Errorf("%s has no %s endpoint in region %q: set %s in clouds.yaml, or OS_%s, to one of %q", s.kind, face, s.region(), key, strings.ToUpper(key), found)
}

// regions returns those that the catalog has for a type of service, or with "" for any.
func (c *Cloud) regions(serviceType string) (found []string) {
	for _, entry := range c.catalog.Items() {
		for _, endpoint := range entry.Get("endpoints").Items() {
			if region := regionOf(endpoint); (serviceType == "" || entry.Get("type").Text() == serviceType) && !slices.Contains(found, region) {
				found = append(found, region)
			}
		}
	}
	return found
}

// listed returns a URL from the catalog, or "". One that has no region serves all.
func (c *Cloud) listed(serviceType, face, region string) (found string) {
	for _, entry := range c.catalog.Items() {
		for _, endpoint := range entry.Get("endpoints").Items() {
			switch {
			case entry.Get("type").Text() != serviceType || endpoint.Get("interface").Text() != face:
			case regionOf(endpoint) == region:
				return endpoint.Get("url").Text()
			case regionOf(endpoint) == "":
				found = endpoint.Get("url").Text()
			}
		}
	}
	return found
}
