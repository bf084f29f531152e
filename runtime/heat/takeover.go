package heat

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

// Source returns a cloud's Heat for the openstack backend to take stacks over from.
// Other programs ask for that with [runtime.ApplyRequest.FromHeat].
func Source(c *cloud.Cloud) takeover.Source { return source{newBackend(c)} }

type source struct{ *backend }

func (b source) Parameters(ctx context.Context, name string) (ir.Value, error) {
	s, err := b.open(ctx, name)
	if err == nil {
		err = s.readDefinition(ctx)
	}
	if err != nil {
		return ir.Null(), err
	}
	return s.given(), nil
}

// given returns all the values that the root template has from its environment.
func (s *stack) given() ir.Value {
	var values []ir.Entry
	declared := s.template.Get(dialectOf(s.template).parameters)
	for _, e := range slices.Concat(s.environment.Get("parameter_defaults").Entries(), s.environment.Get("parameters").Entries()) {
		declaration, used := declared.Lookup(e.Key)
		if e.Value.Text() == heatMask {
			e.Value = ir.Unknown(ir.AnyType.Plain(), ir.Source{Name: e.Key}).Secret()
		}
		if used {
			e.Value = e.Value.SecretIf(declaration.Get("hidden").Truthy() || declaration.Get("NoEcho").Truthy() || s.note().lists(noteSecretFlags, e.Key))
			values = append(values, e)
		}
	}
	return ir.Map(values...)
}

// A takeoverReader reads one stack for a takeover.
type takeoverReader struct {
	*world

	request takeover.Request
	tree    []*row // a stack before what is in it
}

func (b source) Read(ctx context.Context, request takeover.Request) (*takeover.Stack, error) {
	j, err := b.prepare(ctx, request.ApplyRequest)
	switch {
	case err != nil:
		return nil, err
	case j.live.id == "":
		return nil, runtime.ErrNoStack
	}
	w, err := j.newWorld(ctx)
	if err != nil {
		return nil, err
	}
	a := &takeoverReader{world: w, request: request}
	for _, address := range slices.Sorted(maps.Keys(w.inUse)) {
		a.tree = append(a.tree, w.inUse[address])
	}
	if a.checkAtRest(); len(a.faults) == 0 {
		a.checkResources()
		if err := cmp.Or(a.checkNotBegun(ctx), a.checkSnapshots(ctx)); err != nil {
			return nil, err
		}
	}
	if a.checkValues(); len(a.faults) > 0 {
		return &takeover.Stack{Faults: a.faults}, nil
	}
	return a.asRecords(ctx)
}

func (a *takeoverReader) addFault(at ir.Span, help, format string, args ...any) {
	a.faults = append(a.faults, ir.Errorf(takeover.Rule, at, format, args...).Helpf("%s", help))
}

// checkAtRest refuses a stack that Heat would not update as it stands.
func (a *takeoverReader) checkAtRest() {
	help := "have an update of it complete in Heat first"
	switch status := a.status(); {
	case a.running():
		help = "wait until Heat has ended"
	case status == "SUSPEND_COMPLETE":
		help = "resume it first, with `openstack stack resume " + a.name + "`"
	case isComplete(status):
		return
	}
	a.addFault(ir.Span{}, help, "stack %q is %s in Heat, and only one at rest can be taken over", a.name, a.status())
}

func (a *takeoverReader) checkResources() {
	var purged []ir.Address
	for _, r := range a.tree {
		switch at := spanOf(a.graph, r.address); {
		case r.Type != "" && !slices.Contains(a.request.Support.Types, r.Type) && !a.isPlaceholder(r.Type):
			a.addFault(at, "take it out of the stack in Heat first, or stay on --backend heat",
				"%q is of the type %s, which the %s backend does not run", r.address, r.Type, a.request.Support.Name)
		case types.Of(r.Type).Heat.Template != "" && !r.isStack():
			a.addFault(at, "take it out of the stack in Heat first, or stay on --backend heat", "%q is a stack in another region or project", r.address)
		case !isComplete(r.status) || r.status == "SUSPEND_COMPLETE":
			a.addFault(at, "have an update of the stack complete in Heat first", "%q is %s in Heat", r.address, r.status)
		case r.given.IsNull() && !r.isStack() && !r.External:
			purged = append(purged, r.address)
		}
	}
	if len(purged) > 0 {
		a.addFault(spanOf(a.graph, purged[0]), "run `openstack stack check "+a.name+"`, which has Heat log them again",
			"Heat has purged the events that tell the properties of %d of the resources, such as %q", len(purged), purged[0])
	}
}

