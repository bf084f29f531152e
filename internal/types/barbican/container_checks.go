package barbican

import (
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = accept.Define(service, GenericContainer, accept.Schema(GenericRequest, facts, "container"), checkRefs)
	_ = accept.Define(service, CertificateContainer, accept.Schema(CertificateRequest, facts, "container"), checkRefs, needs("certificate_ref"))
	_ = accept.Define(service, RSAContainer, accept.Schema(RSARequest, facts, "container"), checkRefs, needs("public_key_ref", "private_key_ref"))
)

func refsOf(container accept.Field) (refs []accept.Field) {
	for _, secret := range container.Key("secrets").Elements() {
		refs = append(refs, secret.Key("ref"))
	}
	for _, key := range container.Keys() {
		if strings.HasSuffix(key, "_ref") {
			refs = append(refs, container.Key(key))
		}
	}
	return refs
}

func checkRefs(c *accept.Check) {
	for _, ref := range refsOf(c.Field) {
		if ref.Truthy() && NamesNothing(ref.Value) {
			// It may be the secret itself, given by mistake, so the message leaves it out.
			c.Refuse(ref, "%s is not the URL of a secret", ref.Label()).
				Causes("the look-up fails, and so does the stack").Helpf("refer to an %s with get_resource", Secret)
		}
	}
}

// needs returns the check for the secrets that a container must have, unless it has none at all.
func needs(names ...string) func(*accept.Check) {
	return func(c *accept.Check) {
		hasAny := ir.No
		for _, ref := range refsOf(c.Field) {
			hasAny = max(hasAny, python.Truth(ref.Value))
		}
		for _, name := range names {
			if python.Truth(c.Get(name)) == ir.No {
				c.Object(hasAny, c.Field, "%s has no %s, which this type of container needs", c.Name(c.Resource), name).Helpf("set %s", name)
				return
			}
		}
	}
}
