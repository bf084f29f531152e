package heat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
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
	stackID // its id is "" if there is no such stack
	listing

	catalog     *schemas.Catalog
	body        ir.Value
	environment ir.Value // with the values of hidden parameters masked
	template    ir.Value
	files       ir.Value
	altered     bool // since its note was written, by another than hotc
	history     []event
	// addresses has each nested stack by its id, and by its name once an event gave that.
	addresses map[string]ir.Address
}

// An event is a line of Heat's log.
type event struct {
	in                           stackID
	root                         string // the id of the stack in whose list it is
	id, time                     string
	name, physical, status, text string
}

// find reads a stack's summary.
func (b *backend) find(ctx context.Context, name string) (*stack, error) {
	if err := runtime.CheckName(name); err != nil {
		return nil, err
	}
	s := &stack{backend: b, stackID: stackID{name: name}, catalog: schemas.For(nil), addresses: map[string]ir.Address{}}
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
	s.addresses[s.id] = ""
}

func (s *stack) status() string { return s.body.Get("stack_status").Text() }

func (s *stack) running() bool { return isRunning(s.status()) }

func isRunning(status string) bool { return strings.HasSuffix(status, "_IN_PROGRESS") }

func isFailed(status string) bool { return strings.HasSuffix(status, "_FAILED") }

func isDeleting(status string) bool { return strings.HasPrefix(status, "DELETE_") }

func isComplete(status string) bool { return strings.HasSuffix(status, "_COMPLETE") }

func (s *stack) refresh(ctx context.Context) error {
	body, err := s.api.Get(ctx, s.path()+"?resolve_outputs=false")
	if err == nil {
		s.body = body.Get("stack")
	}
	return err
}

// await gives a request that Heat takes up in the background some time to show.
func (s *stack) await(ctx context.Context, longestWait time.Duration, shows func() bool) error {
	deadline := time.Now().Add(longestWait)
	return cloud.Poll(ctx, func() (bool, error) {
		err := s.refresh(ctx)
		return shows() || time.Now().After(deadline), err
	})
}

func (s *stack) delete(ctx context.Context) error {
	status, updated := s.status(), s.updated()
	if err := s.api.Delete(ctx, s.path()); err != nil {
		return err
	}
	return s.await(ctx, time.Minute, func() bool {
		return isDeleting(s.status()) && (s.status() != status || s.updated().After(updated))
	})
}

func (s *stack) updated() time.Time {
	t, _ := time.Parse(time.RFC3339, cmp.Or(s.body.Get("updated_time").Text(), s.body.Get("creation_time").Text()))
	return t
}

// readAll reads all that Heat shows of the stack in a few requests.
func (s *stack) readAll(ctx context.Context) error {
	err := parallel.All(
		func() error { return s.readList(ctx) },
		func() (err error) { s.history, err = s.events(ctx, s.stackID, ""); return err })
	if err != nil {
		return err
	}
	remote, err := s.remoteEvents(ctx)
	s.history = append(s.history, remote...)
	return err
}

// eventsSoFar reads the history again.
func (s *stack) eventsSoFar(ctx context.Context) ([]event, error) {
	own, err := s.events(ctx, s.stackID, "")
	remote, failure := s.remoteEvents(ctx)
	return append(own, remote...), cmp.Or(err, failure)
}

// readList reads the definition and the resources.
func (s *stack) readList(ctx context.Context) error {
	if err := s.readDefinition(ctx); err != nil {
		return err
	}
	return s.readResources(ctx)
}

// readDefinition reads what the stack was sent.
func (s *stack) readDefinition(ctx context.Context) error {
	err := parallel.All(
		func() (err error) { s.environment, err = s.api.Get(ctx, s.path()+"/environment"); return err },
		func() (err error) { s.template, err = s.api.Get(ctx, s.path()+"/template"); return err },
		func() (err error) { s.files, err = s.api.Get(ctx, s.path()+"/files"); return err })
	seal := s.note().Get(noteSeal)
	s.altered = !seal.IsNull() && s.breaks(seal)
	return err
}

// events lists those of a root stack and of all its levels that follow the marker, oldest first.
func (s *stack) events(ctx context.Context, root stackID, marker string) ([]event, error) {
	filter := []string{"nested_depth", everyLevel, "sort_dir", "asc"}
	if marker != "" {
		filter = append(filter, "marker", marker)
	}
	list, err := s.api.List(ctx, root.path()+"/events", "events", filter...)
	events := make([]event, len(list))
	for i, v := range list {
		events[i] = event{
			in: linked(v, "stack"), root: root.id, id: v.Get("id").Text(), time: v.Get("event_time").Text(), name: v.Get("resource_name").Text(),
			physical: v.Get("physical_resource_id").Text(), status: v.Get("resource_status").Text(), text: v.Get("resource_status_reason").Text(),
		}
	}
	return events, err
}

func (s *stack) remoteEvents(ctx context.Context) ([]event, error) {
	lists := make([][]event, len(s.remotes))
	err := parallel.Each(parallelReads, s.remotes, func(i int, remote stackID) (err error) { lists[i], err = s.events(ctx, remote, ""); return err })
	return slices.Concat(lists...), err
}

// ofStack reports whether the event is about a stack itself, and not one of its resources.
func (e event) ofStack() bool { return e.physical == e.in.id }

// details reads the type and the properties that an event's resource had, as the
// template computed them. The properties are null if the event has been purged.
func (s *stack) details(ctx context.Context, e event) (kind string, properties ir.Value, err error) {
	body, err := s.api.Show(ctx, e.in.resourcePath(e.name)+cloud.Path("events", e.id), "event")
	if body.IsNull() || err != nil {
		return "", ir.Null(), err
	}
	return body.Get("resource_type").Text(), ir.Map(slices.Clone(body.Get("resource_properties").Entries())...), nil
}

// failedIf returns the error that goes with a result.
func failedIf(result runtime.Result) (runtime.Result, error) {
	if result.Diagnostics = ir.Merge(result.Diagnostics); ir.HasErrors(result.Diagnostics) {
		return result, runtime.ErrFailed
	}
	return result, nil
}

var errNoStackID = errors.New("the reply of Heat names no stack")
