package neutron

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// owner returns the project that the resource's object is made for.
func (o object) owner(r *provider.Resource) string {
	return cmp.Or(r.Properties.Get("tenant_id").Text(), specs(r).Get("project_id").Text(), specs(r).Get("tenant_id").Text(), o.cloud.ProjectID)
}

func (o object) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	if mark.Noted(r) {
		o.bare = true // a rule is bare or not, as its create has chosen
		found, err := o.lookalikes(ctx, r)
		return mark.Newcomers(o.stack, r, found), err
	} else if o.bare {
		return nil, nil
	}
	found, _, err := o.candidates(ctx, r)
	return fields.Where(found, mark.Carrier(r.Mark)), err
}

// candidates lists what may be the resource's object. sent has the fields of its request, if that took them.
func (o object) candidates(ctx context.Context, r *provider.Resource) (found []ir.Value, sent fields.Map, err error) {
	if o.bare || o.filter != "" {
		if sent, err = lookup.Build(ctx, o.cloud, r, o.request.Create); err != nil {
			return nil, nil, lookup.UnlessAnswered(err) // nothing can have been made with a name that names nothing
		}
	}
	var filter []string
	switch {
	case o.filter != "":
		filter = []string{o.filter, sent[o.filter].Text()}
	case o.below:
		found, err = o.api().List(ctx, o.path(), o.plural())
		return found, sent, cloud.Ignore(err, http.StatusNotFound) // they went with their parent
	case description(r) != "": // the filter takes only a whole description, which may have changed since
		filter = []string{"project_id", o.owner(r)}
	default:
		filter = []string{"description", r.Mark}
	}
	found, err = o.api().List(ctx, o.path(), o.plural(), filter...)
	return found, sent, err
}

// lookalikes returns the objects that are as the resource's request would make one.
func (o object) lookalikes(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	found, sent, err := o.candidates(ctx, r)
	sent = fields.Of(sent.Value().With("project_id", ir.String(o.owner(r))))
	return fields.Where(found, func(other ir.Value) bool {
		if o.request == types.RuleRequest { // Neutron spells a rule in its own way
			return ruleText(other) == ruleText(sent.Value()) && fields.Covers(other, fields.Only(sent.Value(), "security_group_id", "description").Value())
		}
		return fields.Covers(other, fields.Only(sent.Value(), other.Keys()...).Value())
	}), err
}
