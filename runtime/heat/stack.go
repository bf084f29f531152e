package heat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

const (
	everyLevel = "100" // of nesting
	// parallelReads is low since a few workers of Heat serve a whole cloud.
	parallelReads = 6
)

// A stack is what Heat has under one name.
type stack struct {
	*backend

	name, id, path string // id is "" if there is no such stack
	body           ir.Value
	environment    ir.Value // with the values of hidden parameters masked
	resources      map[ir.Address]*resource
	history        []event
	// addresses has each nested stack by its id, and by its name once an event gave that.
	addresses map[string]ir.Address
}

// A resource is an entry of Heat's list.
type resource struct {
	address                  ir.Address
	kind, id, status, reason string
	path                     string // in the API
	nested                   string // its stack's name and id, if it is one
}

// An event is a line of Heat's log.
type event struct {
	id, stackName, stackID       string
	name, physical, status, text string
}

// find reads a stack's summary.
func (b *backend) find(ctx context.Context, name string) (*stack, error) {
	if err := runtime.CheckName(name); err != nil {
		return nil, err
	}
	s := &stack{backend: b, name: name, addresses: map[string]ir.Address{}}
	body, err := orchestration.Stack(ctx, b.cloud, name)
	if !body.IsNull() {
		s.adopt(body)
	}
	return s, err
}

// open is find for a stack that must exist.
func (b *backend) open(ctx context.Context, name string) (*stack, error) {
	s, err := b.find(ctx, name)
	if err == nil && s.id == "" {
		err = fmt.Errorf("%w: Heat has none named %q", runtime.ErrNoStack, name)
	}
	return s, err
}

func (s *stack) adopt(body ir.Value) {
	s.body, s.id = body, body.Get("id").Text()
	s.path, s.addresses[s.id] = cloud.Path("stacks", s.name, s.id), ""
}

func (s *stack) status() string { return s.body.Get("stack_status").Text() }

func (s *stack) running() bool { return isRunning(s.status()) }

func isRunning(status string) bool { return strings.HasSuffix(status, "_IN_PROGRESS") }

func isFailed(status string) bool { return strings.HasSuffix(status, "_FAILED") }

func (s *stack) refresh(ctx context.Context) error {
	body, err := s.api.Get(ctx, s.path+"?resolve_outputs=false")
	if err == nil {
		s.body = body.Get("stack")
	}
	return err
}

// await gives a request that Heat takes up in the background some time to show.
func (s *stack) await(ctx context.Context, patience time.Duration, shows func() bool) error {
	deadline := time.Now().Add(patience)
	return cloud.Poll(ctx, func() (bool, error) {
		err := s.refresh(ctx)
		return shows() || time.Now().After(deadline), err
	})
}

func (s *stack) delete(ctx context.Context) error {
	status, updated := s.status(), s.updated()
	if err := s.api.Delete(ctx, s.path); err != nil {
		return err
	}
	return s.await(ctx, time.Minute, func() bool {
		return strings.HasPrefix(s.status(), "DELETE_") && (s.status() != status || s.updated().After(updated))
	})
}

func (s *stack) updated() time.Time {
	t, _ := time.Parse(time.RFC3339, cmp.Or(s.body.Get("updated_time").Text(), s.body.Get("creation_time").Text()))
	return t
}

// readAll reads the environment, the resources and the events, and runs the other reads beside them.
func (s *stack) readAll(ctx context.Context, others ...func() error) error {
	return together(append(others,
		func() error { return s.readEnvironment(ctx) },
		func() error { return s.readResources(ctx) },
		func() (err error) { s.history, err = s.events(ctx, ""); return err })...)
}

func together(tasks ...func() error) error {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, task := range tasks {
		group.Go(task)
	}
	return group.Wait()
}

func (s *stack) readEnvironment(ctx context.Context) (err error) {
	s.environment, err = s.api.Get(ctx, s.path+"/environment")
	return err
}