// checkNotBegun refuses a stack that Heat has let go of in part. What it has forgotten would be made a second time.
func (a *takeoverReader) checkNotBegun(ctx context.Context) error {
	stacks := []stackID{a.stackID}
	for _, r := range a.tree {
		if r.isStack() {
			stacks = append(stacks, r.nested)
		}
	}
	begun := make([]bool, len(stacks))
	err := parallel.Each(parallelReads, stacks, func(i int, id stackID) error {
		body, err := a.api.Show(ctx, id.path()+"?resolve_outputs=false", "stack")
		begun[i] = body.IsNull() || isDeleting(body.Get("stack_status").Text()) || body.Get("description").Text() == releaseNotice
		return err
	})
	if i := slices.Index(begun, true); i >= 0 && err == nil {
		a.addFault(ir.Span{}, "if a takeover has begun, finish it with the state that it wrote: run it with the same --state-dir, or with none",
			"Heat has deleted %q or is letting go of it, and this hotc has no state of that", cmp.Or(string(a.addresses[stacks[i].id]), a.name))
	}
	return err
}

func (a *takeoverReader) checkSnapshots(ctx context.Context) error {
	snapshots, err := a.api.List(ctx, a.path()+"/snapshots", "snapshots")
	if len(snapshots) > 0 {
		a.addFault(ir.Span{}, "copy what you need of them, and delete them with `openstack stack snapshot delete`",
			"stack %q has snapshots in Heat, whose images and backups Heat would delete as it lets go", a.name)
	}
	return err
}

func (a *takeoverReader) isPlaceholder(typeName string) bool {
	kind := a.catalog.Type(typeName)
	return kind != nil && kind.Placeholder
}

// checkValues refuses to go on without a value that only Heat has. The planner checks those of the root template.
func (a *takeoverReader) checkValues() {
	for _, b := range a.Program.Environment.Parameters {
		if p := a.Program.Root.Parameter(b.Name); p != nil && b.Value.Kind() == ir.UnknownKind {
			a.addFault(p.NameSpan, "give it, as in --parameter-env "+p.Name+"=VARIABLE", "Heat does not show the value of the hidden parameter %q", p.Name)
		}
	}
	seen := map[*ir.Parameter]bool{}
	for s := range a.graph.Stacks() {
		if s.Parent == nil || s.Module == nil {
			continue
		}
		for _, p := range s.Module.Parameters {
			held, was := a.environment.Get("parameter_defaults").Lookup(p.Name)
			if was && !seen[p] && s.Parent.Given.Get(p.Name).IsNull() && !a.hasDefault(p.Name) && ir.Compare(asParameter(p, held), s.Parameters.Get(p.Name)) == ir.No {
				seen[p] = true
				a.faults = append(a.faults, ir.Errorf(planner.RuleOmitted, p.NameSpan, "parameter %q is not given, so it would fall from the stack's value to its default", p.Name).
					Helpf("pass the environment that sets it under parameter_defaults; `openstack stack environment show %s` has it", a.name))
			}
		}
	}
}

func asParameter(p *ir.Parameter, held ir.Value) ir.Value {
	converted, _ := conform.Parameter(p.Name, p.Type, held) // a faulty one is poisoned
	return converted
}

func (a *takeoverReader) hasDefault(name string) bool {
	return slices.ContainsFunc(a.Program.Environment.Defaults, func(b *ir.Binding) bool { return b.Name == name })
}

// asRecords describes a stack that has passed the first checks.
func (a *takeoverReader) asRecords(ctx context.Context) (*takeover.Stack, error) {
	redactor := a.newRedactor()
	if err := redactor.learn(ctx); err != nil {
		return nil, err
	}
	e := &takeover.Stack{
		Records: []*state.Record{a.rootRecord()}, Graph: a.graph, Secrets: redactor.secrets,
		Concealed: map[ir.Address][2]ir.Value{}, Attribute: a.heatAttribute,
	}
	target := *a.options.Target
	target.Defaults = e.Records[0].Stack.Defaults
	engines, known := schemas.For(&target), new(secret.Index).With(redactor.secrets)
	a.link()
	if err := parallel.Each(parallelReads, a.tree, func(_ int, r *row) error { return a.readRest(ctx, r) }); err != nil {
		return nil, err
	}
	for _, r := range a.tree {
		record, given := *r.Record, a.portable(r)
		record.Properties = state.Of(converted(engines, r.Type, known.MarkSecrets(given)))
		record.Metadata, record.Given = state.Of(known.MarkSecrets(r.Metadata.Value)), fields.Compact(given).Keys()
		e.Records = append(e.Records, &record)
	}
	a.concealAll()
	for _, r := range a.tree {
		var now ir.Value
		if n := a.graph.Node(r.address); n != nil {
			now = n.Metadata
		}
		e.Concealed[r.address] = [2]ir.Value{converted(engines, r.Type, known.MarkSecrets(a.portable(r))), a.conceal(r, metadataPart, r.Metadata.Value, now)}
	}
	err := a.previewRelease(ctx, redactor)
	e.Faults = a.faults
	return e, err
}

