package heat

import (
	"context"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// A nested stack that Heat has replaced and not yet deleted is in no list of its parent's.
// It still holds its resources, which the next update deletes, or else goes back to.

// isFormerStack reports whether a row stands for such a stack.
func (r *row) isFormerStack() bool {
	return r.unlisted && (r.typeName == "" || types.Of(r.typeName).Scales)
}

// readFormer returns the rows of all that is in such a stack. Only its events tell its
// name. Without them it stays beyond reach, and its row has no nested stack.
func (rs *records) readFormer(ctx context.Context, former *row, graph *ir.Graph) ([]*row, error) {
	i := slices.IndexFunc(rs.history, func(e event) bool { return e.in.id == former.id })
	if i < 0 {
		return nil, nil
	}
	former.nested = rs.history[i].in
	inside := listing{resources: map[ir.Address]*resource{}, scopes: maps.Clone(rs.scopes)}
	_, via := inside.resolve(former.address, former.kind)
	inside.scopes[former.address] = inside.scopes[former.address.Parent()].Enter(former.address.Name(), via, nil)
	if err := rs.listInto(ctx, &inside, former.nested, former.address); err != nil {
		return nil, err
	}
	latest := map[string]event{} // by the ids of the stack and the resource
	for _, e := range rs.history {
		if !isDeleting(e.status) {
			latest[e.in.id+e.physical] = e
		}
	}
	var rows []*row
	for _, r := range inside.sorted() {
		rows = append(rows, &row{resource: r, last: latest[r.holder.id+r.id], inFormer: true})
	}
	return rows, parallel.Each(parallelReads, rows, func(_ int, r *row) error { return rs.readRow(ctx, r, graph) })
}
