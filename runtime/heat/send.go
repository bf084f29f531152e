package heat

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

const (
	stockTimeout = time.Hour
	// noTimeout stands for none, for which Heat has no word.
	noTimeout = 365 * 24 * time.Hour
)

// heatsTimeout returns the limit that Heat is given for a run with this one. Heat keeps it
// for the operations that follow, such as a scaling or a delete, so a short one is left to hotc.
func heatsTimeout(limit time.Duration) time.Duration {
	if limit == 0 {
		return noTimeout
	}
	return max(limit, stockTimeout)
}

// request returns the body of a create or an update.
func (j *job) request(bundle *hot.Bundle) ir.Value {
	files := make([]ir.Entry, 0, len(bundle.Files))
	for _, name := range slices.Sorted(maps.Keys(bundle.Files)) {
		files = append(files, ir.Entry{Key: name, Value: ir.String(bundle.Files[name])})
	}
	sealed := seal(bundle.Template, ir.Map(files...), bundle.Environment.Get("parameters"), j.kept)
	environment := put(bundle.Environment, sealed, "parameter_defaults", noteKey, noteSeal)
	body, held := fields.Map{
		"template": bundle.Template, "environment": environment, "files": ir.Map(files...),
		"disable_rollback": ir.Bool(true), "timeout_mins": ir.Int(int64(math.Ceil(heatsTimeout(j.Timeout).Minutes()))),
	}, j.live.environment
	if tags := j.live.body.Get("tags"); tags.Len() > 0 { // an update that omits them drops them
		body["tags"] = ir.String(strings.Join(fields.Texts(tags), ","))
	}
	switch sinks := held.Get("event_sinks"); {
	case len(j.kept) > 0: // a PATCH, which keeps whatever it is not told to drop
		body["clear_parameters"] = fields.Strings(slices.DeleteFunc(held.Get("parameters").Keys(), func(name string) bool { return slices.Contains(j.kept, name) })...)
		body["environment"] = environment.With("resource_registry", replacing(held.Get("resource_registry"), bundle.Environment.Get("resource_registry")))
	case sinks.Len() > 0:
		body["environment"] = environment.With("event_sinks", sinks)
	}
	return body.Value()
}

// replacing returns the registry that turns the held one into the wanted one when Heat
// merges it. A null removes an entry, and that of a wildcard all that it matches, so the nulls come first.
func replacing(held, wanted ir.Value) ir.Value {
	var entries, inner []ir.Entry
	for _, e := range held.Entries() {
		switch now, stays := wanted.Lookup(e.Key); {
		case e.Value.Kind() == ir.MapKind:
			inner = append(inner, ir.Entry{Key: e.Key, Value: replacing(e.Value, now)})
		case !stays:
			entries = append(entries, ir.Entry{Key: e.Key})
		}
	}
	return ir.Map(append(entries, wanted.WithAll(inner).Entries()...)...)
}

// refuseStaleDefaults refuses a PATCH that would leave a default in force, since none can be removed by one.
func (j *job) refuseStaleDefaults() (faults []ir.Diagnostic) {
	if len(j.kept) == 0 {
		return nil
	}
	declared := map[string]ir.Span{}
	for _, key := range slices.Sorted(maps.Keys(j.Program.Modules)) {
		if m := j.Program.Modules[key]; m != nil {
			for _, p := range m.Parameters {
				declared[p.Name] = p.NameSpan
			}
		}
	}
	for _, name := range j.live.environment.Get("parameter_defaults").Keys() {
		if span, used := declared[name]; used && j.bundle.Environment.Get("parameter_defaults", name).IsNull() {
			faults = append(faults, ir.Errorf(ruleImpossible, span, "Heat cannot drop %q from parameter_defaults while it keeps the hidden value of %q", name, j.kept[0]).
				Helpf("give each hidden parameter this once, as in --parameter-env %s=VARIABLE", j.kept[0]))
		}
	}
	return faults
}

// send starts the create or the update.
func (j *job) send(ctx context.Context, bundle *hot.Bundle) error {
	s, body := j.live, j.request(bundle)
	switch {
	case s.id == "":
		return s.create(ctx, body)
	case len(j.kept) > 0:
		return s.update(ctx, http.MethodPatch, body)
	}
	return s.update(ctx, http.MethodPut, body)
}

// pythonRequest sends a body as Data, in Python's JSON with its NaN. Body tells the secrets.
func pythonRequest(method, path string, body ir.Value) cloud.Request {
	return cloud.Request{Method: method, Path: path, Body: body, Data: []byte(body.PythonJSON()), Header: map[string]string{"Content-Type": "application/json"}}
}

func (s *stack) call(ctx context.Context, method, path string, body ir.Value) (ir.Value, error) {
	request := pythonRequest(method, path, body)
	request.Raw, request.Repeatable = method != http.MethodPost, method != http.MethodPost
	reply, err := s.api.Do(ctx, request)
	return reply.Body.Get("stack"), err
}

func (s *stack) update(ctx context.Context, method string, body ir.Value) error {
	status, updated := s.status(), s.updated()
	if _, err := s.call(ctx, method, s.path(), body); err != nil {
		return err
	}
	// Without convergence Heat answers before it begins, and the last operation's end
	// would pass for this one's. Two updates in one second look alike, so the wait is short.
	return s.await(ctx, 5*time.Second, func() bool { return s.status() != status || s.updated().After(updated) })
}

func (s *stack) create(ctx context.Context, body ir.Value) error {
	find := func() (ir.Value, error) {
		found, err := s.find(ctx, s.name)
		return found.body, err
	}
	var made ir.Value
	deadline := time.Now().Add(time.Minute)
	err := cloud.Poll(ctx, func() (_ bool, err error) {
		made, err = cloud.Ensure(ctx, func() (ir.Value, error) {
			return s.call(ctx, http.MethodPost, "/stacks", body.With("stack_name", ir.String(s.name)))
		}, find)
		if !cloud.HasStatus(err, http.StatusConflict) || time.Now().After(deadline) {
			return true, err
		}
		// A stack is DELETE_COMPLETE, and so not listed, a moment before Heat frees its name.
		if other, failure := find(); failure != nil || !other.IsNull() {
			return true, err
		}
		return false, nil
	})
	if s.cloud.Delegated && cloud.HasStatus(err, http.StatusInternalServerError) { // Heat keeps Keystone's refusal to itself
		return fmt.Errorf("%w; Heat makes a trust for a new stack, which Keystone refuses to an application credential: log in with a password, or use --backend openstack", err)
	}
	if err != nil {
		return err
	}
	if s.adopt(made); s.id == "" {
		return errNoStackID
	}
	return nil
}
