package cloud_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// An answer is how a Keystone meets one login.
type answer func(http.ResponseWriter, *http.Request)

// grant gives a token for a project, which lasts until a time of day.
func grant(id, project, until string) answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Subject-Token", id)
		cloudtest.Write(w, http.StatusCreated, fmt.Sprintf(`{"token": {"project": {"id": %q, "name": "Shop"},
			"issued_at": "2020-01-01T00:00:00.000000Z", "expires_at": "2020-01-01T%sZ"}}`, project, until))
	}
}

const anHour, anInstant = "01:00:00.000000", "00:00:00.000001"

func refuse(status int) answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		cloudtest.Write(w, status, `{"error": {"message": "No."}}`)
	}
}

// openWith logs in to a Keystone that gives the answers in turn, and then repeats
// the last. Its Neutron takes only the token "good".
func openWith(t *testing.T, settings map[string]string, answers ...answer) (c *cloud.Cloud, logins *atomic.Int64, err error) {
	logins = &atomic.Int64{}
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v3/auth/tokens":
			answers[min(int(logins.Add(1)), len(answers))-1](w, r)
		case r.Header.Get("X-Auth-Token") != "good":
			refuse(http.StatusUnauthorized)(w, r)
		}
	}))
	t.Cleanup(s.Close)
	settings = maps.Clone(settings)
	settings["auth_url"], settings["network_endpoint_override"] = s.URL, s.URL
	c, err = cloud.Open(t.Context(), settings)
	return c, logins, err
}

func TestRenewal(t *testing.T) {
	password := map[string]string{"user_id": "u", "password": "open-sesame", "project_name": "shop"}
	credential := map[string]string{"application_credential_id": "a", "application_credential_secret": "open-sesame"}
	expired := grant("expired", "p1", anHour)
	for name, test := range map[string]struct {
		settings map[string]string
		answers  []answer
		logins   int64 // for three requests
		want     string
	}{
		"a fresh token is kept, whatever the clocks say": {password, []answer{grant("good", "p1", anHour)}, 1, "<nil>"},
		"it is renewed before it expires":                {password, []answer{grant("good", "p1", anInstant), grant("good", "p1", anHour)}, 2, "<nil>"},
		"it still serves if that fails":                  {password, []answer{grant("good", "p1", anInstant), refuse(http.StatusBadRequest)}, 2, "<nil>"},
		"a changed password does not lock the account":   {password, []answer{expired, refuse(http.StatusUnauthorized)}, 2, "cannot renew the token"},
		"a deleted credential is no deleted port":        {credential, []answer{expired, refuse(http.StatusNotFound)}, 4, "cannot renew the token"},
		"another project has taken the name":             {password, []answer{expired, grant("good", "p2", anHour)}, 2, "project p2"},
		"access rules refuse the request":                {credential, []answer{expired}, 4, "access rules"},
		"a given token expires":                          {map[string]string{"token": "expired"}, []answer{expired}, 1, "cannot renew"},
	} {
		t.Run(name, func(t *testing.T) {
			c, logins, err := openWith(t, test.settings, test.answers...)
			if err != nil {
				t.Fatal(err)
			}
			for range 3 {
				if err := c.Service(cloud.Network).Delete(t.Context(), "/ports/p"); !strings.Contains(fmt.Sprint(err), test.want) || cloud.Uncertain(err) {
					t.Fatalf("error %v", err)
				}
			}
			if logins.Load() != test.logins {
				t.Errorf("%d logins", logins.Load())
			}
		})
	}
}

func TestScope(t *testing.T) {
	shop := grant("good", "p1", anHour)
	validate := func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Header.Get("OpenStack-Identity-Access-Rules") == "" {
			refuse(http.StatusNotFound)(w, r)
			return
		}
		shop(w, r)
	}
	receipt := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Openstack-Auth-Receipt", "r")
		cloudtest.Write(w, http.StatusUnauthorized, `{"receipt": {"methods": ["password"]}, "required_auth_methods": [["password", "totp"]]}`)
	}
	const credential = "application_credential_id=a application_credential_secret=open-sesame "
	for _, test := range []struct {
		settings string
		answers  []answer
		want     string
	}{
		{"token=good", []answer{validate}, "<nil>"},
		{"token=good project_id=p1", []answer{refuse(http.StatusForbidden), validate}, "<nil>"},
		{"token=good project_name=shop", []answer{refuse(http.StatusForbidden), validate}, "<nil>"},
		{"token=good project_name=bank", []answer{refuse(http.StatusForbidden), validate}, `not for "bank"`},
		{credential + "project_name=shop", []answer{shop}, "<nil>"},
		{credential + "project_id=p2", []answer{shop}, `not for "p2"`},
		{"user_id=u password=open-sesame", []answer{receipt}, "OS_PASSCODE"},
		{"user_id=u password=open-sesame", []answer{refuse(http.StatusUnauthorized), shop}, "check the credentials"},
	} {
		settings := map[string]string{}
		for setting := range strings.FieldsSeq(test.settings) {
			key, value, _ := strings.Cut(setting, "=")
			settings[key] = value
		}
		if _, _, err := openWith(t, settings, test.answers...); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: error %v", test.settings, err)
		}
	}
}
