package heat

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

// Holdings lists each stack once, since Heat cannot search by a resource's id. It reads only those in full that have a wanted one.
func (b source) Holdings(ctx context.Context, wanted []*state.Record) (map[string]takeover.Holding, error) {
	found := map[string]takeover.Holding{}
	if !b.cloud.Has(cloud.Orchestration) {
		return found, nil
	}
	byID := map[string][]*state.Record{}
	for _, record := range wanted {
		for _, id := range slices.Compact([]string{record.ID, record.Imported}) {
			byID[id] = append(byID[id], record)
		}
	}
	stacks, err := orchestration.Stacks(ctx, b.cloud, "show_hidden", "true")
	held := make([]*records, len(stacks))
	if err == nil {
		err = parallel.Each(parallelReads, stacks, func(i int, summary ir.Value) (err error) {
			held[i], err = b.recordsIfAny(ctx, summary.Get("stack_name").Text(), summary.Get("id").Text(), byID)
			return cloud.Ignore(err, http.StatusNotFound)
		})
	}
	if err = lookup.UnlessClosed(cloud.Orchestration, err); err != nil {
		return nil, fmt.Errorf("cannot tell whether a stack of Heat's owns what is imported: %w", err)
	}
	for _, rs := range slices.DeleteFunc(held, func(rs *records) bool { return rs == nil }) {
		for _, own := range state.Sort(rs.have.All()) {
			retained := slices.ContainsFunc(rs.have.Lineage(own), func(r *state.Record) bool { return r.DeletionPolicy == state.Retain })
			for _, record := range byID[own.ID] {
				if own.Stack == nil && !own.External && sameKind(own.Type, record.Type) && (found[record.Mark].Stack == "" || !retained) {
					found[record.Mark] = takeover.Holding{Stack: rs.name, Address: own.Address, Retained: retained}
				}
			}
		}
	}
	return found, nil
}

// recordsIfAny returns nil for a stack that has none of the ids.
func (b *backend) recordsIfAny(ctx context.Context, name, id string, byID map[string][]*state.Record) (*records, error) {
	listed, err := b.api.List(ctx, stackID{name, id}.path()+"/resources", "resources", "nested_depth", everyLevel)
	if err != nil || !slices.ContainsFunc(listed, func(v ir.Value) bool { return byID[v.Get("physical_resource_id").Text()] != nil }) {
		return nil, err
	}
	s, err := b.find(ctx, name)
	if err == nil && s.id != "" {
		err = s.readAll(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.readRecords(ctx, &ir.Graph{Root: &ir.Stack{}})
}

// sameKind reports whether two resources with one id stand for one object. An attachment has its volume's.
func sameKind(a, b string) bool {
	x, y := types.Of(a).Identity, types.Of(b).Identity
	return x == nil && y == nil || x != nil && y != nil && x.Kind == y.Kind
}
