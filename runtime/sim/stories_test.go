package sim

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/histories"
)

// Each test here is a short history on the ledger, which a seed would not keep.

type story struct {
	*testing.T
	*world

	user histories.User
}

func newStory(t *testing.T) *story { return &story{t, newWorld(), histories.Owner} }

func (s *story) request(resources ...string) runtime.ApplyRequest {
	s.Helper()
	path := filepath.Join(s.TempDir(), "main.yaml")
	if err := os.WriteFile(path, []byte("heat_template_version: 2021-04-16\nresources:\n  "+strings.Join(resources, "\n  ")), 0o600); err != nil {
		s.Fatal(err)
	}
	program, faults := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: path})
	if ir.HasErrors(faults) {
		s.Fatal(faults)
	}
	return runtime.ApplyRequest{Stack: histories.Stack, Program: program}
}

// ends expects an apply to end with an error of the rule, or with "" to complete.
func (s *story) ends(rule string, resources ...string) {
	s.Helper()
	result, err := s.Backend(s.user).Apply(s.Context(), s.request(resources...))
	if (err == nil) != (rule == "") || err != nil && !slices.ContainsFunc(result.Diagnostics, func(d ir.Diagnostic) bool { return d.Rule == rule }) {
		s.Fatalf("got %v and %v, want the rule %q", err, result.Diagnostics, rule)
	}
}

func (s *story) apply(resources ...string) {
	s.Helper()
	s.ends("", resources...)
}

// atEveryKill tells a story once for each point at which its call of kill can die.
func atEveryKill(t *testing.T, tell func(s *story, kill func(resources ...string))) {
	for fuse, struck := 3, true; struck && !t.Failed(); fuse++ {
		s := newStory(t)
		tell(s, func(resources ...string) {
			ctx, _, revive := s.Kill(t.Context(), 1, runtime.Controls{})
			s.fuse, s.hard = fuse, true
			_, _ = s.Backend(s.user).Apply(ctx, s.request(resources...)) // it fails, unless the fuse is too long
			struck = context.Cause(ctx) != nil
			revive()
		})
	}
}

func (s *story) only(kind histories.Kind) histories.Object {
	s.Helper()
	found := slices.DeleteFunc(s.Objects(), func(o histories.Object) bool { return o.Kind != kind })
	if len(found) != 1 {
		s.Fatalf("the cloud has %v, want one %s", found, kind)
	}
	return found[0]
}

func TestLinkStaysUpWhenAPropertyBecomesAResource(t *testing.T) {
	const (
		inline  = "router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}"
		bare    = "router: {type: OS::Neutron::Router}"
		gateway = "gateway: {type: OS::Neutron::RouterGateway, properties: {router_id: {get_resource: router}, network: public}}"
	)
	atEveryKill(t, func(s *story, kill func(...string)) {
		s.apply(inline)
		before := s.only(histories.Router)
		if kill(bare, gateway); s.only(histories.Router) != before {
			t.Error("the gateway went down")
		}
		if s.apply(bare); s.only(histories.Router).Link != "" {
			t.Error("the gateway outlived both the property and the resource")
		}
	})
}

func TestRemovedMemberStaysRemovedAfterAFailure(t *testing.T) {
	group := func(policies string) string {
		return "g: {type: OS::Heat::ResourceGroup, properties: {count: 2, removal_policies: [" + policies +
			"], resource_def: {type: OS::Cinder::Volume, properties: {size: 1, name: 'v%index%'}}}}"
	}
	s, both := newStory(t), group("{resource_list: ['0', '1']}")
	s.apply(group(""))
	release := s.Pin(s.find(func(e *entry) bool { return e.Label == "v1" }).Object)
	s.ends("resource-failed", both)
	release()
	if s.apply(both); s.find(func(e *entry) bool { return e.Label == "v0" }) != nil {
		t.Error("the member that was removed is back")
	}
}

func TestLostObjectIsNotTakenForItsNamesake(t *testing.T) {
	box := func(note string) string {
		return "box: {type: OS::Swift::Container, properties: {name: box, X-Container-Meta: {note: " + note + "}}}"
	}
	atEveryKill(t, func(s *story, kill func(...string)) {
		s.apply(box("old"))
		s.Remove(s.only(histories.Container))
		kill(box("new"))
		if s.apply(box("old")); s.only(histories.Container).Note != "old" {
			t.Error("the container has the metadata of the run that was killed")
		}
	})
}

func TestRefusedServerTakesNoVolumeAlong(t *testing.T) {
	const volume = "data: {type: OS::Cinder::Volume, properties: {size: 1}}"
	server := func(zone string) string {
		return "server: {type: OS::Nova::Server, properties: {flavor: m1.tiny, image: cirros, availability_zone: " + zone +
			", block_device_mapping_v2: [{volume_id: {get_resource: data}, delete_on_termination: true}]}}"
	}
	s := newStory(t)
	s.ends("resource-failed", volume, server(histories.BadZone))
	s.ends("resource-failed", volume, server(histories.BadZone))
	s.apply(volume, server("nova"))
}

const (
	generatedKey = "key: {type: OS::Nova::KeyPair, properties: {name: key, save_private_key: true}}"
	importedKey  = "key: {type: OS::Nova::KeyPair, properties: {name: key, public_key: " + histories.PublicKey + "}}"
)

func TestAnotherUserCannotReplaceAKeyPairUnderItsName(t *testing.T) {
	s := newStory(t)
	s.apply(generatedKey)
	s.user = histories.Colleague
	s.ends("not-visible", importedKey)
}

func TestAnotherUserCannotRelyOnAKeyPairThatMayBeDeleted(t *testing.T) {
	atEveryKill(t, func(s *story, kill func(...string)) {
		s.apply(generatedKey)
		kill(importedKey)
		if s.user = histories.Colleague; len(s.Objects()) > 0 {
			return
		}
		result, _ := s.Backend(s.user).Apply(t.Context(), s.request(generatedKey))
		if len(s.Objects()) == 0 && (len(result.Diagnostics) == 0 || result.Diagnostics[0].Rule != "not-visible") {
			t.Errorf("there is no key pair, and the run says %v", result.Diagnostics)
		}
	})
}

func TestAnotherUserDoesNotResumeAKeyPair(t *testing.T) {
	atEveryKill(t, func(s *story, kill func(...string)) {
		kill(importedKey)
		s.user = histories.Colleague
		_, _ = s.Backend(s.user).Apply(t.Context(), s.request(importedKey)) // it is refused once the name is claimed
		if len(s.Objects()) > 1 {
			t.Errorf("the cloud has %v", s.Objects())
		}
	})
}

func TestVolumeCannotShrinkAfterAFailedReplacement(t *testing.T) {
	volume := func(properties string) string {
		return "data: {type: OS::Cinder::Volume, properties: {" + properties + "}}"
	}
	s := newStory(t)
	s.apply(volume("size: 2"))
	request := s.request(volume("size: 2, availability_zone: " + histories.BadZone))
	request.AllowDataLoss = []ir.Address{"data"}
	if _, err := s.Backend(s.user).Apply(t.Context(), request); err == nil {
		t.Fatal("the zone was accepted")
	}
	s.ends("impossible-update", volume("size: 1"))
}

func TestUnfinishedCreateIsNotDroppedByOneWhoCannotSeeIt(t *testing.T) {
	atEveryKill(t, func(s *story, kill func(...string)) {
		kill("data: {type: OS::Cinder::Volume, properties: {size: 1}}")
		if s.user = histories.Junior; len(s.Objects()) > 0 {
			s.ends("not-visible", "other: {type: OS::Heat::None}")
		}
	})
}
