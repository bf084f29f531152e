package builtin

import (
	"context"

	"github.com/hotc-project/hotc/runtime/provider"
)

// None is OS::Heat::None, and any type that Heat has made a placeholder.
type None struct{ Inert }

// Create gives the resource an id.
func (None) Create(_ context.Context, r *provider.Resource) error {
	r.ID = NewUUID()
	return nil
}
