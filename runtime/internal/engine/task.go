package engine

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A task is one action on one resource, from its first event to its last. It
// holds a slot.
type task struct {
	run     *run
	change  runtime.Change
	node    *ir.Node // nil for a resource that the program does not have
	started time.Time
	quiet   bool // it has no events

	mu      sync.Mutex
	waiting int    // how many of the provider's goroutines have lent the slot
	whom    string // for whom a wait that was cut short was
}

type taskKey struct{}

func (r *run) start(c runtime.Change, n *ir.Node) *task {
	t := &task{run: r, change: c, node: n, quiet: r.preview || r.controls.Progress == nil}
	if !t.quiet {
		t.started = time.Now()
	}
	t.emit(runtime.Started, "")
	return t
}

func (t *task) emit(phase runtime.Phase, message string) {
	if t.quiet {
		return
	}
	t.run.report.add(func() {
		now := time.Now()
		t.run.controls.Progress(runtime.Event{
			Time: now, Address: t.change.Address, Type: t.change.Type, Action: t.change.Action,
			Phase: phase, Elapsed: now.Sub(t.started), Message: message,
		})
	})
}

// end reports the outcome. A record whose call was cut short stays incomplete,
// so that the next run resumes it; one whose call failed is made again.
func (t *task) end(mark string, err error) {
	r := t.run
	switch {
	case err == nil:
		t.emit(runtime.Done, "")
	case r.stop.Err() != nil || errors.Is(err, errAbandoned):
		t.emit(runtime.Failed, "interrupted")
		t.interrupted()
	default:
		reason, _, _ := strings.Cut(err.Error(), "\n") // the diagnostic has the rest
		r.state.Edit(mark, func(record *state.Record) { record.Condition, record.Reason = runtime.Broken, reason })
		t.emit(runtime.Failed, reason)
		r.diagnose(failure(string(t.change.Action), t.change.Address, t.node, err))
	}
	if p, _ := r.providers(t.change.Type); !p.Local && !r.preview {
		r.flush()
	}
}

func (t *task) place() ir.Span {
	if t.node == nil {
		return ir.Span{}
	}
	return t.node.Resource.NameSpan
}

// call gives the provider the record's resource, once the intent to do so would
// survive a kill, and stores what comes back. In a preview it does nothing.
func (t *task) call(p provider.Type, mark string, do func(context.Context, *provider.Resource) error) error {
	r := t.run
	if r.preview {
		return nil
	}
	defer r.turns.take(mark, t.aside)()
	if !p.Local {
		if err := r.sync(); err != nil {
			return err
		}
	}
	if err := context.Cause(r.stop); err != nil {
		return err
	}
	record := r.state.Get(mark)
	if record == nil {
		return provider.ErrGone
	}
	h := &host{task: t, local: p.Local}
	h.resource = r.resource(record, h)
	err := do(context.WithValue(r.calls, taskKey{}, t), h.resource)
	h.store()
	if err != nil {
		return masked(err, h.resource, r.vault.heardBy(record.Type)...)
	}
	return nil
}

// aside is run.aside for a provider, which may wait in several goroutines at once.
func (t *task) aside(wait func() bool) bool {
	t.mu.Lock()
	if t.waiting++; t.waiting == 1 {
		<-t.run.slots
	}
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.waiting--; t.waiting == 0 {
			t.run.slots <- struct{}{}
		}
	}()
	return wait()
}

// A host serves a provider during one call.
type host struct {
	task     *task
	resource *provider.Resource
	local    bool
}

func (h *host) store() {
	resource := h.resource
	secrets := append(secret.In(resource.Properties), h.task.run.vault.heardBy(resource.Type)...)
	reference := resource.Reference
	if id := secrets.Taint(ir.String(resource.ID)); reference.IsNull() && id.IsSecret() {
		reference = id
	}
	h.task.run.state.Edit(resource.Mark, func(record *state.Record) {
		record.ID, record.Uncertain, record.Data = resource.ID, resource.Uncertain, state.Of(resource.Data)
		record.Reference, record.Attributes = state.Of(secrets.Taint(reference)), state.Of(secrets.Taint(resource.Attributes))
	})
}

func (h *host) Save(context.Context) error {
	h.store()
	if h.local {
		return nil
	}
	return h.task.run.sync()
}

func (h *host) Wait(ctx context.Context, whom string, wait func(context.Context) error) (err error) {
	t, until := h.task, h.task.run.stop
	if whom != "" {
		whom = secretsOf(h.resource).Mask(whom)
		t.emit(runtime.Waiting, whom)
		until = t.run.waits
	}
	t.run.flush() // it may be long
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(until, cancel)()
	t.aside(func() bool { err = wait(ctx); return true })
	if errors.Is(err, context.Canceled) && until.Err() != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.whom = whom
		return errors.Join(err, context.Cause(until))
	}
	return err
}

func (h *host) Warn(message string) {
	h.task.run.diagnose(ir.Warningf("resource-warning", h.task.place(), "%q: %s", h.resource.Address, secretsOf(h.resource).Mask(message)))
}

// readOnly is the host of a call that changes nothing.
type readOnly struct{}

func (readOnly) Save(context.Context) error { return nil }
func (readOnly) Warn(string)                {}
func (readOnly) Wait(ctx context.Context, _ string, wait func(context.Context) error) error {
	return wait(ctx)
}

func (r *run) resource(record *state.Record, h provider.Host) *provider.Resource {
	resource := &provider.Resource{
		Address: record.Address, Type: record.Type, Mark: record.Mark, Name: record.Name,
		Properties: record.Properties.Value, Given: record.Given, Metadata: record.Metadata.Value, Created: record.Created,
		ID: record.ID, Reference: record.Reference.Value, Attributes: record.Attributes.Value, Data: record.Data.Value,
		Uncertain: record.Uncertain, Host: h,
	}
	if resource.Reference.Text() == resource.ID && resource.Reference.IsSecret() {
		resource.Reference = ir.Null() // store added it only to keep the secrecy
	}
	if stack := r.state.Get(record.Parent); stack != nil {
		resource.StackName, resource.StackID = stack.Name, stack.ID
	}
	return resource
}

// records is the run as providers see it.
type records struct{ run *run }

func (s records) Name() string { return s.run.name }

func (s records) ID() string {
	if root := s.run.state.Get(state.Root); root != nil {
		return root.ID
	}
	return ""
}

func (s records) Find(idOrReference string) (*provider.Resource, bool) {
	record := s.run.state.Find(idOrReference)
	if record == nil {
		return nil, false
	}
	return s.run.resource(record, readOnly{}), true
}

func (s records) All() (all []*provider.Resource) {
	for _, record := range state.Sort(s.run.state.All()) {
		if record.Stack == nil {
			all = append(all, s.run.resource(record, readOnly{}))
		}
	}
	return all
}

func (s records) Edit(ctx context.Context, idOrReference string, edit func(*provider.Resource) error) error {
	t, ok := ctx.Value(taskKey{}).(*task)
	if !ok {
		return errors.New("a resource cannot be edited from a call that only reads")
	}
	record := s.run.state.Find(idOrReference)
	if record == nil {
		return provider.ErrGone
	}
	p, _ := s.run.providers(record.Type)
	return t.call(p, record.Mark, func(ctx context.Context, resource *provider.Resource) error {
		if err := edit(resource); err != nil {
			return err
		}
		return resource.Save(ctx)
	})
}