// readResources lists those that Heat has begun, at every depth.
func (s *stack) readResources(ctx context.Context) error {
	list, err := s.api.List(ctx, s.path+"/resources", "resources", "nested_depth", everyLevel)
	if err != nil {
		return err
	}
	byStack := map[string][]ir.Value{}
	for _, v := range list {
		id := path.Base(linked(v, "stack"))
		byStack[id] = append(byStack[id], v)
	}
	s.resources = map[ir.Address]*resource{}
	var add func(id string, at ir.Address)
	add = func(id string, at ir.Address) {
		s.addresses[id] = at
		members := byStack[id]
		delete(byStack, id)
		for _, v := range members {
			name := v.Get("resource_name").Text()
			r := &resource{
				address: at.Child(name), kind: v.Get("resource_type").Text(), id: v.Get("physical_resource_id").Text(),
				status: v.Get("resource_status").Text(), reason: v.Get("resource_status_reason").Text(),
				path: resourcePath(path.Dir(linked(v, "stack")), id, name), nested: linked(v, "nested"),
			}
			if r.status == "INIT_COMPLETE" || r.status == "DELETE_COMPLETE" {
				continue
			}
			if s.resources[r.address] = r; r.nested != "" {
				add(path.Base(r.nested), r.address)
			}
		}
	}
	add(s.id, "")
	return nil
}

func resourcePath(stackName, stackID, name string) string {
	return cloud.Path("stacks", stackName, stackID, "resources", name)
}

// linked returns the name and id of the stack that a link leads to, with a slash
// between. Links are never followed, since their hosts may be wrong.
func linked(v ir.Value, relation string) string {
	for _, link := range v.Get("links").Items() {
		if link.Get("rel").Text() == relation {
			above, id := path.Split(link.Get("href").Text())
			name, _ := url.PathUnescape(path.Base(above))
			return name + "/" + id
		}
	}
	return ""
}

// events lists those of all levels that follow the marker, oldest first.
func (s *stack) events(ctx context.Context, marker string) ([]event, error) {
	filter := []string{"nested_depth", everyLevel, "sort_dir", "asc"}
	if marker != "" {
		filter = append(filter, "marker", marker)
	}
	list, err := s.api.List(ctx, s.path+"/events", "events", filter...)
	events := make([]event, len(list))
	for i, v := range list {
		in := linked(v, "stack")
		events[i] = event{
			id: v.Get("id").Text(), stackName: path.Dir(in), stackID: path.Base(in), name: v.Get("resource_name").Text(),
			physical: v.Get("physical_resource_id").Text(), status: v.Get("resource_status").Text(), text: v.Get("resource_status_reason").Text(),
		}
	}
	return events, err
}

// ofStack reports whether the event is about a stack itself, and not one of its resources.
func (e event) ofStack() bool { return e.physical == e.stackID }

// properties reads those that an event's resource had, as the template computed them.
func (s *stack) properties(ctx context.Context, e event) (ir.Value, error) {
	body, err := s.api.Show(ctx, resourcePath(e.stackName, e.stackID, e.name)+cloud.Path("events", e.id), "event")
	if body.IsNull() || err != nil {
		return ir.Null(), err
	}
	return ir.Map(slices.Clone(body.Get("resource_properties").Entries())...), nil
}

// attribute reads an attribute, and says whether the API can give it.
func (s *stack) attribute(ctx context.Context, r *resource, name string) (ir.Value, bool, error) {
	body, err := s.api.Show(ctx, r.path+"?with_attr="+url.QueryEscape(name), "resource")
	value, ok := body.Get("attributes").Lookup(name)
	return value, ok, err
}

// leaves returns the resources that are not stacks, in the order of their addresses.
func (s *stack) leaves() []*resource {
	var list []*resource
	for _, address := range slices.Sorted(maps.Keys(s.resources)) {
		if r := s.resources[address]; r.nested == "" {
			list = append(list, r)
		}
	}
	return list
}

func (s *stack) deletions(goes func(*resource) bool) (changes []runtime.Change) {
	for _, r := range s.leaves() {
		if goes(r) {
			changes = append(changes, runtime.Change{Address: r.address, Type: r.kind, Action: runtime.Delete, Because: []string{}})
		}
	}
	return changes
}

// failedIf returns the error that goes with a result.
func failedIf(result runtime.Result) (runtime.Result, error) {
	if result.Diagnostics = ir.Merge(result.Diagnostics); ir.HasErrors(result.Diagnostics) {
		return result, runtime.ErrFailed
	}
	return result, nil
}

var errNoStackID = errors.New("the reply of Heat names no stack")
