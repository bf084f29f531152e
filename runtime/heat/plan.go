package heat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// The names of the backend's own findings about a plan.
const (
	ruleImpossible = "impossible-update"
	ruleWarning    = "resource-warning"
)

// A heatPlan is a plan, with what it takes to have Heat keep to it.
type heatPlan struct {
	*planner.Plan
	*world

	policies map[stackID][]*planner.Removal // to be given the deletion policy of their removals first
	marks    []*row                         // to be marked unhealthy first, or healthy
	yielded  []*row                         // to be given back what Heat took for a replacement
	leaving  map[stackID][]*row             // the deployments to be taken out first
	arranged map[departure]bool             // those that are in leaving
	revised  map[ir.Address]bool            // the servers whose metadata may change
	reissues map[ir.Address]bool            // the boot data that Heat makes anew, with other scripts
	first    *hot.Bundle                    // to be sent before the job's own, or nil
	forced   map[*ir.Resource]bool          // the definitions in which that differs
	leads    *leads                         // nil until a stack is out of sight
}

// newWorld reads the records of the job's stack.
func (j *job) newWorld(ctx context.Context) (*world, error) {
	rs, err := j.live.readRecords(ctx, j.graph)
	if err != nil {
		return nil, err
	}
	return &world{
		job: j, records: rs, ctx: ctx, names: lookup.Names(rs.cloud, lookup.InSwift),
		attributes: map[ir.Source]ir.Value{}, unshown: map[ir.Source]bool{}, templates: map[*ir.Module]pair{}, edits: map[part]bool{},
		compared: map[ir.Address]comparison{}, quiet: map[ir.Address]bool{}, renewed: map[ir.Address]bool{}, atRisk: map[ir.Address]*row{},
	}, nil
}

// plan has the planner decide. For a destroy the job has no program.
func (j *job) plan(ctx context.Context) (*heatPlan, error) {
	if j.FromHeat {
		return nil, errors.New("--from-heat takes a stack from Heat to --backend openstack; this backend runs a stack of Heat's as it is")
	}
	w, err := j.newWorld(ctx)
	if err == nil {
		err = w.refuseIfLeaving(ctx)
	}
	if err != nil {
		return nil, err
	}
	// The evaluator's faults are left out: the checks have shown those that are
	// certain, and Heat is the judge of the others.
	request := planner.Request{ApplyRequest: j.ApplyRequest, Site: w.site(), Options: j.options, Have: w.have, World: w, Delegate: w, Lenient: true, FixedAddresses: true}
	if j.Program != nil {
		if err := w.open(ctx); err != nil {
			return nil, err
		}
		request.Program = j.sentProgram()
		w.concealAll()
	}
	plan, err := planner.Make(request)
	if err = cmp.Or(err, w.err); err != nil {
		return nil, err
	}
	if rolling := w.rollingAnyway(plan); len(rolling) > 0 && j.rolling == nil {
		j.rolling = rolling
		j.pack()
		return j.plan(ctx)
	}
	c := &heatPlan{
		Plan: plan, world: w, policies: map[stackID][]*planner.Removal{}, forced: map[*ir.Resource]bool{},
		leaving: map[stackID][]*row{}, revised: map[ir.Address]bool{}, reissues: map[ir.Address]bool{},
	}
	if j.Program != nil {
		computed, sure := policies(plan)
		j.bundle.Environment = put(j.bundle.Environment, withDone(j.newNote(plan.Flags, computed, sure), plan.Done), "parameter_defaults", noteKey)
		c.review()
		plan.Add(sharing().Refuse(ctx, w.cloud, j.graph, plan.Due(software.WantsSeveral))...)
	}
	plan.Add(w.faults...)
	return c, nil
}

// rollingAnyway returns the places of the library types that are not passed their metadata, since that would
// start a rolling update, and whose groups all get a new definition in any case.
func (w *world) rollingAnyway(plan *planner.Plan) map[ir.Span]bool {
	places := map[ir.Span]bool{}
	for _, s := range plan.Steps {
		if owner := s.Node.Owner(); owner != s.Node && owner.Stack.Module == nil && readsFacade(s.Node) && !w.bundle.PassesMetadata(owner) {
			places[owner.Resource.TypeSpan] = true
		}
	}
	for _, s := range plan.All {
		if n := s.Node; places[n.Resource.TypeSpan] && n.Stack.Module == nil {
			group := plan.Step(n.Stack.Parent.Address)
			if key := bind.MemberKey(group.Type); group.Have != nil && (!slices.Contains(group.Diff.Changed, key) || slices.Contains(group.Diff.Doubtful, key)) {
				delete(places, n.Resource.TypeSpan)
			}
		}
	}
	return places
}

// open reads what only an apply needs.
func (w *world) open(ctx context.Context) error {
	if w.id == "" {
		where, err := w.names.Namesake(ctx, w.name)
		if where != "" {
			w.faults = append(w.faults, planner.NameInUse(w.name, where))
		}
		return err
	}
	if isDeleting(w.status()) {
		w.faults = append(w.faults, ir.Errorf(ruleImpossible, ir.Span{}, "stack %q is %s, and Heat updates no stack whose delete has begun", w.name, w.status()).
			Helpf("copy out what it still holds, finish with `hotc destroy --stack %s`, and apply again", w.name))
	}
	var flags, immutable []ir.Entry
	given := w.flags()
	for _, p := range w.Program.Root.Parameters {
		if held, was := given.Lookup(p.Name); was {
			converted, _ := conform.Parameter(p.Name, p.Type, held)
			flags = append(flags, ir.Entry{Key: p.Name, Value: converted})
		}
		// Heat shows other types in a form of its own, and refuses a change to those itself.
		if !p.Immutable || p.Hidden || p.Type.Kind != ir.StringType {
			continue
		}
		if w.body.Get("parameters").IsNull() {
			if err := w.refresh(ctx); err != nil {
				return err
			}
		}
		if held, was := w.body.Get("parameters").Lookup(p.Name); was && held.Text() != heatMask {
			immutable = append(immutable, ir.Entry{Key: p.Name, Value: held})
		}
	}
	w.have.EditStack(state.Root, func(root *state.Record) {
		root.Stack.Flags, root.Stack.Immutable = state.Of(ir.Map(flags...)), state.Of(ir.Map(immutable...))
	})
	return nil
}
