package neutron

import (
	"context"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// schedule puts a network or a router on exactly the agents that its property lists.
func (o object) schedule(ctx context.Context, r *provider.Resource, c provider.Change) error {
	kind, property := o.agents, o.agents+"_agent_ids"
	wanted := fields.Texts(r.Properties.Get(property))
	if !c.Has(property) || len(wanted) == 0 && c.Before.IsNull() {
		return nil
	}
	agents, err := o.api().List(ctx, o.path(r.ID, kind+"-agents"), "agents")
	if err != nil {
		return provider.At(err, property)
	}
	hosted := kind + "-" + o.request.Key + "s"
	for _, agent := range agents {
		if id := fields.ID(agent); !slices.Contains(wanted, id) {
			if err := o.api().Delete(ctx, cloud.Path("agents", id, hosted, r.ID)); cloud.Ignore(err, http.StatusConflict) != nil {
				return provider.At(err, property)
			}
		}
	}
	for _, id := range wanted {
		if slices.ContainsFunc(agents, fields.Has("id", id)) {
			continue
		}
		body := fields.Wrap(o.request.Key+"_id", ir.String(r.ID))
		_, err := o.api().Do(ctx, cloud.Request{Method: http.MethodPost, Path: cloud.Path("agents", id, hosted), Body: body, Repeatable: true})
		if kind == "dhcp" {
			err = cloud.Ignore(err, http.StatusConflict) // Neutron's own scheduler was quicker
		}
		if err != nil {
			return provider.At(err, property)
		}
	}
	return nil
}
