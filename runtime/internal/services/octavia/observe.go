package octavia

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

func (p part) Observe(ctx context.Context, r *provider.Resource) error {
	_, object, err := p.current(ctx, r)
	if err != nil {
		return err
	}
	return p.see(ctx, r, object)
}

// ObserveAll lists each collection that has more than one of them. Octavia filters by one id at most.
func (p part) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	var filter []string
	if !p.nested {
		filter = []string{"project_id", p.cloud.ProjectID}
	}
	return observe.ByParent(ctx, resources, func(r *provider.Resource) (string, error) {
		c, err := p.collectionOf(ctx, r)
		return c.root, err
	}, func(root string) ([]ir.Value, error) { return p.api().List(ctx, root, p.plural, filter...) }, p.see)
}

func (p part) see(ctx context.Context, r *provider.Resource, object ir.Value) error {
	if statusOf(object) == "DELETED" {
		return provider.ErrGone
	}
	if err := p.describe(r, object); err != nil {
		return err
	}
	object, err := p.order.read(ctx, r, object)
	if err != nil {
		return err
	}
	return observe.Request(ctx, p.cloud, r, p.request, object)
}
