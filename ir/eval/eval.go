// Package eval is the one evaluator of templates. It binds parameters, decides
// conditions, resolves types, expands nested stacks and computes values.
//
// It runs with one of three views of resources. [Instantiate] takes everything
// about them as unknown and gives the whole graph. [Start] asks a [View], and
// lets an engine resolve each node once those that it waits for exist. Both
// first evaluate every resource with Heat's placeholders, as Heat does before it
// makes anything: that pass finds the edges, and the faults that Heat meets only
// because an attribute is still null.
//
// How bad a fault is depends on how far Heat takes the code that has it: see
// [function.Stage].
package eval

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/yaql"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Options are the facts about a stack that are not in its program.
type Options struct {
	Target *catalog.Target // nil for a stock Heat

	// The root stack's pseudo-parameters. One that is "" is unknown.
	StackName, StackID, ProjectID string
	// Region is where the stack runs. An OS::Heat::Stack whose context names another is not expanded.
	Region string
	// Expands, if set, decides that instead, for each whose template is at hand.
	Expands func(n *ir.Node, template *ir.Module) bool
	// Guess, if set, is asked for a key that a path does not find in a map. Null leaves it a miss.
	Guess func(in, key ir.Value) ir.Value

	// RequireValues makes a root parameter without a value an error.
	RequireValues bool
	// Steady signs the parameters that have no value, so that they are equal in all such evaluations.
	Steady bool
	// Stop ends the work early once it is closed. The result is then of no use.
	Stop <-chan struct{}
	// Memory, if set, spares Instantiate the work that it did the last time.
	Memory *Memory
}

// A View answers for resources that exist, or that a preview expects.
type View interface {
	// Reference returns what get_resource gives for a node of a catalog type,
	// and the ARN of a provider template or a group.
	Reference(n *ir.Node) ir.Value
	// Attribute returns an attribute of a node of a catalog type. The evaluator
	// follows paths, and itself answers for nested stacks, Value and None.
	Attribute(n *ir.Node, name string) ir.Value
	// Nested is asked once, when a provider template or a group is expanded. The
	// node's properties are set.
	Nested(n *ir.Node) Nested
}

// Nested is what a View knows of a nested stack.
type Nested struct {
	Name, ID ir.Value // its OS::stack_name and OS::stack_id
	Removed  []string // the members that earlier runs removed from a group
	// Members maps the names of a group's present members to their references,
	// by which a removal policy may name them.
	Members map[string]ir.Value
	// Order has a scaling group's members, oldest first.
	Order []string
}

// Instantiate expands a program as far as its values are known, and returns
// every mistake that it meets on the way.
func Instantiate(program *ir.Program, options Options) (*ir.Graph, []ir.Diagnostic) {
	r := newRun(program, options, nil)
	defer workAhead(r.catalog, program)()
	if r.oneLane = options.Expands != nil || options.Guess != nil; !r.oneLane { // they need not be safe for concurrent use
		if r.since = options.Memory.changesTo(r.given); r.since != nil {
			r.mover = &options.Memory.mover
			r.mover.Reset(r.since)
			defer r.mover.Reset(&changes{})
		}
	}
	if r.root().complete(); r.overran { // one lane has the whole budget, and finds the place where that ends
		r = newRun(program, options, nil)
		r.oneLane = true
		r.root().complete()
	}
	defer options.Memory.keep(r)
	r.checkUnreachedModules()
	graph := &ir.Graph{Program: program, Root: r.top.record, Secrets: slices.Clone(program.Secrets.Places)}
	for _, b := range bind.SecretBindings(program) {
		for _, given := range append([]*ir.Binding{b}, b.Overridden...) {
			if place := given.Value.Origin(); place.IsValid() {
				graph.Secrets = append(graph.Secrets, place)
			}
		}
	}
	return graph, r.drain()
}

// Start returns the root stack of a program, for an engine to resolve node by
// node. The stacks of one Start must not be used concurrently.
func Start(program *ir.Program, options Options, view View) (*Stack, []ir.Diagnostic) {
	options.Memory = nil
	r := newRun(program, options, view)
	return r.root(), r.drain()
}

// given is what a run and its lanes have in common.
type given struct {
	program  *ir.Program
	options  Options
	catalog  *schemas.Catalog
	view     View // nil at build
	defaults map[string]*ir.Binding
	secret   map[*ir.Binding]bool
	written  map[ir.Span]bool // the places of secrets in templates
	limits   catalog.Limits   // the operator's
	since    *changes         // nil if there is no earlier run to take from
	mover    *ir.Mover        // over those changes

	mutex   sync.Mutex
	modules map[*ir.Module]*module
}

// A run is what the stacks of one instantiation share, or of one of its lanes.
type run struct {
	*given
	top    *Stack
	budget budget

	isLane  bool
	oneLane bool // it has no lanes
	overran bool // a lane has spent its share

	// These change only by notes.
	reached  layer[*ir.Module, bool]
	files    layer[ir.Span, string] // the key of what each get_file has read
	suspects layer[ir.Span, *suspected]
	findings
	writer *Stack // the nested stack that is being completed
	trace  *trace // of the piece of work in hand

	caches
}

// caches only save work.
type caches struct {
	yaqlData yaql.Cache
	calling  map[*ir.Entry]bool       // see hasCall; by a map's first entry
	meant    map[missedCallKey]string // the function that a key is a misspelling of, or ""
	compiled map[writtenText]*ir.Module
	ofType   map[typeInStack][]*node
	released *unit // see release
}

func newRun(program *ir.Program, options Options, view View) *run {
	return &run{given: &given{
		program: program, options: options, view: view,
		catalog:  schemas.For(options.Target),
		defaults: ir.ByName(program.Environment.Defaults),
		modules:  map[*ir.Module]*module{},
		secret:   collect.Set(bind.SecretBindings(program)),
		written:  collect.Set(program.Secrets.Places),
		limits:   cmp.Or(options.Target, &catalog.Target{}).Limits,
	}}
}

func (r *run) root() *Stack {
	s := r.newStack(nil, r.program.Root, bind.NewScope(r.catalog, r.program))
	if r.top = s; r.since != nil {
		s.earlier = r.since.earlier.top
	}
	s.identity = &Nested{Name: pseudo(r.options.StackName, "OS::stack_name"), ID: pseudo(r.options.StackID, "OS::stack_id")}
	s.bindRoot()
	s.declare()
	return s
}

func pseudo(value, name string) ir.Value {
	if value == "" {
		return ir.Unknown(ir.StringType.Plain(), ir.Source{Name: name})
	}
	return ir.String(value)
}

// steady signs an unknown by its name, if the options say so.
func (r *run) steady(v ir.Value, name string) ir.Value {
	if !r.options.Steady {
		return v
	}
	return v.Signed(name)
}

// building reports whether this is a check, where code that will not run is
// looked at too.
func (r *run) building() bool { return r.view == nil }
