package glance

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	types "github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

func (i image) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, i, r, i.see)
}

func (i image) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	filter := []string{"owner", i.cloud.ProjectID}
	if len(resources) <= observe.Few {
		ids := make([]string, len(resources))
		for n, r := range resources {
			ids[n] = r.ID
		}
		filter = []string{"id", "in:" + strings.Join(ids, ",")}
	}
	found, err := i.api.List(ctx, "/images", "images", append(filter, "limit", "1000")...) // a page has 25 by default
	return cmp.Or(err, observe.Listed(ctx, resources, found, i.see))
}

// see asks for the members of a shared image that sets them, since no listing has those.
func (i image) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if err := takeIn(r, current); err != nil {
		return err
	}
	if slices.Contains(r.Given, "members") && current.Get("visibility").Text() == "shared" {
		members, err := i.api.List(ctx, imagePath(r.ID, "members"), "members")
		if cloud.Ignore(err, http.StatusForbidden) != nil {
			return err
		} else if err == nil {
			current = current.With("members", ir.List(members...).MapChildren(func(member ir.Value) ir.Value { return member.Get("member_id") }))
		}
	}
	return observe.Request(ctx, i.cloud, r, types.ImageRequest, current)
}
