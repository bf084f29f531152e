package lookup

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func TestNamesGiveAnIDOrNoneOrFail(t *testing.T) {
	const uuid = "0f0e0d0c-0b0a-4908-8706-050403020100"
	s, c := cloudtest.Start(t)
	s.Reply("/network/v2.0/networks", http.StatusOK, `{"networks": [{"id": "n1", "name": "one"}, {"id": "n2", "name": "twin"}, {"id": "n3", "name": "twin"}]}`)
	s.Reply("/volumev3/v3/p1/types", http.StatusOK, `{"volume_types": [{"id": "t1", "name": "fast"}]}`)
	s.Reply("/compute/v2.1/flavors", http.StatusOK, `{"flavors": [{"id": "1", "name": "small"}]}`)
	s.Reply("/v3/users", http.StatusForbidden, `{}`)
	s.Reply("/image/v2/images", http.StatusInternalServerError, `{}`)
	names := Names(c)
	for _, test := range []struct {
		kind, name, want string
		requests         int
	}{
		{"neutron.network", "one", "n1", 1},
		{"neutron.network", "one", "n1", 0},
		{"neutron.network", "twin", "", 1},
		{"neutron.network", "none", "", 1},
		{"neutron.network", "none", "", 0},
		{"nova.flavor", uuid, uuid, 0},
		{"nova.flavor", "small", "1", 1},
		{"nova.flavor", "1", "1", 1},
		{"nova.flavor", "vast", "", 2},
		{"cinder.vtype", "fast", "t1", 1},
		{"keystone.user", "ann", "", 1},
		{"sahara.plugin", "one", "", 0},
	} {
		before := len(s.Seen().Requests)
		got, err := names.ID(s.Context(), test.kind, test.name)
		if requests := s.Seen().Requests[before:]; err != nil || got != test.want || len(requests) != test.requests {
			t.Errorf("%+v: got %q, %v after %q", test, got, err, requests)
		}
	}
	if _, err := names.ID(s.Context(), "glance.image", "cirros"); err == nil {
		t.Error("a service that fails was taken to have no such object")
	}
}

func TestTaken(t *testing.T) {
	s, c := cloudtest.Start(t)
	s.Reply("HEAD /object-store/v1/AUTH_p1/files", http.StatusNoContent, "")
	s.Reply("HEAD /object-store/v1/AUTH_p1/broken", http.StatusBadGateway, "")
	s.Reply("GET /compute/v2.1/os-keypairs/deploy", http.StatusOK, `{"keypair": {}}`)
	s.Reply("/v3/users", http.StatusOK, `{"users": []}`)
	for _, test := range []struct {
		typeName, properties string
		taken, fails         bool
	}{
		{"OS::Swift::Container", `{"name": "files"}`, true, false},
		{"OS::Swift::Container", `{"name": "free"}`, false, false},
		{"OS::Swift::Container", `{"name": "broken"}`, false, true},
		{"OS::Swift::Container", `{}`, false, false},
		{"OS::Nova::KeyPair", `{"name": "deploy"}`, true, false},
		{"OS::Nova::KeyPair", `{"name": "free"}`, false, false},
		{"OS::Nova::KeyPair", `{"name": "deploy", "user": "not-yet-made"}`, false, false},
		{"OS::Neutron::Net", `{"name": "files"}`, false, false},
	} {
		if taken, err := Names(c).Taken(s.Context(), test.typeName, cloudtest.JSON(t, test.properties)); taken != test.taken || (err != nil) != test.fails {
			t.Errorf("%+v: got %t, %v", test, taken, err)
		}
	}
}

func TestNamesake(t *testing.T) {
	const stacks = `{"stacks": [{"stack_name": "web"}, {"stack_name": "old", "stack_status": "DELETE_COMPLETE"}, {"stack_name": "theirs", "project": "p2"}]}`
	for status, found := range map[int]map[string]Home{
		http.StatusOK: {"web": InHeat, "db": InSwift}, http.StatusUnauthorized: nil, http.StatusForbidden: nil,
	} {
		s := cloudtest.New(t)
		s.Listed = append(s.Listed, "orchestration/v1/p1")
		c := s.Open()
		s.Reply("GET /orchestration/v1/p1/stacks", status, stacks)
		s.Reply("GET /object-store/v1/AUTH_p1/hotc-state/db/state.json", status, "{}")
		for _, stack := range []string{"web", "db", "old", "theirs"} {
			if got, err := Names(c, InHeat, InSwift).Namesake(s.Context(), stack); err != nil || got != string(found[stack]) {
				t.Errorf("%s, with the status %d: got %q, %v", stack, status, got, err)
			}
		}
	}
	s := cloudtest.New(t)
	s.Listed = nil
	if got, err := Names(s.Open(), InHeat, InSwift).Namesake(s.Context(), "web"); got != "" || err != nil {
		t.Errorf("with neither service: got %q, %v", got, err)
	}
}

func TestASilentHomeIsNotEmpty(t *testing.T) {
	for home, key := range map[Home]string{InHeat: "has_orchestration", InSwift: "has_object_store"} {
		s := cloudtest.New(t)
		s.Listed = append(s.Listed, "orchestration/v1/p1")
		s.Reply("/", http.StatusServiceUnavailable, "{}")
		if _, err := Names(s.Open(), home).Namesake(s.Context(), "web"); err == nil || !strings.Contains(err.Error(), key+": false") {
			t.Errorf("%s: the error is %v", home, err)
		}
		settings := s.Settings()
		settings[key] = "false"
		c, err := cloud.Open(s.Context(), settings)
		if err == nil {
			_, err = Names(c, home).Namesake(s.Context(), "web")
		}
		if err != nil {
			t.Errorf("with %s: %v", key, err)
		}
	}
}
