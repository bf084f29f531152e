package discover

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func serve(s *cloudtest.Server) {
	s.Reply("GET /compute/v2.1/flavors/detail", http.StatusOK, `{"flavors": [{"id": "2", "name": "small", "vcpus": 2}, {"id": "1", "name": "large", "ram": 8}]}`)
	s.Reply("GET /compute/v2.1/os-keypairs", http.StatusOK, `{"keypairs": [{"keypair": {"name": "ann", "public_key": "ssh-rsa A"}}]}`)
	s.Reply("GET /compute/v2.1/os-quota-sets/p1/detail", http.StatusOK, `{"quota_set": {"cores": {"limit": 8, "in_use": 10}, "ram": {"limit": -1, "in_use": 4}}}`)
	s.Reply("GET /network/v2.0/networks", http.StatusForbidden, `{}`)
	s.Reply("GET /object-store/info", http.StatusOK, `{"swift": {}, "tempurl": {}}`)
	s.Reply("GET /image/v2/images/shared-id", http.StatusOK, `{"id": "shared-id", "name": "community"}`)
	s.HandleFunc("GET /image/v2/images", func(w http.ResponseWriter, r *http.Request) {
		images := `{"id": "i1", "name": "debian", "min_ram": 512}`
		if name := r.URL.Query().Get("name"); name != "" && name != "debian" {
			images = ""
		}
		cloudtest.Write(w, http.StatusOK, `{"images": [`+images+`]}`)
	})
}

func TestWhatIsRefusedStaysUnknown(t *testing.T) {
	s, c := cloudtest.Start(t)
	serve(s)
	target, err := describe(s.Context(), c)
	got, _ := json.Marshal(target)
	const want = `{"version":1,"services":{"ec2tokens":"unknown","heat-api":"absent","heat-api-cfn":"absent","temp-url":"present","zaqar":"absent"},` +
		`"flavors":[{"name":"large","id":"1","ram":8},{"name":"small","id":"2","vcpus":2}],"images":[{"name":"debian","id":"i1","min_ram":512}],` +
		`"key_pairs":[{"name":"ann"}],"quotas":{"cores":8,"ram":-1}}`
	if err != nil || string(got) != want {
		t.Errorf("the target is %s (%v)", got, err)
	}
}

func TestOnlyWhatIsUsedIsAskedFor(t *testing.T) {
	for name, listsAll := range map[string]bool{"debian": false, "shared-id": false, "missing": true, anyName: true} {
		s, c := cloudtest.Start(t)
		serve(s)
		target, err := available(s.Context(), c, needs{names: map[string]map[string]bool{"glance.image": {name: true}}, meters: meters()[:1]})
		if err != nil || len(target.Images) != 1 || target.Flavors != nil || target.Quotas["cores"] != 0 || target.Quotas["ram"] != -1 {
			t.Errorf("for %q the target is %+v (%v)", name, target, err)
		}
		asked := s.Seen().Requests
		if slices.Contains(asked, "GET /image/v2/images?limit=1000") != listsAll || strings.Contains(strings.Join(asked, " "), "network") {
			t.Errorf("for %q it asked %q", name, asked)
		}
	}
}
