package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/hotc-project/hotc/ir"
)

// login asks Keystone for a token, and returns it with its description.
func (c *Cloud) login(ctx context.Context) (id string, token ir.Value, err error) {
	request, err := c.settings.loginRequest()
	if err != nil {
		return "", ir.Null(), err
	}
	// A client of its own, since the main one waits while it is being renewed.
	client := &gophercloud.ProviderClient{HTTPClient: c.client.HTTPClient, UserAgent: c.client.UserAgent}
	reply, err := c.send(ctx, client, Identity, c.AuthURL, request)
	if err != nil {
		return "", ir.Null(), err
	}
	token = reply.Body.Get("token")
	if token.Get("project", "id").Text() == "" {
		return "", ir.Null(), errors.New("the token is for no project: set project_name or project_id")
	}
	return cmp.Or(reply.Header.Get("X-Subject-Token"), c.settings["token"]), token, nil
}

func (c *Cloud) renew(ctx context.Context) error {
	id, _, err := c.login(ctx)
	if err == nil {
		c.client.SetToken(id)
	}
	return err
}

func (s settings) loginRequest() (Request, error) {
	options, err := s.authOptions()
	if err != nil {
		return Request{}, err
	}
	options.Scope = s.scope()
	if options.TokenID != "" && *options.Scope == (gophercloud.AuthScope{}) {
		header := map[string]string{"X-Auth-Token": options.TokenID, "X-Subject-Token": options.TokenID}
		return Request{Method: http.MethodGet, Path: "/auth/tokens", Header: header}, nil
	}
	scope, err := options.ToTokenV3ScopeMap()
	if err != nil {
		return Request{}, err
	}
	body, err := options.ToTokenV3CreateMap(scope)
	if err != nil {
		return Request{}, err
	}
	data, err := json.Marshal(body)
	header := map[string]string{"Content-Type": "application/json"}
	return Request{Method: http.MethodPost, Path: "/auth/tokens", Data: data, Header: header, Repeatable: true}, err
}

// authOptions picks one way to log in, and only the settings that belong to it:
// gophercloud refuses a name beside an id, which most openrc files have.
func (s settings) authOptions() (gophercloud.AuthOptions, error) {
	o := gophercloud.AuthOptions{UserID: s["user_id"]}
	if o.UserID == "" {
		o.Username = s["username"]
		o.DomainID, o.DomainName = s.domain("user_")
	}
	var needs string
	switch method := s.method(); method {
	case "password", "multifactor":
		o.Password, o.Passcode, needs = s["password"], s["passcode"], "password"
	case "token":
		o, needs = gophercloud.AuthOptions{TokenID: s["token"]}, "token"
	case "applicationcredential":
		o.ApplicationCredentialID, o.ApplicationCredentialName = s["application_credential_id"], s["application_credential_name"]
		o.ApplicationCredentialSecret, needs = s["application_credential_secret"], "application_credential_secret"
	default:
		return o, fmt.Errorf("auth_type %q is not supported: use a password, an application credential or a token from `openstack token issue`", s["auth_type"])
	}
	if s[needs] == "" {
		return o, fmt.Errorf("%s is missing: put it in clouds.yaml or secure.yaml, or set OS_%s", needs, strings.ToUpper(needs))
	}
	return o, nil
}

func (s settings) method() string {
	switch {
	case s["auth_type"] != "":
		return strings.TrimPrefix(strings.ToLower(s["auth_type"]), "v3")
	case s.first("application_credential_id", "application_credential_name") != "":
		return "applicationcredential"
	case s["token"] != "" && s["password"] == "":
		return "token"
	}
	return "password"
}

func (s settings) scope() *gophercloud.AuthScope {
	scope := &gophercloud.AuthScope{TrustID: s["trust_id"], ProjectID: s.first("project_id", "tenant_id")}
	if name := s.first("project_name", "tenant_name"); name != "" && scope.ProjectID == "" {
		scope.ProjectName = name
		scope.DomainID, scope.DomainName = s.domain("project_")
	}
	return scope
}

// domain returns either the id or the name of the user's or the project's domain.
func (s settings) domain(prefix string) (id, name string) {
	for _, prefix := range []string{prefix, "", "default_"} {
		if id := s[prefix+"domain_id"]; id != "" {
			return id, ""
		}
		if name := s[prefix+"domain_name"]; name != "" {
			return "", name
		}
	}
	return cmp.Or(s["default_domain"], "default"), ""
}
