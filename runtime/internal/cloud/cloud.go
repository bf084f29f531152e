// Package cloud is the connection to one project of an OpenStack cloud:
// credentials, endpoints, retries, paging, microversions and errors. Requests
// go through gophercloud's client, with ir.Value bodies.
package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/hotc-project/hotc/internal/logins"
	"github.com/hotc-project/hotc/ir"
)

// A Cloud is a login to one project in one region. It is safe for concurrent use.
type Cloud struct {
	AuthURL, Region        string
	ProjectID, ProjectName string
	UserID                 string
	// Roles names the user's roles in the project, in order.
	Roles []string
	// Delegated is set if the token comes from an application credential.
	Delegated bool

	settings settings
	client   *gophercloud.ProviderClient
	catalog  ir.Value
	memos    *sync.Map // key to *memo
	runMemos *sync.Map // the same, for what may change between runs
}

// Connect logs in to the named cloud of clouds.yaml, or with no name to the one
// that the environment describes.
func Connect(ctx context.Context, name string) (*Cloud, error) {
	return Choice{Cloud: name}.Connect(ctx)
}

// Connect logs in, unless the context shares a login that was made for the same choice.
func (c Choice) Connect(ctx context.Context) (*Cloud, error) {
	return logins.Reuse(ctx, c, func() (*Cloud, error) {
		s, err := loadSettings(c)
		if err != nil {
			return nil, err
		}
		return Open(ctx, s)
	})
}

// Open logs in with settings under the keys of clouds.yaml, those of "auth" among them.
func Open(ctx context.Context, values map[string]string) (c *Cloud, err error) {
	s := settings(values)
	address := s.filled(s["auth_url"])
	if !isAddress(address) {
		return nil, errors.New("auth_url must be Keystone's address, such as https://cloud.example:5000/v3")
	}
	c = &Cloud{settings: s, client: &gophercloud.ProviderClient{}, memos: &sync.Map{}, runMemos: &sync.Map{}}
	c.AuthURL = keystoneAt(address)
	if c.client.HTTPClient, err = s.httpClient(); err != nil {
		return nil, err
	}
	c.client.UseTokenLock()
	c.client.UserAgent.Prepend("hotc")
	t, err := c.login(ctx, false)
	if err != nil {
		return nil, fmt.Errorf("cannot log in at %s: %w", c.AuthURL, err)
	}
	c.ProjectID, c.ProjectName = t.project("id"), t.project("name")
	c.UserID, c.catalog = t.about.Get("user", "id").Text(), t.about.Get("catalog")
	c.Roles = t.roles()
	_, c.Delegated = t.about.Lookup("application_credential")
	return c, cmp.Or(c.use(t), c.chooseRegion())
}

// isAddress reports whether a text is a URL with a host, and with no password that a message could show.
func isAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil
}

// keystoneAt returns the endpoint that an auth_url stands for.
func keystoneAt(address string) string {
	return Identity.versioned(strings.TrimSuffix(strings.TrimRight(address, "/"), "/v2.0"), "")
}

// chooseRegion settles on one region, so that state can name it: the one that is
// set, or else the only one that has Nova. The order of a catalog may change.
func (c *Cloud) chooseRegion() error {
	regions, withNova := c.regions(""), slices.DeleteFunc(c.regions(string(Compute)), func(region string) bool { return region == "" })
	switch wanted := c.settings["region_name"]; {
	case wanted == "" && len(withNova) > 1:
		return fmt.Errorf("the cloud has Nova in the regions %q, and none is set: name one with OS_REGION_NAME, or with region_name in clouds.yaml", withNova)
	case wanted != "" && len(regions) > 0 && !slices.Contains(regions, wanted):
		return fmt.Errorf("the cloud has no region %q, only %q", wanted, regions)
	default:
		c.Region = cmp.Or(wanted, cmp.Or(withNova...), cmp.Or(regions...))
		return nil
	}
}

func regionOf(endpoint ir.Value) string {
	return cmp.Or(endpoint.Get("region_id").Text(), endpoint.Get("region").Text())
}

type memo struct {
	sync.Mutex
	value ir.Value
	known bool
}

// Remember computes a value once for each key. A failure is not remembered.
func (c *Cloud) Remember(key string, compute func() (ir.Value, error)) (ir.Value, error) {
	return memoIn(c.memos, "value "+key).get(compute)
}

// ForRun returns the same login, with nothing remembered for a run.
func (c *Cloud) ForRun() *Cloud {
	fresh := *c
	fresh.runMemos = &sync.Map{}
	return &fresh
}

// RememberForRun is Remember for what may change between runs, such as the id of a name.
func (c *Cloud) RememberForRun(key string, compute func() (ir.Value, error)) (ir.Value, error) {
	return memoIn(c.runMemos, key).get(compute)
}

func (m *memo) get(compute func() (ir.Value, error)) (ir.Value, error) {
	m.Lock()
	defer m.Unlock()
	if !m.known {
		value, err := compute()
		if err != nil {
			return ir.Null(), err
		}
		m.value, m.known = value, true
	}
	return m.value, nil
}

// Turn makes this process's changes to one object take turns. It returns the
// function that ends the turn.
func (c *Cloud) Turn(object string) (end func()) {
	m := memoIn(c.memos, "turn "+object)
	m.Lock()
	return m.Unlock
}

func memoIn(memos *sync.Map, key string) *memo {
	stored, _ := memos.LoadOrStore(key, &memo{})
	m, _ := stored.(*memo)
	return m
}
