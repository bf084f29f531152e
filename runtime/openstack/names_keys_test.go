package openstack

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func dnsZone(properties ...string) string {
	return line("zone", "Designate::Zone", map[string]string{"name": "example.org.", "email": `"a\x40example.org"`}, properties...)
}

func dnsRecords(properties ...string) string {
	return line("www", "Designate::RecordSet", map[string]string{"zone": "@zone", "name": "www", "type": "A", "records": "[192.0.2.1]"}, properties...)
}

func keptSecret(properties ...string) string {
	return line("word", "Barbican::Secret", map[string]string{"name": "word", "payload": "open-sesame-1"}, properties...)
}

func TestARecordSetThroughItsLife(t *testing.T) {
	p, long := newFullProject(t), strings.Repeat("x", 150)
	p.loseReplies("/dns")
	p.apply(dnsZone(), dnsRecords("ttl: 60", "description: "+long))
	set := p.only("recordsets")
	p.expect("the set", set.text("name")+" "+set.text("status")+" "+set.text("description"), "www.example.org. ACTIVE "+long)

	set["records"] = p.json(`["192.0.2.9"]`)
	p.only("zones").set("email", "b@example.org")
	p.expect("the changes", p.apply(dnsZone(), dnsRecords()), "update www, update zone")
	p.expect("the set", set["records"].PythonJSON()+set["ttl"].PythonJSON()+p.only("zones").text("email"), `["192.0.2.1"]nulla@example.org`)

	p.expect("the changes", p.apply(dnsZone(), dnsRecords("name: www.example.org.", "type: CNAME", "records: [a.example.org.]")), "replace www")
	p.expect("the type", p.only("recordsets").text("type"), "CNAME")
	p.destroy()
	p.expectCount("recordsets", 0)
	p.expectCount("zones", 0)
}

func TestAZoneIsAStore(t *testing.T) {
	p := newFullProject(t)
	theirs := p.add("zones", `{"name": "example.org.", "email": "a@example.org", "type": "PRIMARY"}`)
	set := p.add("recordsets", `{"name": "www.example.org.", "type": "A", "records": ["192.0.2.1"], "zone_id": %q, "zone_name": "example.org."}`, theirs.id())
	p.refuses("it exists, and is not this stack's", dnsZone())
	p.fails("a record set of that name exists", dnsRecords("zone: example.org."))
	p.request.Imports = []runtime.Import{{Address: "zone", ID: theirs.id()}, {Address: "www", ID: set.id()}}
	p.expect("the changes", p.apply(dnsZone(), dnsRecords()), "")
	p.refuses("--allow-data-loss zone", dnsZone("name: example.net."), dnsRecords())
	p.refuses("needs the zone's name", dnsZone("type: SECONDARY", "primaries: [192.0.2.53]"))
}

func TestAZoneWaitsForTheOneBelowIt(t *testing.T) {
	p := newFullProject(t)
	p.apply(dnsZone(), "sub"+dnsZone("name: sub.example.org."))
	below, refused := p.only("zones", "name", "sub.example.org."), 0
	p.before = func(w http.ResponseWriter, r *http.Request) bool { // the one below is slow to go
		if r.Method == http.MethodDelete && strings.HasPrefix(r.URL.Path, "/dns") && !strings.HasSuffix(r.URL.Path, below.id()) {
			refused++
		}
		if r.Method == http.MethodGet && refused < 3 && below.text("action") == "DELETE" && strings.HasSuffix(r.URL.Path, below.id()) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(below.value().PythonJSON()))
			return true
		}
		return false
	}
	p.destroy()
	p.expectCount("zones", 0)
}

func TestAPayloadIsSecretWhereverItComesFrom(t *testing.T) {
	p := newFullProject(t)
	copied := some("copy", "Neutron::Net", "name: {get_attr: [word, decrypted_payload]}")
	p.request.PlainState = false
	p.refuses("HOTC_STATE_KEY", keptSecret())
	p.request.PlainState = true
	p.apply(keptSecret(), copied)
	p.only("network", "name", "open-sesame-1")
	p.refuses("--allow-data-loss word", keptSecret("payload: open-sesame-2"), copied)
	result, _ := p.backend().Preview(p.Context(), p.compile([]string{keptSecret("payload: open-sesame-2"), copied}))
	if shown, err := json.Marshal(result.Changes); err != nil || strings.Contains(string(shown)+p.said, "sesame") || !strings.Contains(string(shown), "payload") {
		t.Errorf("%v: %s\n%s", err, shown, p.said)
	}
}

func TestALostReplyFromBarbicanTakesNothingOfOthers(t *testing.T) {
	p := newFullProject(t)
	resources := []string{
		keptSecret(), "twin" + keptSecret(), some("key", "Barbican::Order", "type: key", "algorithm: aes", "bit_length: 256"),
		some("box", "Barbican::GenericContainer", "secrets: [{name: A, ref: @word}]"),
	}
	p.request.Stack = "staging"
	p.apply(resources...)
	theirs := p.ids("secret", "order", "container")

	p.request.Stack = "s"
	p.loseReplies("/key-manager")
	p.apply(resources...)
	p.expectCount("secret", 6)
	p.expectCount("order", 2)
	p.expectCount("container", 2)
	p.destroy()
	p.expectSaid("what the order has generated stays")
	p.drop("secret", p.objects["secret"][3])
	p.expect("what is left", p.ids("secret", "order", "container"), theirs)
}

func TestAnEqualContainerThatAnotherStackMakesMeanwhileStaysItsOwn(t *testing.T) {
	p, box := newFullProject(t), some("box", "Barbican::GenericContainer", "name: shared")
	p.request.Stack = "staging"
	p.apply(box)
	theirs := p.objects["container"]
	p.request.Stack, p.objects["container"] = "s", nil
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		isCreate := r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/containers")
		if isCreate { // it is lost, and theirs turns up
			p.before, p.objects["container"] = nil, theirs
			w.WriteHeader(http.StatusBadGateway)
		}
		return isCreate
	}
	p.apply(box)
	p.expectCount("container", 2)
}

func TestAnImportedSecretMustHaveThePayload(t *testing.T) {
	p := newFullProject(t)
	p.apply(with(keptSecret(), retain))
	p.destroy()
	secret := p.only("secret")
	p.request.Imports = []runtime.Import{{Address: "word", ID: secret.id()}}
	p.refuses(`payload is "******" in the cloud`, keptSecret("payload: another"))
	p.apply(keptSecret(), some("box", "Barbican::CertificateContainer", "certificate_ref: @word"))
	p.expect("the reference", p.only("container")["secret_refs"].Items()[0].Get("secret_ref").Text(), secret.text("secret_ref"))

	p.only("container")["secret_refs"] = ir.List()
	p.expect("the drift", strings.Join(p.checked("box").Drift, ""), "certificate_ref")
}
