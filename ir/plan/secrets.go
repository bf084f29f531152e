package plan

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// New returns the plan of a graph that has no errors, with its secrets left
// out. The setup is what it was checked against, and will be again before a run.
// The warnings are about those that stay, being part of a template.
func New(graph *ir.Graph, setup check.Setup) (*Plan, []ir.Diagnostic) {
	program := *graph.Program
	p := &Plan{Program: &program, Setup: setup, secrets: slices.Clone(graph.Secrets)}

	everyModule := slices.Collect(maps.Values(program.Modules))
	secret := map[*ir.Binding]bool{}
	for _, b := range graph.SecretBindings {
		secret[b] = true
	}
	env := &program.Environment
	env.Parameters = p.withhold(env.Parameters, secret, hiddenByName(program.Root))
	env.Defaults = p.withhold(env.Defaults, secret, hiddenByName(everyModule...))
	p.Required = required(graph, env)
	return p, p.hiddenDefaults(everyModule)
}

// hiddenByName has an entry for each parameter of the modules, which is true if
// any of that name is hidden.
func hiddenByName(modules ...*ir.Module) map[string]bool {
	hidden := map[string]bool{}
	for _, m := range modules {
		for _, parameter := range m.Parameters {
			hidden[parameter.Name] = hidden[parameter.Name] || parameter.Hidden
		}
	}
	return hidden
}

// withhold returns the bindings as a plan may hold them. A value that was
// overridden, or that no template can read, is dropped: it has no effect, and it
// may well be the password of another stack.
func (p *Plan) withhold(bindings []*ir.Binding, secret map[*ir.Binding]bool, hidden map[string]bool) []*ir.Binding {
	var kept []*ir.Binding
	for _, b := range bindings {
		isHidden, isDeclared := hidden[b.Name]
		if !isDeclared {
			continue
		}
		value := b.Value
		if !value.IsNull() && (isHidden || secret[b] || value.IsSecret()) {
			p.secrets = append(p.secrets, value.Origin())
			for _, earlier := range b.Overridden {
				p.secrets = append(p.secrets, earlier.Value.Origin())
			}
			value = withheld(b.Name)
		}
		kept = append(kept, &ir.Binding{Name: b.Name, NameSpan: b.NameSpan, Value: value})
	}
	return kept
}

func withheld(name string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Name: name}).Secret()
}

// required names the root's parameters that have no value, and the withheld
// values that some stack reads.
func required(graph *ir.Graph, env *ir.Environment) []string {
	modules := map[*ir.Module]bool{}
	read := map[string]bool{}
	for stack := range graph.Stacks() {
		if m := stack.Module; m != nil && stack.Exists() != ir.No && !modules[m] {
			modules[m] = true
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
		if parameter.Default == nil && !given[parameter.Name] {
			names = append(names, parameter.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hiddenDefaults warns of each default of a hidden parameter that is not empty.
func (p *Plan) hiddenDefaults(modules []*ir.Module) []ir.Diagnostic {
	var warnings []ir.Diagnostic
	for _, m := range modules {
		for _, parameter := range m.Parameters {
			if !parameter.Hidden || !parameter.Default.Data().Truthy() {
				continue
			}
			p.secrets = append(p.secrets, parameter.Default.Span)
			d := ir.Warningf("hidden-default", parameter.NameSpan, "the default of hidden parameter %q is copied into the plan", parameter.Name)
			d.Effect = "whoever has the plan has the secret, so the file is made readable by its owner alone"
			warnings = append(warnings, d.Helpf("remove the default, and give the value to apply with -P or -e"))
		}
	}
	return ir.Merge(warnings)
}
