package engine

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/software"
)

func secretsOf(r *provider.Resource) secret.Set {
	return secret.In(r.Properties, r.Metadata, r.Reference, r.Attributes, r.Data)
}

// secretsNamedBy returns the secrets of the resources whose ids are in v. An
// attribute may describe those too, as a port's does its network.
func (v *inventory) secretsNamedBy(value ir.Value) (found secret.Set) {
	records, seen := v.state, map[string]bool{}
	var visit func(ir.Value)
	visit = func(v ir.Value) {
		for _, id := range append(v.Keys(), v.Text()) {
			if record := records.Find(id); record != nil && !seen[id] {
				seen[id], found = true, append(found, secret.In(record.Properties.Value)...)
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

// A vault holds the secrets that a run has met so far. A guest may repeat any of
// them, even one that reached it as a small part of a script.
type vault struct {
	mu      sync.Mutex
	all     secret.Set
	known   map[string]bool
	learned sync.Map // the stacks whose parameters are in it
}

func (v *vault) learn(values ...ir.Value) {
	for _, text := range secret.In(values...) {
		v.mu.Lock()
		if v.known == nil {
			v.known = map[string]bool{}
		}
		if !v.known[text] {
			v.known[text], v.all = true, append(v.all, text)
		}
		v.mu.Unlock()
	}
}

func (v *vault) learnParameters(stack *ir.Stack) {
	if _, seen := v.learned.Load(stack); !seen {
		v.learn(stack.Parameters)
		v.learned.Store(stack, true)
	}
}

// forGuests returns the secrets if the type passes on what guests say.
func (v *vault) forGuests(typeName string) secret.Set {
	if !software.IsDeployment(typeName) && !software.IsCondition(typeName) {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clip(v.all)
}

// A maskedError has the text of its cause without the secrets.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// masked returns a provider's error without the resource's secrets, or any further ones.
func masked(err error, r *provider.Resource, further ...string) error {
	if err == nil {
		return nil
	}
	return maskedError{append(secretsOf(r), further...).Mask(err.Error()), err}
}
