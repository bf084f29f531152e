package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A temporary server is retired when everything else in an apply is done, since
// only then is it sure that nothing will fetch from it. Its record stays, with
// its attributes. An apply that changes the stack makes it again, and with it
// the handles that it signals, so that their conditions wait anew.

const becauseTemporary = "(temporary)"

func (r *run) temporaryServers() []*state.Record {
	return state.Sort(slices.DeleteFunc(r.state.All(), func(record *state.Record) bool {
		return record.Type != catalog.TemporaryServer || !record.Created || record.Obsolete || record.External
	}))
}

// isRetired reports whether a temporary server is known to be gone from the cloud.
func isRetired(record *state.Record) bool {
	return record.Retired && record.Condition == runtime.Complete
}

// planRenewal finds what this apply must make again, by a preview that makes nothing again.
func (r *run) planRenewal(request runtime.ApplyRequest) {
	if r.trial {
		return
	}
	servers := r.temporaryServers()
	if len(servers) == 0 {
		return
	}
	trial, release := r.newRun(r.stop, previewing)
	defer release()
	trial.trial = true
	trial.apply(request)
	changes := slices.ContainsFunc(trial.report.changes, func(c runtime.Change) bool { return c.Action != runtime.Keep })
	r.due = map[string]bool{}
	var renewed []*state.Record
	for _, server := range servers {
		// One that a failed run left goes on with its work, unless it is replaced anyway.
		action := trial.claims.get(server.Address).action
		if action != "" && (server.Retired && changes || action == runtime.Create || action == runtime.Replace) {
			r.due[server.Mark], renewed = true, append(renewed, server)
		}
	}
	for _, handle := range r.handlesOf(renewed) {
		r.due[handle.Mark] = true
	}
}

// saveRenewal keeps the plan for the next run, which may find no other change left.
func (r *run) saveRenewal() {
	for mark := range r.due {
		r.state.Edit(mark, func(record *state.Record) { record.Due = true })
	}
}

// mustRenew reports whether a resource is made again, whatever its properties allow.
func (r *run) mustRenew(have *state.Record, c provider.Change) bool {
	return have.Due || r.due[have.Mark] || have.Retired && (len(c.Changed) > 0 || c.Metadata)
}

// handlesOf returns the handles whose addresses the servers were given: in their
// boot data, in their deployments, or in the configs that those name.
func (r *run) handlesOf(servers []*state.Record) []*state.Record {
	if len(servers) == 0 {
		return nil
	}
	var texts []string
	seen := map[string]bool{}
	var read func(record *state.Record)
	read = func(record *state.Record) {
		seen[record.Mark] = true
		eachString(ir.List(record.Properties.Value, record.Metadata.Value), func(v ir.Value) {
			texts = append(texts, v.Text())
			if named := r.state.Find(v.Text()); named != nil && !seen[named.Mark] && !named.Data.Get(provider.ConfigKey).IsNull() {
				read(named)
			}
		})
	}
	ids := map[string]bool{}
	for _, server := range servers {
		ids[server.ID] = true
		read(server)
	}
	all := r.state.All()
	for _, record := range all {
		if ids[record.Properties.Get("server").Text()] {
			read(record)
		}
	}
	given := strings.Join(texts, "\n")
	return slices.DeleteFunc(all, func(record *state.Record) bool {
		return !software.IsHandle(record.Type) || record.Obsolete || record.External || record.ID == "" || !strings.Contains(given, record.ID)
	})
}

// retire deletes the temporary servers, once the rest of an apply is done.
func (r *run) retire() bool {
	servers := slices.DeleteFunc(r.temporaryServers(), func(record *state.Record) bool {
		return isRetired(record) || isRetained(record) || r.claims.get(record.Address).node == nil
	})
	if len(servers) == 0 {
		return true
	}
	r.begin()
	tenants := r.tenancies()
	return r.schedule(make(graph, len(servers)), func(i int) bool {
		server := servers[i]
		n := r.claims.get(server.Address).node
		if !server.Retired && (!r.mayEvacuate(n, tenants[server.ID]) || r.evacuate(n, tenants[server.ID]) != nil) {
			return false
		}
		t := r.start(runtime.Change{Address: server.Address, Type: server.Type, Action: runtime.Delete}, n)
		err := r.keepAttributes(t, server)
		if err == nil {
			err = r.erase(t, r.state.Edit(server.Mark, func(record *state.Record) { record.Retired, record.Condition = true, runtime.Incomplete }))
		}
		if err == nil {
			r.state.Edit(server.Mark, func(record *state.Record) { record.Deleting, record.Condition = false, runtime.Complete })
		}
		t.end(server.Mark, err)
		return err == nil
	})
}

// keepAttributes stores every attribute of a server while it can still be asked.
func (r *run) keepAttributes(t *task, server *state.Record) error {
	p, _ := r.providers(server.Type)
	fetcher, ok := p.Provider.(provider.Fetcher)
	if !ok || server.Retired {
		return nil
	}
	return t.call(p, server.Mark, func(ctx context.Context, resource *provider.Resource) error {
		kept := resource.Attributes
		for _, name := range r.catalog.Type(server.Type).Attributes.FieldNames() {
			value, known := kept.Lookup(name)
			if !known {
				value, known = server.Fetched.Lookup(name) // what its dependents were made with
			}
			if !known && name != "console_urls" { // asking would open consoles
				var err error
				if value, err = fetcher.Fetch(ctx, resource, name); err != nil && !errors.Is(err, provider.ErrGone) {
					return err
				}
			}
			kept = kept.With(name, value)
		}
		resource.Attributes = kept
		return nil
	})
}

// wentWithServer returns a test for the records whose absence from the cloud is
// no loss: retired servers, and what was attached to them.
func wentWithServer(all []*state.Record) func(*state.Record) bool {
	retired := map[string]bool{}
	for _, record := range all {
		if record.Retired {
			retired[record.ID] = true
		}
	}
	return func(record *state.Record) bool {
		return record.Retired || len(retired) > 0 &&
			(retired[record.Properties.Get("instance_uuid").Text()] || retired[record.Properties.Get("server_id").Text()])
	}
}
