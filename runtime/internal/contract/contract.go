// Package contract is the part of the contract between the engine and the providers
// that only hotc's own providers and backends use. Package provider has the rest.
package contract

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A Type is a provider with what the engine must know of it.
type Type struct {
	provider.Provider
	// Local is set when the resource exists only in the state. The engine then
	// does not wait for the state to be written, and does not Read it.
	Local bool
}

// A Set gives the provider of a catalog type, and whether there is one.
type Set func(typeName string) (Type, bool)

// Configs returns a look-up of the stack's software configs, cloud configs and
// multipart messages by id. It gives the text, and whether there is one. The text
// is a string, or a map for a structured config, and may be secret.
func Configs(stack provider.Stack) func(id string) (ir.Value, bool) {
	return func(id string) (ir.Value, bool) {
		r, ok := stack.Find(id)
		if !ok {
			return ir.Null(), false
		}
		return r.Data.Lookup(ConfigKey)
	}
}

// A Plan is a stack that knows what the run under way is to do.
type Plan interface {
	// Deletes reports whether that deletes the object with an id. ctx is that of a provider's call.
	Deletes(ctx context.Context, id string) bool
	// Creates returns how many new resources of a type the run is to make in all.
	Creates(ctx context.Context, typeName string) int
}

// Deletes is [Plan.Deletes], or false for a stack that cannot tell.
func Deletes(ctx context.Context, stack provider.Stack, id string) bool {
	plan, ok := stack.(Plan)
	return ok && plan.Deletes(ctx, id)
}

// Creates is [Plan.Creates], or 0 for a stack that cannot tell.
func Creates(ctx context.Context, stack provider.Stack, typeName string) int {
	if plan, ok := stack.(Plan); ok {
		return plan.Creates(ctx, typeName)
	}
	return 0
}

// ConfigKey is the key of Data under which a config keeps its text.
const ConfigKey = "config"

// PhysicalName returns the name that Heat gives a resource of a stack. The
// suffix is 12 random characters, and a limit of zero means 255.
func PhysicalName(stack, resource, suffix string, limit int) string {
	if limit == 0 {
		limit = 255
	}
	name := stack + "-" + resource + "-" + suffix
	if len(name) <= limit {
		return name
	}
	letters := []rune(name)
	if len(letters) <= limit {
		return name
	}
	return string(letters[:2]) + "-" + string(letters[len(letters)-limit+3:])
}
