package plan

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// New returns the plan of a graph that has no errors, with its secrets left
// out. The setup is what it was checked against, and will be again before a run.
// The warnings are about the defaults that such a run must find in the templates.
func New(graph *ir.Graph, checked check.Setup) (*Plan, []ir.Diagnostic) {
	program := *graph.Program
	p := &Plan{Program: &program, Setup: checked, secrets: graph.Secrets, omitted: omissionsOf(&program)}

	everyModule := slices.Collect(maps.Values(program.Modules))
	secret, inTexts := collect.Set(bind.SecretBindings(graph.Program)), map[string]bool{}
	env := &program.Environment
	declared, read := declaredIn(everyModule...), readByTexts(graph)
	for _, b := range env.Defaults {
		hidden, isRead := read.hidden[b.Name]
		inTexts[b.Name] = isRead || read.unclear != nil && !declared[b.Name]
		secret[b] = secret[b] || hidden || inTexts[b.Name] && !isRead // it may be the password of another stack
	}
	env.Parameters = withhold(env.Parameters, secret, nil, declaredIn(program.Root))
	env.Defaults = withhold(env.Defaults, secret, inTexts, declared)
	p.Required = slices.DeleteFunc(p.required(graph, inTexts), func(name string) bool {
		return slices.ContainsFunc(checked.Deployment.Links, func(l setup.Link) bool { return l.Parameter.Value == name })
	})
	for stack := range graph.Stacks() {
		if m := stack.Module; m != nil && program.Modules[m.File.Name()] != m {
			everyModule = collect.Add(everyModule, m)
		}
	}
	return p, hiddenDefaults(everyModule)
}

func declaredIn(modules ...*ir.Module) map[string]bool {
	declared := map[string]bool{}
	for _, m := range modules {
		for _, parameter := range m.Parameters {
			declared[parameter.Name] = true
		}
	}
	return declared
}

// withhold returns the bindings as a plan may hold them. A value that was
// overridden, or that no template can read, is dropped: it has no effect, and it
// may well be the password of another stack.
func withhold(bindings []*ir.Binding, secret map[*ir.Binding]bool, inTexts, declared map[string]bool) []*ir.Binding {
	var kept []*ir.Binding
	for _, b := range bindings {
		if !declared[b.Name] && !inTexts[b.Name] || b.Pending { // the setup has its link
			continue
		}
		value := b.Value
		if !value.IsNull() && secret[b] {
			value = withheld(b.Name)
		}
		kept = append(kept, &ir.Binding{Name: b.Name, NameSpan: b.NameSpan, Value: value})
	}
	return kept
}

func withheld(name string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Name: name}).Secret()
}

// required names the root's parameters that have no value in the plan, and the withheld
// values that some stack reads.
func (p *Plan) required(graph *ir.Graph, inTexts map[string]bool) []string {
	env, modules, read := p.Program.Environment, map[*ir.Module]bool{}, maps.Clone(inTexts)
	for stack := range graph.Stacks() {
		if m := stack.Module; m != nil && stack.Exists() != ir.No && collect.IsNew(modules, m) {
			for _, parameter := range m.Parameters {
				read[parameter.Name] = true
			}
		}
	}
	var names []string
	given := map[string]bool{}
	for _, b := range slices.Concat(env.Parameters, env.Defaults) {
		given[b.Name] = given[b.Name] || !b.Value.IsNull()
		if !b.Value.IsKnown() && read[b.Name] {
			names = append(names, b.Name)
		}
	}
	for _, parameter := range graph.Program.Root.Parameters {
		if (parameter.Default == nil || within(parameter.Default, p.omitted.has)) && !given[parameter.Name] {
			names = append(names, parameter.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hiddenDefaults warns of each default of a hidden parameter that is not empty.
func hiddenDefaults(modules []*ir.Module) []ir.Diagnostic {
	var warnings []ir.Diagnostic
	for _, m := range modules {
		for _, parameter := range m.Parameters {
			if !parameter.Hidden || !parameter.Default.Data().Truthy() {
				continue
			}
			d := ir.Warningf(rulename.HiddenDefault, parameter.NameSpan, "the default of hidden parameter %q is left out of the plan", parameter.Name)
			d.Effect = "a run that needs it must find the template, or be given the value"
			warnings = append(warnings, d.Helpf("remove the default, and give the value to apply with -P or -e"))
		}
	}
	return ir.Merge(warnings)
}