func (a *takeoverReader) rootRecord() *state.Record {
	// The stack keeps Heat's defaults, where the backend has what they name.
	defaults := a.options.Target.Defaults
	if !a.carries(defaults.SoftwareConfigTransport) {
		defaults.SoftwareConfigTransport = a.request.Defaults.SoftwareConfigTransport
	}
	if !a.carries(defaults.SignalTransport) {
		defaults.SignalTransport = a.request.Defaults.SignalTransport
	}
	defaults.UserDataFormat = cmp.Or(defaults.UserDataFormat, a.request.Defaults.UserDataFormat)
	var flags []ir.Entry
	for _, e := range a.given().Entries() {
		if p := a.Program.Root.Parameter(e.Key); p != nil && !a.hasDefault(e.Key) {
			flags = append(flags, ir.Entry{Key: e.Key, Value: asParameter(p, e.Value)})
		}
	}
	root := *a.have.Get(state.Root)
	root.Stack = &state.Stack{Defaults: defaults, Flags: state.Of(ir.Map(flags...))}
	return &root
}

func (a *takeoverReader) carries(transport string) bool {
	return slices.Contains(a.request.Support.Transports, transport)
}

// portable returns a resource's properties without those that only Heat would have: a transport
// that the template has given up, and the nulls that a group of deployments hands its members.
func (a *takeoverReader) portable(r *row) ir.Value {
	given, n := r.given, a.graph.Node(r.address)
	if n == nil {
		return given
	}
	for _, e := range r.given.Entries() {
		now, written := n.Given.Lookup(e.Key)
		isTransport := e.Key != "user_data_format" && slices.Contains(types.Of(r.Type).CloudDefaults, e.Key)
		if e.Value.IsNull() && !written || isTransport && !a.carries(e.Value.Text()) && !ir.Equal(now, e.Value) {
			given = given.Without(e.Key)
		}
	}
	return given
}

var madeUpName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-[a-z2-7]{12}$`) })

// link gives the records their order of deletion, and the names that Heat has made up for them.
func (a *takeoverReader) link() {
	for _, r := range a.tree {
		for _, name := range r.users {
			if user := a.inUse[r.address.Parent().Child(name)]; user != nil {
				user.Requires = append(user.Requires, r.Mark)
			}
		}
	}
	// Until a resource has an id, its events have its name.
	for _, e := range a.history {
		at, known := a.addresses[e.in.id]
		if r := a.inUse[at.Child(e.name)]; known && r != nil && !r.isStack() && !e.ofStack() && e.status == "CREATE_IN_PROGRESS" &&
			e.time <= r.last.time && r.given.Get("name").Text() == "" && madeUpName().MatchString(e.physical) {
			r.Name = e.physical
		}
	}
}

// readRest reads what a resource's events do not tell: its metadata section, the description
// section that stands in for the property, and its name if the event that had that is purged.
func (a *takeoverReader) readRest(ctx context.Context, r *row) error {
	if r.isStack() || r.External {
		return nil
	}
	n := a.graph.Node(r.address)
	unnamed := r.Name == "" && r.given.Get("name").Text() == "" && !a.request.Virtual(r.Type)
	described := n != nil && r.given.Get("description").IsNull() && n.Properties.Get("description").Text() != ""
	if unnamed || described {
		body, err := a.api.Show(ctx, r.path(), "resource")
		if err != nil {
			return err
		}
		if unnamed {
			r.Name = body.Get("attributes", "name").Text()
		}
		if text := body.Get("description"); described && text.Text() != "" {
			r.given = r.given.With("description", text)
		}
	}
	if n == nil || n.Metadata.IsNull() {
		return nil
	}
	// Heat adds keys and settings of its own to a server's.
	held, err := a.api.Show(ctx, r.path()+"/metadata", "metadata")
	if !n.Metadata.IsHole() {
		const settings = "os-collect-config"
		if own := n.Metadata.Get(settings); own.Kind() == ir.MapKind {
			held = held.With(settings, fields.Only(held.Get(settings), own.Keys()...).Value())
		}
		held = fields.Only(held, n.Metadata.Keys()...).Value()
	}
	r.Metadata = state.Of(held)
	return err
}

// heatAttribute reads an attribute. Of a deployment it gives all that Heat has, whatever the name.
func (a *takeoverReader) heatAttribute(ctx context.Context, at ir.Address, name string) (ir.Value, error) {
	r := a.inUse[at]
	if software.IsDeployment(r.Type) {
		return a.api.Show(ctx, cloud.Path("software_deployments", r.id), "software_deployment")
	}
	value, _, err := a.attribute(ctx, r.resource, name)
	return value, err
}
