package ir

import (
	"slices"
	"strings"
)

// Secrets is all in a program that can reach a hidden parameter unchanged. It holds
// for any values of the parameters.
type Secrets struct {
	Parameters map[string][]SecretPart // by name, in whichever template
	Places     []Span                  // the text in templates
}

// A SecretPart says what is secret in a parameter's value.
type SecretPart struct {
	Key    string // whose value is secret, at any depth; "" for the whole value
	OfRoot bool   // it holds for the root's parameters, and not only for parameter_defaults
}

// SecretBindings returns the bindings of the environment that hold a secret, in order.
func (p *Program) SecretBindings() (secret []*Binding) {
	env := p.Environment
	for i, b := range slices.Concat(env.Parameters, env.Defaults) {
		holds := func(part SecretPart) bool {
			return (part.OfRoot || i >= len(env.Parameters)) && (part.Key == "" || HasKey(b.Value, part.Key))
		}
		if b.Value.IsSecret() || slices.ContainsFunc(p.Secrets.Parameters[b.Name], holds) {
			secret = append(secret, b)
		}
	}
	return secret
}

// HasKey reports whether a value has a key at any depth. It may still be JSON text.
func HasKey(v Value, key string) bool {
	if v.Kind() == StringKind {
		return strings.Contains(v.Text(), `"`+key+`"`)
	}
	return slices.ContainsFunc(v.Items(), func(item Value) bool { return HasKey(item, key) }) ||
		slices.ContainsFunc(v.Entries(), func(e Entry) bool { return e.Key == key || HasKey(e.Value, key) })
}
