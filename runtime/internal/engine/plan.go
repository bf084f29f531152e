package engine

import (
	"cmp"
	"context"
	"errors"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// shortestKey is the least length of a key for new encryption. A shorter one is
// easily guessed, and likely to be a stray.
const shortestKey = 16

// plan looks at the cloud, and plans. Without a plan, it returns the result to end with.
func (s *session) plan(ctx context.Context, request runtime.ApplyRequest) (*planner.Plan, runtime.Result, error) {
	work, end := s.phase(ctx)
	defer end()
	s.world.ctx = work.stop
	var plan *planner.Plan
	imports := s.newImporter()
	result := runtime.Result{Site: s.site()}
	findings, err := s.inherit(work, request)
	if err == nil {
		var namesake []ir.Diagnostic
		err = parallel.All(func() (err error) {
			namesake, err = s.findNamesake(work.stop, request)
			return err
		}, func() (err error) {
			findings = append(findings, s.survey(work, request.Program != nil)...)
			plan, err = s.makePlan(request, imports)
			return err
		})
		findings = append(findings, namesake...)
	}
	if err == nil {
		plan.Add(findings...)
		err = cmp.Or(s.review(work.stop, request, plan), imports.checkOwners(work.stop, plan))
	} else if errors.Is(err, runtime.ErrFailed) {
		result.Diagnostics = ir.Merge(findings)
	}
	if work.stop.Err() != nil {
		var why ir.Diagnostic
		why, err = s.stopped(work.stop)
		result.Diagnostics = []ir.Diagnostic{why}
	}
	return plan, result, err
}

func (s *session) makePlan(request runtime.ApplyRequest, imports *importer) (*planner.Plan, error) {
	request.Target = schemas.WithTypes(request.Target, s.config.Schemas)
	root := s.state.Get(state.Root)
	if root == nil {
		root = &state.Record{Stack: &state.Stack{Defaults: s.config.defaults(request.Target)}}
	}
	target := pinned(request.Target, root.Stack.Defaults)
	s.catalog = schemas.For(target)
	wanted := planner.Request{
		ApplyRequest: request, Site: s.site(), Have: s.state, World: s.world, Found: s.world.found, Importer: imports, Inherited: s.inherited(),
		Options: eval.Options{
			Target: target, RequireValues: true,
			StackName: s.name, StackID: root.ID, ProjectID: s.config.Project, Region: s.config.Region, Guess: s.config.Guess,
		},
	}
	if s.config.Simulation {
		wanted.Options.Expands = func(*ir.Node, *ir.Module) bool { return true }
	}
	plan, err := planner.Make(wanted)
	if err != nil {
		return nil, err
	}
	if wanted.Renew = s.renewals(plan); len(wanted.Renew) > 0 {
		return planner.Make(wanted)
	}
	return plan, nil
}

// review adds what only this backend knows against a plan.
func (s *session) review(ctx context.Context, request runtime.ApplyRequest, plan *planner.Plan) error {
	if request.Program == nil {
		return nil
	}
	for _, step := range plan.Steps {
		if err := s.reviewStep(ctx, plan, step); err != nil {
			return err
		}
	}
	if conditions := plan.Due(software.WantsSeveral); len(conditions) > 0 && s.config.RefuseCounts != nil {
		// The plan's own nodes have the values of what is kept, and no longer say where those came from.
		graph, _ := eval.Instantiate(request.Program, eval.Options{Target: request.Target, StackName: s.name, ProjectID: s.config.Project})
		plan.Add(s.config.RefuseCounts(ctx, graph, conditions)...)
	}
	plan.Add(s.checkKey(request, plan)...)
	return nil
}

// findNamesake refuses a new stack whose name is in use elsewhere.
func (s *session) findNamesake(ctx context.Context, request runtime.ApplyRequest) ([]ir.Diagnostic, error) {
	if request.Program == nil || s.state.Get(state.Root) != nil || s.world.names == nil {
		return nil, nil
	}
	where, err := s.world.names.Namesake(ctx, s.name)
	if where == "" {
		return nil, err
	}
	return []ir.Diagnostic{nameInUse(s.name, where)}, err
}

func (s *session) reviewStep(ctx context.Context, plan *planner.Plan, step *planner.Step) error {
	n := step.Node
	t, ok := s.providers(n.Type)
	if !ok && n.Exists == ir.Yes && !planner.ExpandsLater(n) {
		plan.Add(s.unsupported(n))
	}
	plan.Add(s.checkDelay(step)...)
	advisor, advises := t.Provider.(contract.Advisor)
	if !advises || step.Action != runtime.Update || step.Imported != "" && ir.HasErrors(step.Faults) {
		return nil
	}
	resource := s.world.wanted(n, step.Have)
	warnings, err := advisor.Advise(ctx, resource, updateOf(step))
	for _, text := range warnings {
		plan.Add(warning(n.Resource.NameSpan, resource, text))
	}
	if _, refused := errors.AsType[*provider.Error](err); refused {
		d := failure("update", n.Address, n, masked(err, resource))
		d.Rule = planner.RuleImpossible
		plan.Add(d)
		return nil
	}
	return masked(err, resource)
}

func (s *session) unsupported(n *ir.Node) ir.Diagnostic {
	d := ir.Errorf("unsupported", n.Resource.TypeSpan, "the %s backend does not run %s", s.config.Support.Name, n.Type)
	if why, at := types.OnlyHeat(n, s.config.Region); why != "" {
		d.Message, d.Span = d.Message+": "+why, at
	}
	return d.Helpf("use --backend heat, which runs every type that the cloud has")
}

// encrypts reports whether a run encrypts a state that is plain, or new.
func (s *session) encrypts(request runtime.ApplyRequest) bool {
	return request.Program != nil && s.config.Key != "" && !request.PlainState && !s.journal.Encrypted()
}

func (s *session) checkKey(request runtime.ApplyRequest, plan *planner.Plan) []ir.Diagnostic {
	const makeOne = "set HOTC_STATE_KEY to a long random text, as from `openssl rand -base64 32`, and keep it safe"
	isNew := s.state.Get(state.Root) == nil || s.stillInHeat
	var d ir.Diagnostic
	switch encrypts := s.encrypts(request); {
	case encrypts && utf8.RuneCountInString(s.config.Key) < shortestKey:
		d = ir.Errorf(ruleStateKey, ir.Span{}, "HOTC_STATE_KEY is too short to encrypt the state with: it needs %d characters or more", shortestKey).
			Helpf("%s; or unset it, or pass --plain-state", makeOne)
	case encrypts && !isNew:
		d = ir.Warningf(ruleStateKey, ir.Span{}, "HOTC_STATE_KEY is set, so this apply encrypts a state that was plain").
			Helpf("every later command on the stack needs that key; --plain-state leaves the state as it is")
	case !s.config.StoreInCloud || s.config.Key != "" || request.PlainState:
		return nil
	case isNew && (plan.HoldsSecrets || s.inheritsSecrets), !isNew && s.getsFirstSecret(request, plan):
		d = ir.Errorf(rulePlainState, ir.Span{}, "the state of %q would hold secrets, unencrypted, in the project's object store", s.name).
			Helpf("%s; or pass --plain-state", makeOne)
		d.Effect = "everyone in the project could read them"
	default:
		return nil
	}
	return []ir.Diagnostic{d}
}
