package openstack

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// These tests are of what the services do and the lab does not.

// inTurn answers with each reply, as "STATUS BODY", and then repeats the last.
func inTurn(s *cloudtest.Server, pattern string, replies ...string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		var status int
		_, _ = fmt.Sscan(replies[0], &status)
		cloudtest.Write(w, status, replies[0][len("200"):])
		replies = replies[min(1, len(replies)-1):]
	})
}

// serveBoot returns where the body of a server's create will be.
func serveBoot(s *cloudtest.Server, shown ...string) *ir.Value {
	var sent ir.Value
	s.Reply("GET /compute/v2.1/flavors", http.StatusOK, `{"flavors": [{"id": "1", "name": "small"}]}`)
	s.HandleFunc("POST /compute/v2.1/servers", func(w http.ResponseWriter, r *http.Request) {
		sent = cloudtest.Body(r).Get("server")
		cloudtest.Write(w, http.StatusAccepted, `{"server": {"id": "s"}}`)
	})
	inTurn(s, "GET /compute/v2.1/servers/s", shown...)
	return &sent
}

func TestAServerInAnUnreachableCellIsNotReady(t *testing.T) {
	s, c := cloudtest.Start(t)
	serveBoot(s, `200 {"server": {"id": "s", "status": "UNKNOWN"}}`, `200 {"server": {"id": "s", "status": "ACTIVE", "name": "web"}}`)
	r := resource(t, `{"flavor": "small", "user_data_format": "RAW"}`)
	if err := providers(c, host{})["OS::Nova::Server"].Create(s.Context(), r); err != nil || r.Attributes.Get("name").Text() != "web" {
		t.Errorf("the attributes are %v (%v)", r.Attributes, err)
	}
}

func TestTheMarkTakesNoTagThatTheTemplateNeeds(t *testing.T) {
	s, c := cloudtest.Start(t)
	sent := serveBoot(s, `200 {"server": {"id": "s", "status": "ACTIVE", "tags": ["a"]}}`)
	r := resource(t, `{"flavor": "small", "user_data_format": "RAW", "tags": [`+strings.Repeat(`"a", `, 49)+`"a"]}`)
	err := providers(c, host{})["OS::Nova::Server"].Create(s.Context(), r)
	if asked := s.Seen().Requests; err != nil || sent.Get("tags").Len() != 50 || !slices.Contains(sent.Get("metadata").Keys(), testMark) {
		t.Errorf("sent %v (%v) in %q", sent, err, asked)
	}
}

func TestOnlyAGeneratedKeyPairNeedsTheOldMicroversion(t *testing.T) {
	for properties, want := range map[string]string{`{"name": "ann@work", "public_key": "k"}`: "2.93", `{"name": "ann"}`: "2.10"} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("POST /compute/v2.1/os-keypairs", func(_ http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("X-OpenStack-Nova-API-Version"); got != want {
				t.Errorf("%s is sent at %s", properties, got)
			}
		})
		if err := providers(c, host{})["OS::Nova::KeyPair"].Create(s.Context(), resource(t, properties)); err != nil {
			t.Error(err)
		}
	}
}

