package neutron

import (
	"cmp"
	"context"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

func specs(r *provider.Resource) ir.Value { return r.Properties.Get("value_specs") }

// description returns the description that the template gives.
func description(r *provider.Resource) string {
	return cmp.Or(specs(r).Get("description").Text(), r.Properties.Get("description").Text())
}

// restoreDescription gives up the mark for a description that needs its room.
// Once the id is saved, the object can be found without it.
func (o object) restoreDescription(ctx context.Context, r *provider.Resource) error {
	if o.request == types.RuleRequest {
		r.Warn("the description was cut short to make room for hotc's mark, which keeps the stack of its group from deleting the rule")
		return nil
	}
	if err := r.Save(ctx); err != nil {
		return err
	}
	_, err := o.put(ctx, r.ID, fields.Map{"description": ir.String(description(r))})
	return err
}
