// Package labtest drives the built hotc against the lab in testdata/lab. Each
// test has a Keystone project of its own, so tests can run side by side.
package labtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// adminCloud is the lab's administrator, in its clouds.yaml.
const adminCloud = "lab-admin"

// A Project is a fresh project with one member, the key pair "demo" and the
// network "private". It is removed when the test ends.
type Project struct {
	// Cloud is the member's login, for looking and for meddling.
	Cloud *cloud.Cloud
	// Env is the environment of the commands that run in the project.
	Env []string
	// Backend runs the project's stacks. Empty means openstack.
	Backend string
	// Secrets are the flags that give Replay the values which a plan leaves out.
	Secrets []string

	t        *testing.T
	admin    *cloud.Cloud
	operator []string // what hotc's environment has on top of Env
	existing string   // the ids that a snapshot leaves out
}

// NewProject makes a project. The environment must be that of `lab env`.
func NewProject(t *testing.T) *Project {
	t.Helper()
	admin, err := cloud.Connect(t.Context(), adminCloud)
	if err != nil {
		t.Fatalf("%v\nstart the lab and run: eval \"$(testdata/lab/lab env)\"", err)
	}
	p := &Project{t: t, admin: admin}
	name := "test-" + strings.ToLower(rand.Text()[:12])
	project := p.make(admin.Service(cloud.Identity), "/projects", `{"project": {"name": %q, "domain_id": "default"}}`, name)
	password := p.addUser(project, name, "member")

	settings := map[string]string{
		"auth_url": admin.AuthURL, "username": name, "password": password, "project_name": name,
		"user_domain_name": "Default", "project_domain_name": "Default",
	}
	p.Cloud, err = cloud.Open(t.Context(), settings)
	p.must(err)
	p.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OS_CLOUD=") })
	for key, value := range settings {
		p.Env = append(p.Env, "OS_"+strings.ToUpper(key)+"="+value)
	}
	t.Cleanup(func() { p.removeDefaults(admin) })
	p.seed()
	t.Cleanup(p.sweep)
	return p
}

func (p *Project) addUser(project, name, role string) (password string) {
	p.t.Helper()
	keystone, password := p.admin.Service(cloud.Identity), rand.Text()
	user := p.make(keystone, "/users", `{"user": {"name": %q, "password": %q, "domain_id": "default"}}`, name, password)
	roles, err := keystone.List(p.t.Context(), "/roles", "roles", "name", role)
	p.must(err)
	_, err = keystone.Put(p.t.Context(), cloud.Path("projects", project, "users", user, "roles", roles[0].Get("id").Text()), ir.Null())
	p.must(err)
	return password
}

// RunAsAdmin has hotc run as an administrator of the project, which a provider
// network needs. Snapshots stay the member's, who sees no other project.
func (p *Project) RunAsAdmin() {
	p.t.Helper()
	p.operator = p.LoginAs("admin")
}

// asHotc logs in as the user that hotc runs as.
func (p *Project) asHotc() *cloud.Cloud {
	p.t.Helper()
	settings := map[string]string{}
	for _, variable := range p.HotcEnv() {
		name, value, _ := strings.Cut(variable, "=")
		if key, ok := strings.CutPrefix(name, "OS_"); ok {
			settings[strings.ToLower(key)] = value
		}
	}
	c, err := cloud.Open(p.t.Context(), settings)
	p.must(err)
	return c
}

// LoginAs adds a user with a role, and returns the variables that log in as that one.
func (p *Project) LoginAs(role string) []string {
	p.t.Helper()
	name := p.Cloud.ProjectName + "-" + role
	return []string{"OS_USERNAME=" + name, "OS_PASSWORD=" + p.addUser(p.Cloud.ProjectID, name, role)}
}

// Admin returns the login of the lab's administrator.
func (p *Project) Admin() *cloud.Cloud { return p.admin }

func (p *Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// make creates an object that goes when the test ends, and returns its id.
func (p *Project) make(api cloud.Service, path, format string, args ...any) string {
	p.t.Helper()
	body, err := ir.ParseJSON(fmt.Sprintf(format, args...))
	p.must(err)
	reply, err := api.Do(p.t.Context(), cloud.Request{Method: http.MethodPost, Path: path, Body: body, Version: 1})
	p.must(err)
	made := reply.Body.Get(body.Keys()[0])
	id := cmp.Or(made.Get("id").Text(), made.Get("name").Text())
	p.t.Cleanup(func() { p.remove(api, path+cloud.Path(id)) })
	return id
}

func (p *Project) remove(api cloud.Service, path string) {
	if err := api.Delete(context.WithoutCancel(p.t.Context()), path); err != nil {
		p.t.Errorf("cleaning up: %v", err)
	}
}

func (p *Project) seed() {
	neutron := p.Cloud.Service(cloud.Network)
	p.make(p.Cloud.Service(cloud.Compute), "/os-keypairs", `{"keypair": {"name": "demo"}}`)
	network := p.make(neutron, "/networks", `{"network": {"name": "private"}}`)
	p.make(neutron, "/subnets", `{"subnet": {"name": "private-subnet", "network_id": %q, "ip_version": 4, "cidr": "10.0.0.0/20"}}`, network)
	p.existing = p.script("snapshot", "", "--ids")
}

// removeDefaults deletes what appears in a project unasked: the default security
// group, and hotc's container, which must be empty by now.
func (p *Project) removeDefaults(admin *cloud.Cloud) {
	p.remove(p.Cloud.Service(cloud.ObjectStore), "/hotc-state")
	neutron := admin.Service(cloud.Network)
	groups, err := neutron.List(context.WithoutCancel(p.t.Context()), "/security-groups", "security_groups", "project_id", p.Cloud.ProjectID)
	p.must(err)
	for _, group := range groups {
		p.remove(neutron, cloud.Path("security-groups", group.Get("id").Text()))
	}
}
