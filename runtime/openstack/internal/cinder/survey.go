package cinder

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// newest gives one short page of a collection. Cinder cannot filter by several
// ids, and all of a large project's would cost more than the reads that they save.
func (v volume) newest(ctx context.Context, path, key string, resources []*provider.Resource) ([]ir.Value, error) {
	if len(resources) < 2 {
		return nil, nil
	}
	page, err := v.api.Get(ctx, path+"?limit=100")
	return page.Get(key).Items(), err
}

func (v volume) Survey(ctx context.Context, resources []*provider.Resource) ([]string, error) {
	found, err := v.newest(ctx, "/volumes/detail", "volumes", resources)
	return fields.IDs(slices.DeleteFunc(slices.Clone(found), isGoing)), err
}

// Survey asks Cinder, since Nova lists the attachments of one server only. The
// attachments of one volume share its id, which counts only if all are there.
func (a attachment) Survey(ctx context.Context, resources []*provider.Resource) (ids []string, err error) {
	found, err := a.volumes.newest(ctx, "/attachments", "attachments", resources)
	var unseen []string
	for _, r := range resources {
		if !r.Data.Get(leaving).Bool() && slices.ContainsFunc(found, func(listed ir.Value) bool {
			return listed.Get("volume_id").Text() == r.ID && listed.Get("instance").Text() == a.claimed(r).server && status(listed) == "attached"
		}) {
			ids = append(ids, r.ID)
		} else {
			unseen = append(unseen, r.ID)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(unseen, id) }), err
}
