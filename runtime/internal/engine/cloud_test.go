package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A fault is what happens to one changing call, to the cloud or to the store.
type fault string

const (
	killBefore fault = "kill before"
	killAfter  fault = "kill after"
	loseReply  fault = "lose the reply"
	// landLate kills the run, and a create that was on its way lands just after
	// the next run has looked for it.
	landLate fault = "land late"
)

var errCut = errors.New("connection lost")

// A cloud runs any type. Like a real one it refuses to delete an object that
// another one names, and to make one that names an object that is not there.
type cloud struct {
	store  storetest.Memory
	config engine.Config
	// during, if set, runs at the start of each create.
	during func(context.Context, *provider.Resource) error

	mu      sync.Mutex
	objects map[string]*object
	late    map[string]*object // by mark
	made    int
	reads   int
	log     []string // the changes, as "delete a"
	fault   fault
	calls   int // until the fault
	dead    bool
}

type object struct {
	mark       string
	address    ir.Address
	properties ir.Value
}

func newCloud() *cloud {
	c := &cloud{objects: map[string]*object{}, late: map[string]*object{}}
	c.store.Change = func(write func() error) error { return c.change(write, func() {}) }
	c.config = engine.Config{
		Support: catalog.Backend{Name: "fake"}, Project: "p", Store: &c.store,
		Providers: func(stack provider.Stack) contract.Set {
			return func(name string) (contract.Type, bool) {
				if name == "OS::Nova::Server" {
					return contract.Type{Provider: server{fake{c, stack}}}, true
				}
				return contract.Type{Provider: fake{c, stack}}, name != "" && !strings.Contains(name, "Octavia")
			}
		},
	}
	return c
}

func (c *cloud) backend() runtime.Backend { return engine.New(c.config) }

// arm makes the nth changing call from now suffer the fault.
func (c *cloud) arm(f fault, n int) { c.fault, c.calls = f, n }

// endFault ends the fault, and reports whether it had struck.
func (c *cloud) endFault(ctx context.Context) (struck bool) {
	struck, c.calls, c.dead = c.calls <= 0, 0, false
	_, _ = c.backend().Unlock(ctx, runtime.UnlockRequest{Stack: "s"}) // as if the holder were known dead
	return struck
}

func (c *cloud) change(effect func() error, delay func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dead {
		return errCut
	}
	if c.calls--; c.calls != 0 {
		return effect()
	}
	switch c.dead = c.fault != loseReply; c.fault {
	case killAfter, loseReply:
		_ = effect()
	case landLate:
		delay()
	}
	return errCut
}

func (c *cloud) marked(mark string) (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, o := range c.objects {
		if o.mark == mark {
			ids = append(ids, id)
		}
	}
	if o := c.late[mark]; o != nil {
		_, _ = c.add(o) // it may be too late to succeed
		delete(c.late, mark)
	}
	return ids
}

func idsIn(v ir.Value) (ids []string) {
	for word := range strings.SplitSeq(v.PythonJSON(), `"`) {
		if strings.HasPrefix(word, "id-") {
			ids = append(ids, word)
		}
	}
	return ids
}

func (c *cloud) validate(properties ir.Value) error {
	for _, id := range idsIn(properties) {
		if c.objects[id] == nil {
			return fmt.Errorf("%s does not exist", id)
		}
	}
	if text := properties.Get("description").Text(); strings.HasPrefix(text, "bad") {
		return provider.Invalid("description", "400: %q is refused (request req-1)", text)
	}
	return nil
}

func (c *cloud) add(o *object) (id string, err error) {
	if err := c.validate(o.properties); err != nil {
		return "", err
	}
	c.made++
	id = fmt.Sprint("id-", c.made)
	c.objects[id], c.log = o, append(c.log, "create "+string(o.address))
	return id, nil
}

func (c *cloud) delete(id string) error {
	return c.change(func() error {
		for _, o := range c.objects {
			if c.objects[id] != nil && slices.Contains(idsIn(o.properties), id) {
				return fmt.Errorf("409: %s is in use by %s", c.objects[id].address, o.address)
			}
		}
		if o := c.objects[id]; o != nil {
			c.log = append(c.log, "delete "+string(o.address))
		}
		delete(c.objects, id)
		return nil
	}, func() {})
}

