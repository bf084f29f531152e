package analyzer

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// examineAll is like examine, and goes on into the stacks in other regions or clouds.
func examineAll(u *check.Unit, program *ir.Program, options Options) (*ir.Graph, [][]ir.Diagnostic) {
	graph, found := examine(u, program, options)
	return graph, append(found, checkElsewhere(u, graph, options, map[ir.Span]bool{}))
}

// checkElsewhere checks the templates of a graph's stacks in other regions or clouds, each as a root of its
// own: what it makes cannot clash with what is here, and the target and the backend may not hold there.
// seen has the declarations that are done, so a group is checked by its first member.
func checkElsewhere(u *check.Unit, graph *ir.Graph, options Options, seen map[ir.Span]bool) (found []ir.Diagnostic) {
	for n := range graph.Nodes() {
		if n.Type != heat.Stack || !n.ExternalID.IsNull() || heat.Elsewhere(n.Properties, options.Eval.Region) == "" || !collect.IsNew(seen, n.Resource.TypeSpan) {
			continue
		}
		program := programOf(n, graph.Program)
		if program == nil {
			continue
		}
		there := Options{Extra: options.Extra, Eval: eval.Options{Stop: options.Eval.Stop, Region: n.Properties.Get(heat.StackContext, heat.OtherRegion).Text()}}
		alone := &check.Unit{Kind: check.Template, Setup: check.Setup{Directives: u.Directives}}
		inner, lists := examine(alone, program, there)
		faults := withoutOthersWarnings(inner, ir.Merge(lists...))
		if u.Target != nil && len(faults) > 0 {
			// But they may well: a region is likely to have this one's release and types.
			alone.Target, there.Eval.Target = u.Target, u.Target
			_, withTarget := examine(alone, program, there)
			faults = common(faults, ir.Merge(withTarget...))
		}
		faults = append(faults, checkElsewhere(u, inner, there, seen)...)
		if n.Exists != ir.Yes {
			faults = inspect.AtMostWarnings(faults)
		}
		found = append(found, faults...)
	}
	return found
}

// common returns the findings that are among the others too, and no graver than there.
func common(found, others []ir.Diagnostic) (both []ir.Diagnostic) {
	severities := map[site]ir.Severity{}
	for _, d := range others {
		severities[siteOf(d)] = d.Severity
	}
	for _, d := range found {
		if severity, has := severities[siteOf(d)]; has {
			both = append(both, d.AtMost(severity))
		}
	}
	return both
}

// programOf returns that of an OS::Heat::Stack whose template is one of the files, or else nil.
func programOf(n *ir.Node, outer *ir.Program) *ir.Program {
	text, keys := n.Properties.Get(types.Of(n.Type).Heat.Template).Text(), slices.Sorted(maps.Keys(outer.Data))
	i := slices.IndexFunc(keys, func(key string) bool { return outer.Data[key] == text && outer.Modules[key] != nil })
	if i < 0 {
		return nil
	}
	program, given := *outer, n.Properties.Get(heat.StackParameters)
	program.Root, program.Environment.Parameters = outer.Modules[keys[i]], nil
	for _, p := range program.Root.Parameters {
		v := given.Get(p.Name)
		if given.IsHole() || !v.IsKnown() { // it would name nodes of the outer graph
			v = ir.Unknown(ir.AnyType.Plain())
		}
		program.Environment.Parameters = append(program.Environment.Parameters, &ir.Binding{Name: p.Name, Value: v})
	}
	return &program
}

// withoutOthersWarnings drops those about the files that a graph shares with the stack around it, or does not use.
func withoutOthersWarnings(graph *ir.Graph, found []ir.Diagnostic) []ir.Diagnostic {
	used := map[*ir.File]bool{}
	for s := range graph.Stacks() {
		if s.Module != nil {
			used[s.Module.File] = true
		}
	}
	return slices.DeleteFunc(found, func(d ir.Diagnostic) bool { return d.Severity != ir.Error && !used[d.Span.File] })
}
