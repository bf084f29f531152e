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
)

const tokensPath = "/auth/tokens"

// login asks Keystone for a token for the project.
func (c *Cloud) login(ctx context.Context) (token, error) {
	s := c.settings
	request, err := s.loginRequest()
	if err != nil {
		return token{}, err
	}
	// A client of its own, since the main one waits while it is being renewed.
	client := &gophercloud.ProviderClient{HTTPClient: c.client.HTTPClient, UserAgent: c.client.UserAgent}
	reply, err := c.send(ctx, client, Identity, c.AuthURL, request)
	// Keystone gives no other token for one of a trust or an application credential,
	// and may be set to give none for any. It may be for the project already.
	asItIs := s.method() == "token" && HasStatus(err, http.StatusForbidden)
	if asItIs {
		reply, err = c.send(ctx, client, Identity, c.AuthURL, validation(s["token"]))
	}
	if err != nil {
		return token{}, err
	}
	t := token{cmp.Or(reply.Header.Get("X-Subject-Token"), s["token"]), reply.Body.Get("token")}
	switch {
	case t.project("id") == "":
		return t, errors.New("the token is for no project: set project_name or project_id")
	case asItIs || s.method() == "applicationcredential" || s["trust_id"] != "":
		return t, s.checkProject(t)
	}
	return t, nil
}

// checkProject is for the logins that bring their project with them.
func (s settings) checkProject(t token) error {
	scope := s.scope()
	wanted, got := scope.ProjectID, t.project("id")
	if wanted == "" {
		wanted, got = scope.ProjectName, t.project("name")
	}
	if wanted != "" && !strings.EqualFold(wanted, got) {
		return fmt.Errorf("the credentials are for project %q, and not for %q: use others, or leave the project out", got, wanted)
	}
	return nil
}

// validation asks what a token is for. Keystone denies that one with access rules
// exists, unless the request says that it knows of those.
func validation(id string) Request {
	header := map[string]string{"X-Auth-Token": id, "X-Subject-Token": id, "OpenStack-Identity-Access-Rules": "1"}
	return Request{Method: http.MethodGet, Path: tokensPath, Header: header}
}

func (s settings) loginRequest() (Request, error) {
	options, err := s.authOptions()
	if err != nil {
		return Request{}, err
	}
	options.Scope = s.scope()
	if options.TokenID != "" && *options.Scope == (gophercloud.AuthScope{}) {
		return validation(options.TokenID), nil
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
	return Request{Method: http.MethodPost, Path: tokensPath, Data: data, Header: header, Repeatable: true}, err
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
