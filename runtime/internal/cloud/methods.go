package cloud

import (
	"fmt"
	"slices"
	"strings"
)

// A method is a way to log in: an auth_type, without the "v3" at its start.
type method string

const (
	byPassword    method = "password"
	byTwoFactors  method = "multifactor"
	byToken       method = "token"
	byApplication method = "applicationcredential"

	oidcPassword    method = "oidcpassword"
	oidcClient      method = "oidcclientcredentials"
	oidcAccessToken method = "oidcaccesstoken"
	oidcDevice      method = "oidcdeviceauthz"
	oidcCode        method = "oidcauthcode"
)

func (m method) isFederated() bool { return strings.HasPrefix(string(m), "oidc") }

var (
	// proofKeys are the settings that prove who the user is.
	proofKeys = []string{"password", "token", "application_credential_secret", "access_token", "code"}
	// secretKeys are all that must stay out of addresses and messages.
	secretKeys = append([]string{"client_secret", "passcode"}, proofKeys...)
)

func (s settings) method() method {
	switch {
	case s["auth_type"] != "":
		return method(strings.TrimPrefix(strings.ToLower(s["auth_type"]), "v3"))
	case s.first("application_credential_id", "application_credential_name") != "":
		return byApplication
	case s["token"] != "" && s["password"] == "":
		return byToken
	}
	return byPassword
}

// needs returns the settings without which the login cannot be tried, or nil for an unknown method.
func (s settings) needs() []string {
	federation := []string{"identity_provider", "protocol"}
	client := append(federation, "client_id")
	if s["access_token_endpoint"] == "" || s.method() == oidcDevice && s["device_authorization_endpoint"] == "" {
		client = append(client, "discovery_endpoint")
	}
	user := []string{"username", "password"}
	if s["idp_otp_key"] != "" {
		user = append(user, "passcode")
	}
	return map[method][]string{
		byPassword: {"password"}, byTwoFactors: {"password"}, byToken: {"token"}, byApplication: {"application_credential_secret"},
		oidcPassword: slices.Concat(client, user), oidcClient: client, oidcDevice: client,
		oidcCode: slices.Concat(client, []string{"code"}), oidcAccessToken: slices.Concat(federation, []string{"access_token"}),
	}[s.method()]
}

// checkComplete says why the settings are not enough for a login.
func (s settings) checkComplete() error {
	needs := s.needs()
	if needs == nil {
		return fmt.Errorf("auth_type %q is not supported: set OS_TOKEN to a token from `openstack token issue`", s["auth_type"])
	}
	for _, key := range needs {
		if s[key] == "" {
			return fmt.Errorf("%s is missing: put it in clouds.yaml or secure.yaml, or set OS_%s", key, strings.ToUpper(key))
		}
	}
	return nil
}

// supplement completes a named cloud's login from the environment. Variables that are left
// over from another cloud must not change who logs in, so they only fill gaps, unless
// OS_AUTH_TYPE asks for a token that comes with it.
func (s settings) supplement(environment settings) {
	if s.first(proofKeys...) == "" {
		s.take(environment, proofKeys...)
	}
	s.take(environment, "passcode")
	if address := environment["auth_url"]; address != "" && keystoneAt(address) != keystoneAt(s.filled(s["auth_url"])) {
		return
	}
	if environment.method() == oidcAccessToken && environment["access_token"] != "" && s.method().isFederated() {
		s.take(environment, "auth_type", "access_token")
	}
	for _, key := range append(s.needs(), "client_secret") {
		if s[key] == "" {
			s.take(environment, key)
		}
	}
	asked := environment["auth_type"] != "" && environment.method() == byToken
	if environment["token"] != "" && (asked || s.checkComplete() != nil || s.method() == oidcDevice) {
		s["auth_type"], s["token"] = string(byToken), environment["token"]
	}
}
