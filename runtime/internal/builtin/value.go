package builtin

import (
	"context"

	"github.com/hotc-project/hotc/runtime/provider"
)

// value is OS::Heat::Value. The evaluator checks its type and answers its attribute.
type value struct{ Inert }

func (value) Create(_ context.Context, r *provider.Resource) error {
	r.ID = r.Name
	return nil
}
