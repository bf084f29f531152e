package labtest

import (
	"slices"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// AddMember gives the project a second member, and returns their login and their environment.
func (p *Project) AddMember() (*cloud.Cloud, []string) {
	p.t.Helper()
	name := p.Cloud.ProjectName + "-second"
	password := p.addUser(p.Cloud.ProjectID, name, "member")
	login, err := cloud.Open(p.t.Context(), map[string]string{
		"auth_url": p.admin.AuthURL, "username": name, "password": password, "project_id": p.Cloud.ProjectID, "user_domain_name": "Default",
	})
	p.must(err)
	return login, slices.Concat(p.Env, []string{"OS_USERNAME=" + name, "OS_PASSWORD=" + password})
}