// contents describes the cloud in a form that does not depend on ids.
func (c *cloud) contents() string {
	var lines []string
	for _, o := range c.objects {
		text := o.properties.Sorted().PythonJSON()
		for _, id := range idsIn(o.properties) {
			text = strings.Replace(text, `"`+id+`"`, string(c.objects[id].address), 1)
		}
		lines = append(lines, string(o.address)+" "+text)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (c *cloud) find(address ir.Address) string {
	for _, id := range slices.Sorted(maps.Keys(c.objects)) {
		if c.objects[id].address == address {
			return id
		}
	}
	return ""
}

// fake is the cloud's provider.
type fake struct {
	*cloud
	stack provider.Stack
}

func (f fake) Create(ctx context.Context, r *provider.Resource) error {
	if r.Uncertain && r.ID == "" {
		if ids := f.marked(r.Mark); len(ids) > 0 {
			r.ID = ids[0]
		}
	}
	if r.ID == "" {
		o, id := &object{r.Mark, r.Address, r.Properties}, ""
		if err := f.change(func() (err error) { id, err = f.add(o); return err }, func() { f.late[r.Mark] = o }); err != nil {
			return err
		}
		r.ID = id
	}
	if err := r.Save(ctx); err != nil {
		return err
	}
	if f.during != nil {
		if err := f.during(context.WithValue(ctx, stackKey{}, f.stack), r); err != nil {
			return err
		}
	}
	return f.Read(ctx, r)
}

type stackKey struct{}

func (f fake) Read(_ context.Context, r *provider.Resource) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads++
	o := f.objects[r.ID]
	if o == nil {
		return provider.ErrGone
	}
	// A cloud does not know what is secret.
	r.Attributes = ir.Map(ir.Entry{Key: "display_description", Value: ir.String(o.properties.Get("description").Text())})
	return nil
}

func (f fake) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	err := f.change(func() error {
		if err := f.validate(r.Properties); err != nil {
			return err
		}
		f.objects[r.ID].properties, f.log = r.Properties, append(f.log, "update "+string(r.Address))
		return nil
	}, func() {})
	return errors.Join(err, f.Read(ctx, r))
}

func (f fake) Delete(ctx context.Context, r *provider.Resource) error {
	if r.Uncertain {
		if err := f.RemoveDuplicates(ctx, r); err != nil {
			return err
		}
	}
	return f.delete(r.ID)
}

func (f fake) RemoveDuplicates(_ context.Context, r *provider.Resource) (err error) {
	for _, id := range f.marked(r.Mark) {
		if id != r.ID {
			err = errors.Join(err, f.delete(id))
		}
	}
	return err
}

func (f fake) Observe(ctx context.Context, r *provider.Resource) error {
	if err := f.Read(ctx, r); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.observe(r)
	return nil
}

func (f fake) observe(r *provider.Resource) {
	r.Observed = &provider.Observation{Properties: r.Properties}
	for _, name := range r.Given {
		if has := f.objects[r.ID].properties.Get(name); !ir.Equal(has, r.Properties.Get(name)) {
			r.Observed.Properties = r.Observed.Properties.With(name, has)
		}
	}
}

func (fake) ObserveAll(context.Context, []*provider.Resource) error { return nil }

func (f fake) note(what string, r *provider.Resource) error {
	return f.change(func() error { f.log = append(f.log, what+" "+string(r.Address)); return nil }, func() {})
}

func (f fake) Snapshot(_ context.Context, r *provider.Resource) error { return f.note("snapshot", r) }

type server struct{ fake }

// ObserveAll misses the first, as a listing that lags would.
func (s server) ObserveAll(_ context.Context, resources []*provider.Resource) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reads++
	for _, r := range resources[1:] {
		if s.objects[r.ID] != nil {
			s.observe(r)
		}
	}
	return nil
}

func (s server) PrepareForReplace(_ context.Context, r *provider.Resource) error {
	return s.note("prepare", r)
}

// files is a source of templates, by base name.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	text, ok := f[path.Base(name)]
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case path.Base(name) != "env.yaml":
		text = "heat_template_version: 2021-04-16\n" + text
	}
	return []byte(strings.ReplaceAll(text, "VOLUME", "OS::Cinder::Volume")), nil
}

// A tester is what rapid.T and testing.T have in common.
type tester interface {
	Helper()
	Fatalf(string, ...any)
	Context() context.Context
}

// request compiles main.yaml, with env.yaml if there is one. The request may lose any store.
func (f files) request(t tester) runtime.ApplyRequest {
	t.Helper()
	inputs := compiler.Inputs{Template: "/t/main.yaml"}
	if f["env.yaml"] != "" {
		inputs.Environments = []string{"/t/env.yaml"}
	}
	program, faults := compiler.New(f).Compile(inputs)
	if ir.HasErrors(faults) {
		t.Fatalf("compile: %v", faults)
	}
	return runtime.ApplyRequest{Stack: "s", Program: program, Controls: runtime.Controls{AllowDataLoss: []ir.Address{"*"}}}
}

// resources compiles a template that has only these resources.
func resources(t tester, lines ...string) runtime.ApplyRequest {
	t.Helper()
	return files{"main.yaml": "resources:\n  " + strings.Join(lines, "\n  ") + "\n"}.request(t)
}

// apply expects success, and returns what the cloud saw.
func (c *cloud) apply(t tester, request runtime.ApplyRequest) (result runtime.Result, log string) {
	t.Helper()
	c.log = nil
	result, err := c.backend().Apply(t.Context(), request)
	if err != nil {
		t.Fatalf("apply: %v: %v", err, result.Diagnostics)
	}
	return result, strings.Join(c.log, ", ")
}

// destroy expects nothing to be left.
func (c *cloud) destroy(t tester) {
	t.Helper()
	result, err := c.backend().Destroy(t.Context(), runtime.DestroyRequest{Stack: "s"})
	if err != nil && !errors.Is(err, runtime.ErrNoStack) || len(c.objects) > 0 {
		t.Fatalf("destroy: %v: %v; left:\n%s", err, result.Diagnostics, c.contents())
	}
	for name := range c.store.Objects() {
		t.Fatalf("destroy left %s in the store", name)
	}
}