// drifted reports whether a resource that sets all its properties is read back with others.
func drifted(t *testing.T, p provider.Provider, r *provider.Resource) bool {
	t.Helper()
	r.Given, r.Created = r.Properties.Keys(), true
	if err := p.(provider.Observer).Observe(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return !ir.Equal(r.Observed.Properties, r.Properties)
}

func TestAnOperatorsDefaultRulesAreNoDrift(t *testing.T) {
	s, c := cloudtest.Start(t)
	const group = `{"security_group": {"id": "g", "security_group_rules": [{"direction": "ingress", "protocol": "icmp"}%s]}}`
	s.Reply("POST /network/v2.0/security-groups", http.StatusCreated, fmt.Sprintf(group, ""))
	p, r := providers(c, host{})["OS::Neutron::SecurityGroup"].Provider, resource(t, `{"rules": []}`)
	if err := p.Create(s.Context(), r); err != nil {
		t.Fatal(err)
	}
	same := "200" + fmt.Sprintf(group, "")
	inTurn(s, "GET /network/v2.0/security-groups/g", same, "200"+fmt.Sprintf(group, `, {"direction": "ingress", "protocol": "tcp"}`))
	for _, want := range []bool{false, true} {
		if drifted(t, p, r) != want {
			t.Errorf("it is read back as %s", r.Observed.Properties)
		}
	}
}

func TestAListingVouchesOnlyForWhatItSees(t *testing.T) {
	s, c := cloudtest.Start(t)
	on := func(id, status, server string) string {
		return fmt.Sprintf(`{"id": %q, "status": %q, "attachments": [{"server_id": %q}]}`, id, status, server)
	}
	s.Reply("GET /volumev3/v3/p1/volumes/detail", http.StatusOK,
		`{"volumes": [`+on("kept", "in-use", "a")+","+on("moved", "in-use", "b")+","+on("going", "detaching", "a")+`]}`)
	var resources []*provider.Resource
	for _, id := range []string{"kept", "moved", "going", "unlisted"} {
		resources = append(resources, &provider.Resource{ID: id, Created: true, Data: cloudtest.JSON(t, `{"instance_uuid": "a"}`)})
	}
	err := providers(c, host{})["OS::Cinder::VolumeAttachment"].Provider.(provider.Observer).ObserveAll(s.Context(), resources)
	for _, r := range resources {
		if err != nil || (r.Observed != nil) != (r.ID == "kept") {
			t.Errorf("%s is observed as %v (%v)", r.ID, r.Observed, err)
		}
	}
}

func TestAnImageIsDeletedOnceItsClonesAre(t *testing.T) {
	s, c := cloudtest.Start(t)
	inTurn(s, "DELETE /image/v2/images/i", `409 {"message": "in use"}`, "204")
	r := resource(t, `{}`)
	r.ID, r.Created = "i", true
	if err := providers(c, host{})["OS::Glance::WebImage"].Delete(s.Context(), r); err != nil {
		t.Error(err)
	}
}

func TestAnOldCinderIsNotAskedToRestore(t *testing.T) {
	s, c := cloudtest.Start(t)
	s.ServeMux = http.NewServeMux()
	s.Reply("GET /volumev3/v3/{$}", http.StatusOK, `{"versions": [{"version": "3.46"}]}`)
	err := providers(c, host{})["OS::Cinder::Volume"].Create(s.Context(), resource(t, `{"size": 1, "backup_id": "b"}`))
	if asked := s.Seen().Requests; !strings.Contains(fmt.Sprint(err), "3.47") || len(asked) > 0 {
		t.Errorf("%v after %q", err, asked)
	}
}

func TestOnlyABackupThatIsUnderWayIsTakenUp(t *testing.T) {
	const earlier = `{"id": "b", "description": "` + testMark + `", "status": "%s"}`
	for name, test := range map[string]struct {
		listed, end string
		posts       int
		want        string
	}{
		"it is still attached at first": {"", "available", 2, "<nil>"},
		"an earlier run began one":      {fmt.Sprintf(earlier, "creating"), "available", 0, "<nil>"},
		"an earlier one is finished":    {fmt.Sprintf(earlier, "available"), "available", 2, "<nil>"},
		"an earlier one failed":         {fmt.Sprintf(earlier, "error"), "available", 2, "<nil>"},
		"an earlier one is going":       {fmt.Sprintf(earlier, "deleting"), "available", 2, "<nil>"},
		"it fails":                      {"", "error", 2, "the volume was kept: no room"},
	} {
		s, c := cloudtest.Start(t)
		const root = " /volumev3/v3/p1"
		s.Reply("GET"+root+"/volumes/v", http.StatusOK, `{"volume": {"status": "in-use"}}`)
		inTurn(s, "GET"+root+"/backups/detail", `400 {"badRequest": {"message": "no such filter"}}`, `200 {"backups": [`+test.listed+`]}`)
		inTurn(s, "POST"+root+"/backups", `400 {"badRequest": {"message": "in use"}}`, `202 {"backup": {"id": "b"}}`)
		inTurn(s, "GET"+root+"/backups/b", `200 {"backup": {"status": "creating"}}`, `200 {"backup": {"status": "`+test.end+`", "fail_reason": "no room"}}`)
		r := resource(t, `{}`)
		r.ID = "v"
		err := providers(c, host{})["OS::Cinder::Volume"].Provider.(contract.Snapshotter).Snapshot(s.Context(), r)
		if asked := fmt.Sprint(s.Seen().Requests); !strings.Contains(fmt.Sprint(err), test.want) || strings.Count(asked, "POST") != test.posts {
			t.Errorf("%s: %v after %s", name, err, asked)
		}
	}
}

func TestARespeltRuleIsNoDrift(t *testing.T) {
	s, c := cloudtest.Start(t)
	const egress = `{"direction": "egress", "ethertype": "IPv4", "protocol": %s}`
	asked, stored := fmt.Sprintf(egress, `"any"`), fmt.Sprintf(egress, "null")
	s.Reply("GET /network/v2.0/security-groups/x", http.StatusOK, `{"security_group": {"security_group_rules": [`+stored+`]}}`)
	s.Reply("GET /network/v2.0/security-group-rules/x", http.StatusOK, `{"security_group_rule": `+stored+`}`)
	for name, properties := range map[string]string{"SecurityGroup": `{"rules": [` + asked + `]}`, "SecurityGroupRule": asked} {
		r := resource(t, properties)
		if r.ID = "x"; drifted(t, providers(c, host{})["OS::Neutron::"+name].Provider, r) {
			t.Errorf("%s is read back as %s", name, r.Observed.Properties)
		}
	}
}

func TestABusyVolumeIsDeletedOnceItIsIdle(t *testing.T) {
	for _, status := range []string{"creating", "downloading", "restoring-backup", "backing-up", "extending", "retyping", "uploading", "maintenance"} {
		s, c := cloudtest.Start(t)
		const path = " /volumev3/v3/p1/volumes/v"
		shown := func(status string) string { return `200 {"volume": {"status": "` + status + `"}}` }
		inTurn(s, "GET"+path, shown(status), shown("available"), shown("deleting"), "404 {}")
		s.Reply("DELETE"+path, http.StatusAccepted, "")
		r := resource(t, `{}`)
		r.ID = "v"
		err := providers(c, host{})["OS::Cinder::Volume"].Delete(s.Context(), r)
		if asked := s.Seen().Requests; err != nil || len(asked) != 5 || asked[2] != "DELETE"+path {
			t.Errorf("%s: %v after %q", status, err, asked)
		}
	}
}
