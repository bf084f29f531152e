package analyzer

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/policy"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// Options are what a check needs besides the unit.
type Options struct {
	// Backends says what each backend supports. A unit's backend that is not
	// among them is not checked against.
	Backends []catalog.Backend
	// Eval has the stack's identity. Its Target is the unit's.
	Eval eval.Options
	// Extra are run after the built-in rules. Settings and comments apply to them too.
	Extra []*rule.Rule
}

func (o Options) backendOf(u *check.Unit) *catalog.Backend {
	if i := slices.IndexFunc(o.Backends, func(b catalog.Backend) bool { return b.Name == u.Backend }); i >= 0 {
		return &o.Backends[i]
	}
	return nil
}

// A Result is a unit that has been checked.
type Result struct {
	Unit *check.Unit
	// Graph is that of the unit's Program. It has no nodes for a unit of kind File.
	Graph *ir.Graph
	// Diagnostics have the unit's settings and suppressions applied, and are in
	// the order of their places.
	Diagnostics []ir.Diagnostic

	backend *catalog.Backend
	extra   []*rule.Rule
	used    map[setup.Place]bool // the suppressions that silenced something
}

// Check instantiates a unit and runs every rule on it. It is the one way from a
// program to its findings, so that a build and an editor never disagree.
func Check(u *check.Unit, options Options) Result {
	options.Eval.Target, options.Eval.Region = u.Target, cmp.Or(options.Eval.Region, u.Deployment.Region)
	r := Result{Unit: u, backend: options.backendOf(u), extra: options.Extra, Graph: &ir.Graph{Program: u.Program, Root: &ir.Stack{Module: u.Program.Root}}}
	if u.Kind != check.Stack { // it is evaluated with several sets of values
		options.Eval.Memory = nil
	}
	var found [][]ir.Diagnostic
	if u.Kind != check.File {
		r.Graph, found = examineAll(u, u.Program, options)
	} else if u.Program.Environment.Files == nil { // hotc.yaml
		found = append(found, rule.Apply(rule.Subject{Graph: r.Graph, Target: u.Target}, policy.For(u.Policies, false)...))
	}
	switch {
	case u.Kind == check.Template:
		found = [][]ir.Diagnostic{blameDefaults(u, u.Program, options, ir.Merge(found...))}
	case u.Doubtful: // while an error can still take the place of a warning
		found = [][]ir.Diagnostic{ir.Merge(found...)}
	}
	if u.Assumed != nil {
		_, assumed := examineAll(u, u.Assumed, options)
		found = append(found, inspect.AtMostWarnings(blameDefaults(u, u.Assumed, options, ir.Merge(assumed...))))
	}
	lists := append(slices.Insert(found, 0, u.Findings), checkLinks(u, options.Eval))
	if u.Kind == check.Template {
		lists = [][]ir.Diagnostic{softenDefaults(u.Program, softenPlaceholders(slices.Concat(lists...)))}
	}
	if u.Doubtful {
		lists = [][]ir.Diagnostic{inspect.AtMostWarnings(slices.Concat(lists...))}
	}
	r.Diagnostics, r.used = setup.Apply(u.Directives, ir.Merge(append(lists, unknownSettings(u, options.Extra))...))
	r.Diagnostics = slices.DeleteFunc(r.Diagnostics, isBeyondReach)
	return r
}

// isBeyondReach reports whether a finding stops nothing, and lies wholly in the copies of remote files, which nobody may edit.
func isBeyondReach(d ir.Diagnostic) bool {
	inCopy := func(at ir.Span) bool { return at.IsValid() && vendored.Contains(at.File.Name()) }
	return d.Severity != ir.Error && d.Rule != rulename.RemoteFile && inCopy(d.Span) &&
		!slices.ContainsFunc(d.Related, func(r ir.Related) bool { return r.Span.IsValid() && !inCopy(r.Span) })
}

// CheckAll checks units in parallel. The results are in their order.
func CheckAll(units []*check.Unit, options Options) []Result {
	return parallel.Map(units, func(u *check.Unit) Result { return Check(u, options) })
}

// Combine returns the findings of several units, a shared one once, with those
// about suppressions that none of them needed. A suppression may serve a unit that
// is not among them, so it is a warning only in a file for which complete is true,
// and else info. complete may be nil, which means true for every file.
func Combine(results []Result, complete func(file string) bool) []ir.Diagnostic {
	lists := [][]ir.Diagnostic{unusedSuppressions(results, complete)}
	for _, r := range results {
		lists = append(lists, r.Diagnostics)
	}
	return ir.Merge(lists...)
}

// examine finds what the evaluator and the rules have to say of one program, in lists that are yet to be merged.
func examine(u *check.Unit, program *ir.Program, options Options) (*ir.Graph, [][]ir.Diagnostic) {
	graph, found := eval.Instantiate(program, options.Eval)
	subject := rule.Subject{Graph: graph, Target: u.Target, Backend: options.backendOf(u), Stop: options.Eval.Stop}
	subject.Region, subject.BeforeRun = options.Eval.Region, options.Eval.RequireValues
	if u.Kind == check.Template {
		found = softenTypes(graph, schemas.For(u.Target), found)
	}
	// Heat runs a stack by itself, so no Gate will ask a policy about what the run makes.
	final := options.Eval.RequireValues && subject.Backend != nil && subject.Backend.UsesHeat
	levels := setup.Levels(u.Directives)
	batches := make([][]*rule.Rule, builtin.Batches)
	for _, r := range slices.Concat(builtin.Rules, options.Extra, policy.For(u.Policies, final)) {
		if b := builtin.BatchOf[r]; levels[r.Name] != setup.Off {
			batches[b] = append(batches[b], r)
		}
	}
	reported := parallel.Map(batches, func(rules []*rule.Rule) []ir.Diagnostic { return rule.Apply(subject, rules...) })
	return graph, withoutStrayEdits(graph, slices.Insert(reported, 0, found))
}

// withoutStrayEdits drops the edits to a template that is computed, whose parts all have the place of the computation.
func withoutStrayEdits(graph *ir.Graph, lists [][]ir.Diagnostic) [][]ir.Diagnostic {
	wholes := sync.OnceValue(func() map[ir.Span]bool {
		places := map[ir.Span]bool{}
		for s := range graph.Stacks() {
			if s.Module != nil {
				places[s.Module.Document.Place()] = true
			}
		}
		return places
	})
	for _, found := range lists {
		for i := range found {
			if d := &found[i]; len(d.Edits) > 0 && wholes()[d.Span] {
				d.Edits = nil
			}
		}
	}
	return lists
}
