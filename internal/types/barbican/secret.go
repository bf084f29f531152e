// Package barbican has the traits of secrets, of orders for them, and of their containers.
package barbican

import (
	"encoding/base64"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// The reference of each of these is its URL.
var (
	Secret = trait.Define(&trait.Type{
		Name: "OS::Barbican::Secret", Request: SecretRequest, Holds: trait.Data, Kind: "barbican.secret", Noun: "secret", Quota: "secrets",
		Evaluation: trait.Evaluation{SecretProperty: "payload", IsPublic: isPublic, SecretAttribute: "decrypted_payload"},
	})
	Order = trait.Define(&trait.Type{Name: "OS::Barbican::Order", Request: OrderRequest, OwnID: true, Quota: "orders", Evaluation: trait.Evaluation{
		SecretProperty: "pass_phrase", SecretAttribute: "private_key",
		Shape: trait.Shapes(map[string]*ir.Type{"secret_ref": urlOf("barbican.secret"), "container_ref": urlOf("barbican.container")}),
	}})

	GenericContainer = trait.Define(&trait.Type{
		Name: "OS::Barbican::GenericContainer", Request: GenericRequest, Kind: "barbican.container", Noun: "container of secrets", Quota: "containers",
	})
	CertificateContainer = trait.Define(&trait.Type{Name: "OS::Barbican::CertificateContainer", Request: CertificateRequest, As: GenericContainer, OwnID: true, Quota: "containers"})
	RSAContainer         = trait.Define(&trait.Type{Name: "OS::Barbican::RSAContainer", Request: RSARequest, As: GenericContainer, OwnID: true, Quota: "containers"})
)

func urlOf(kind string) *ir.Type {
	t := *trait.URL
	t.Identifies = kind
	return &t
}

var SecretRequest = &trait.Request{Shown: secretShown, Amend: func(_ trait.Input, m fields.Map) {
	if !m["payload"].IsNull() && m["payload_content_type"].IsNull() {
		m["payload_content_type"] = ir.String("text/plain")
	}
}}

// Stored returns the bytes that Barbican keeps for a secret's payload.
func Stored(properties ir.Value) string {
	text := strings.TrimFunc(properties.Get("payload").Text(), python.IsSpace)
	if properties.Get("payload_content_encoding").Text() != "base64" {
		return text
	}
	data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")) // a check refuses what is not
	return string(data)
}

// OrderRequest has all but the type in the field meta.
var OrderRequest = &trait.Request{
	Shown:  orderShown,
	Fields: trait.Mappings{"source_container_ref": {As: "container_ref"}, "mode": {Omit: trait.IsEmpty}, "pass_phrase": {Omit: trait.IsEmpty}},
	Amend: func(_ trait.Input, m fields.Map) {
		kind := m.Take("type")
		if kind.Text() == "asymmetric" {
			m.Drop("mode") // the client forgets it
		}
		meta := m.Value()
		clear(m)
		m["type"], m["meta"] = kind, meta
	},
}

var (
	GenericRequest     = container("generic")
	CertificateRequest = container("certificate")
	RSARequest         = container("rsa")
)

func container(kind string) *trait.Request {
	return &trait.Request{Listed: true, Shown: containerShown, Fields: trait.Mappings{"name": {}}, Amend: func(in trait.Input, m fields.Map) {
		m["type"], m["secret_refs"] = ir.String(kind), ir.List(Held(in.Properties)...)
	}}
}

// Held lists a container's secrets by name, as its request does. Of two with one name, the later counts.
func Held(properties ir.Value) (refs []ir.Value) {
	places := map[string]int{}
	add := func(name, ref ir.Value) {
		if name.IsKnown() {
			name = ir.String(strings.ToLower(name.Text())).SecretIf(name.IsSecret())
		}
		entry := fields.Map{"name": name, "secret_ref": ref}.Value()
		if place, has := places[name.Text()]; has && name.IsKnown() {
			refs[place] = entry
		} else {
			places[name.Text()], refs = len(refs), append(refs, entry)
		}
	}
	for _, secret := range properties.Get("secrets").Items() {
		add(secret.Get("name"), secret.Get("ref"))
	}
	for _, e := range properties.Entries() {
		if name, isRef := strings.CutSuffix(e.Key, "_ref"); isRef && trait.IsSet(e.Value) {
			add(ir.String(name), e.Value)
		}
	}
	return refs
}

// NamesNothing reports whether a known text cannot stand for an object. The client takes a URL's last part, which must be a UUID.
func NamesNothing(ref ir.Value) bool {
	text := strings.TrimRight(ref.Text(), "/")
	return ref.Kind() == ir.StringKind && accept.UUID(ir.String(text[strings.LastIndex(text, "/")+1:])) != ""
}

// isPublic reports whether a secret says that it holds nothing confidential.
func isPublic(properties ir.Value) bool {
	kind := properties.Get("secret_type").Text()
	return kind == "certificate" || kind == "public"
}
