package engine

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A deployment's DELETE action needs its server to be up and on the network. The
// sweep sees to that, since it deletes a deployment before its server. This file
// is for when a server is cut off earlier: to be replaced, or as a temporary one.

// landlord returns the id of the server on which a record's deletion runs an action, or "".
func (r *run) landlord(record *state.Record) string {
	if record == nil || record.Stack != nil || isRetained(record) {
		return ""
	}
	p, _ := r.providers(record.Type)
	if tenant, ok := p.Provider.(provider.Tenant); ok {
		return tenant.Landlord(r.resource(record, readOnly{}))
	}
	return ""
}

// tenancies lists, by server, the marks of the records that have an action to run there.
func (r *run) tenancies() map[string][]string {
	all := map[string][]string{}
	for _, record := range state.Sort(r.state.All()) {
		if id := r.landlord(record); id != "" {
			all[id] = append(all[id], record.Mark)
		}
	}
	return all
}

// inUse reports whether a server that is being replaced has work still to do: a
// DELETE action, or whatever its pre-delete hook waits for.
func (r *run) inUse(old *state.Record, n *ir.Node) bool {
	return isServer(old.Type) && (len(r.tenants()[old.ID]) > 0 || slices.Contains(n.Hooks, preDelete))
}

// handsOver reports whether a server must give up a port or an address before
// its successor can be made. Otherwise it can stay on the network until it is deleted.
func handsOver(old *state.Record, n *ir.Node) bool {
	before, after := old.Properties.Get("networks"), n.Properties.Get("networks")
	return after.IsHole() || slices.ContainsFunc(after.Items(), func(wanted ir.Value) bool {
		port := wanted.Get("port")
		return wanted.IsHole() || !wanted.Get("fixed_ip").IsNull() || !wanted.Get("port_extra_properties", "mac_address").IsNull() ||
			!port.IsNull() && slices.ContainsFunc(before.Items(), func(held ir.Value) bool { return ir.Compare(held.Get("port"), port) != ir.No })
	})
}

// mayEvacuate passes the pre-delete hooks of a server and of its tenants.
func (r *run) mayEvacuate(n *ir.Node, tenants []string) bool {
	ok := r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, preDelete))
	for _, mark := range tenants {
		if tenant := r.state.Get(mark); tenant != nil {
			ok = r.pass(tenant.Address, ir.Span{}, hookIn(tenant.Hooks, preDelete)) && ok
		}
	}
	return ok
}

// evacuate runs the tenants' actions, each before those of the tenants that it
// requires. It shows a failure itself, at the tenant or else at the server.
func (r *run) evacuate(server *ir.Node, tenants []string) error {
	for _, mark := range slices.Backward(r.inOrderOfCreation(tenants)) {
		record := r.state.Get(mark)
		if r.landlord(record) == "" {
			continue
		}
		p, _ := r.providers(record.Type)
		tenant, _ := p.Provider.(provider.Tenant)
		n := r.claims.get(record.Address).node
		if n == nil {
			n = server
		}
		t := r.start(runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Delete}, n)
		err := t.call(p, mark, tenant.Leave)
		if t.end(mark, err); err != nil {
			return errAbandoned
		}
		r.state.Edit(mark, func(record *state.Record) {
			if record.Created && record.Unfinished.IsNull() { // an earlier try may have failed
				record.Condition, record.Reason = runtime.Complete, ""
			}
		})
	}
	return nil
}

// inOrderOfCreation puts each mark after those that it requires, also through
// other resources and across nested stacks.
func (r *run) inOrderOfCreation(marks []string) (ordered []string) {
	seen := map[string]bool{}
	var visit func(mark string)
	visit = func(mark string) {
		record := r.state.Get(mark)
		if record == nil || seen[mark] {
			return
		}
		seen[mark] = true
		for within := record; within != nil; within = r.state.Get(within.Parent) {
			for _, required := range within.Requires {
				visit(required)
			}
		}
		for _, child := range r.state.Children(mark) {
			visit(child.Mark)
		}
		if slices.Contains(marks, mark) {
			ordered = append(ordered, mark)
		}
	}
	for _, mark := range marks {
		visit(mark)
	}
	return ordered
}
