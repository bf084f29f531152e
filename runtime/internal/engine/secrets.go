package engine

import (
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/provider"
)

// secretsNamedBy returns the secrets of the resources whose ids are in v. An
// attribute may describe those too, as a port's does its network, and a server's
// the config that is its user data.
func (v *inventory) secretsNamedBy(value ir.Value) (found secret.Set) {
	records, seen := v.state, map[string]bool{}
	var visit func(ir.Value)
	visit = func(v ir.Value) {
		for _, id := range append(v.Keys(), v.Text()) {
			if record := records.Find(id); record != nil && !seen[id] {
				seen[id], found = true, append(found, secret.In(record.Properties.Value, record.Data.Get(contract.ConfigKey))...)
			}
		}
		for _, item := range v.Items() {
			visit(item)
		}
		for _, e := range v.Entries() {
			visit(e.Value)
		}
	}
	visit(value)
	return found
}

// knownSecrets holds the secrets that a run has met so far. A guest or a service may repeat
// any of them, even one that reached it as a small part of a script or a name.
type knownSecrets struct {
	all     secret.Index
	learned sync.Map // the stacks whose parameters are in it
}

func (v *knownSecrets) learn(values ...ir.Value) { v.all.Add(secret.In(values...)) }

func (v *knownSecrets) learnParameters(stack *ir.Stack) {
	if _, seen := v.learned.Load(stack); !seen {
		v.learn(stack.Parameters)
		v.learned.Store(stack, true)
	}
}

// maskFor returns what hides the known secrets, and those that a resource has by then.
func (v *knownSecrets) maskFor(r *provider.Resource) func(string) string {
	return func(text string) string {
		return v.all.With(secret.In(r.Properties, r.Metadata, r.Reference, r.Attributes, r.Data)).Mask(text)
	}
}

// repeatedBy returns the secrets that a resource's attributes may hold: its own, and
// all others too if it passes on what guests say.
func (v *knownSecrets) repeatedBy(r *provider.Resource) *secret.Index {
	own := secret.In(r.Properties, r.Metadata)
	if software.IsDeployment(r.Type) || software.IsCondition(r.Type) {
		return v.all.With(own)
	}
	found := &secret.Index{}
	found.Add(own)
	return found
}

// A maskedError has the text of its cause without the secrets.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// masked returns a provider's error without secrets.
func masked(err error, r *provider.Resource) error {
	if err == nil {
		return nil
	}
	return maskedError{r.Mask(err.Error()), err}
}

// recordedSecrets returns all that the state has, also those that an unfinished update may have sent.
func (v *inventory) recordedSecrets() *secret.Index {
	all := &secret.Index{}
	for _, record := range v.state.All() {
		all.Add(secret.In(record.Properties.Value, record.Unfinished.Value, record.Metadata.Value, record.Reference.Value, record.Attributes.Value).OneLiners())
	}
	return all
}
