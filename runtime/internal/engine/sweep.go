package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// sweep deletes a stack's unclaimed records, each before those that it requires.
// The claimed ones are in the graph too, since order can pass through them.
func (r *run) sweep(stack string) bool {
	records := r.state.Children(stack)
	if !slices.ContainsFunc(records, r.needsSweeping) {
		return true
	}
	index := make(map[string]int, len(records))
	for i, record := range state.Sort(records) {
		index[record.Mark] = i
	}
	g := make(graph, len(records))
	for i, record := range records {
		for _, mark := range record.Requires {
			if required, ok := index[mark]; ok {
				g[required] = append(g[required], i)
			}
		}
	}
	g.breakCycles() // an interrupted update may have left edges of two templates
	return r.schedule(g, func(i int) bool {
		if n, unswept := r.claims.unswept.Load(records[i].Mark); unswept {
			return r.aside(func() bool { return r.sweepNested(records[i].Mark, n.(*ir.Node)) })
		}
		return r.claims.has(records[i]) || r.remove(records[i])
	})
}

func (r *run) needsSweeping(record *state.Record) bool {
	_, unswept := r.claims.unswept.Load(record.Mark)
	return unswept || !r.claims.has(record)
}

// sweepNested sweeps a nested stack that stays, which then requires only what its node does.
func (r *run) sweepNested(mark string, n *ir.Node) bool {
	if !r.sweep(mark) {
		return false
	}
	if wanted := r.settingsOf(n); !wanted.match(r.state.Get(mark)) {
		r.state.Edit(mark, wanted.store)
	}
	return true
}

// sweepReplaced deletes what these members of a group have replaced.
func (r *run) sweepReplaced(members []*ir.Node) bool {
	return r.schedule(make(graph, len(members)), func(i int) bool {
		old := r.state.Get(r.state.Get(r.claims.get(members[i].Address).mark).Replaces)
		return old == nil || r.remove(old)
	})
}

// usedOutside reports whether something to be swept from a nested stack is named
// by a resource outside it. Heat sweeps each nested stack as it ends, and fails
// if such a user has yet to move; here the sweep is left to the parent.
func (r *run) usedOutside(stack *state.Record) bool {
	unused := func(record *state.Record) bool {
		if r.claims.has(record) {
			return true
		}
		r.claims.usersOnce.Do(r.findUsers)
		users, used := r.claims.users[record.Mark]
		return !used || stack.Address.Contains(users)
	}
	return slices.ContainsFunc(r.state.Children(stack.Mark), func(record *state.Record) bool {
		return r.needsSweeping(record) && (!unused(record) || !r.eachResourceIn(record.Mark, unused))
	})
}

// findUsers finds, for each resource, the innermost stack that holds all who name it.
func (r *run) findUsers() {
	r.claims.users = map[string]ir.Address{}
	for _, user := range r.state.All() {
		if user.Stack != nil {
			continue
		}
		eachString(user.Properties.Value, func(v ir.Value) {
			used := r.state.Find(v.Text())
			if used == nil {
				return
			}
			common, seen := r.claims.users[used.Mark]
			if !seen {
				common = user.Address.Parent()
			}
			for !common.Contains(user.Address) {
				common = common.Parent()
			}
			r.claims.users[used.Mark] = common
		})
	}
}

// remove deletes a resource or a nested stack, and drops its record.
func (r *run) remove(record *state.Record) bool {
	record = r.state.Get(record.Mark)
	_, replaced := r.claims.replaced.Load(record.Mark)
	c := runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Delete, Retained: isRetained(record), DeleteAction: r.landlord(record) != ""}
	if isRetired(record) { // it passed its hooks when it went
		record = r.state.Edit(record.Mark, func(record *state.Record) { record.Hooks = nil })
	}
	if record.Obsolete && r.state.Current(record.Parent, record.Address.Name()) != nil {
		c.Because = []string{"(obsolete)"}
	}
	listed := record.Stack == nil && !replaced && (!record.Obsolete || !isRetired(record)) && !record.Temporary
	if listed && !r.permitted(c, ir.Span{}, nil) && !r.preview {
		return false
	}
	if !record.Deleting && record.Created && !r.pass(record.Address, ir.Span{}, hookIn(record.Hooks, preDelete)) {
		return false
	}
	r.begin()
	if !r.removeContent(c, record) {
		return false
	}
	if listed {
		r.changed(c)
	}
	if record.Created && !r.pass(record.Address, ir.Span{}, hookIn(record.Hooks, postDelete)) {
		return false
	}
	r.state.Drop(record.Mark)
	return true
}

func (r *run) removeContent(c runtime.Change, record *state.Record) bool {
	switch {
	case record.Stack == nil:
		t := &task{run: r, change: c, quiet: true}
		if _, replaced := r.claims.replaced.Load(record.Mark); (!replaced || record.Created) && !isRetired(record) {
			t = r.start(c, r.claims.get(record.Address).node) // a remnant goes as part of the action that took its place
		}
		err := r.erase(t, record)
		if err == nil && !record.Created && !record.Deleting {
			err = r.erase(t, record) // the create may have landed after the first look
		}
		t.end(record.Mark, err)
		return err == nil
	case c.Retained:
		// What is in it stays in the cloud, and is forgotten.
		for _, child := range r.state.Children(record.Mark) {
			r.state.Edit(child.Mark, func(child *state.Record) { child.DeletionPolicy, child.Hooks = "Retain", nil })
		}
	}
	r.state.Edit(record.Mark, func(record *state.Record) { record.Deleting = true })
	return r.aside(func() bool { return r.sweep(record.Mark) })
}

// isRetained reports whether the resource outlives its record. A resource that
// was never finished has nothing worth keeping.
func isRetained(record *state.Record) bool {
	return record.External || record.DeletionPolicy == "Retain" && (record.Created || record.Stack != nil)
}

// erase deletes a resource from the cloud, as its deletion_policy says.
func (r *run) erase(t *task, record *state.Record) error {
	if isRetained(record) || isRetired(record) {
		return nil
	}
	p, ok := r.providers(record.Type)
	if !ok {
		return fmt.Errorf("this hotc has no provider for %s on the %s backend", record.Type, r.config.Support.Name)
	}
	_, gone := r.gone.Load(record.Mark)
	if s, ok := p.Provider.(provider.Snapshotter); ok && record.DeletionPolicy == "Snapshot" && record.Created && !record.Deleting && !gone {
		if err := t.call(p, record.Mark, s.Snapshot); err != nil && !errors.Is(err, provider.ErrGone) {
			return err
		}
	}
	r.state.Edit(record.Mark, func(record *state.Record) {
		record.Deleting, record.Condition, record.Reason = true, runtime.Incomplete, ""
		record.Uncertain = record.Uncertain || !record.Created
	})
	return t.call(p, record.Mark, func(ctx context.Context, resource *provider.Resource) error {
		if err := p.Delete(ctx, resource); !errors.Is(err, provider.ErrGone) {
			return err
		}
		return nil
	})
}
