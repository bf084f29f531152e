package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// New returns the plan of a graph that has no errors, with its secrets left
// out. The setup is what it was checked against, and will be again before a run.
// The warnings are about those that stay, being part of a template.
func New(graph *ir.Graph, checked check.Setup) (*Plan, []ir.Diagnostic) {
	program := *graph.Program
	p := &Plan{Program: &program, Setup: checked, secrets: graph.Secrets}

	everyModule := slices.Collect(maps.Values(program.Modules))
	secret, inTexts := collect.Set(bind.SecretBindings(graph.Program)), namedInTexts(graph)
	env := &program.Environment
	env.Parameters = withhold(env.Parameters, secret, nil, program.Root)
	env.Defaults = withhold(env.Defaults, secret, inTexts, everyModule...)
	p.Required = slices.DeleteFunc(required(graph, env, inTexts), func(name string) bool {
		return slices.ContainsFunc(checked.Deployment.Links, func(l setup.Link) bool { return l.Parameter.Value == name })
	})
	for stack := range graph.Stacks() {
		if m := stack.Module; m != nil && program.Modules[m.File.Name()] != m {
			everyModule = collect.Add(everyModule, m)
		}
	}
	return p, hiddenDefaults(everyModule)
}

// namedInTexts returns the names that the template of an OS::Heat::Stack may read from
// parameter_defaults. That template need not be among the program's modules, nor be wholly known.
func namedInTexts(graph *ir.Graph) map[string]bool {
	texts, named := map[string]bool{}, map[string]bool{}
	if len(graph.Program.Environment.Defaults) == 0 {
		return named
	}
	for n := range graph.Nodes() {
		key := types.Of(n.Type).Heat.Template
		if key == "" {
			continue
		}
		template := n.Properties.Get(key)
		for _, part := range template.Parts() {
			text := part.Text()
			switch {
			case !collect.IsNew(texts, text):
			case template.IsKnown() && !strings.Contains(text, n.Type):
				for _, declared := range bind.DeclarationsIn(text) {
					named[declared.Key] = true
				}
			default: // any key may be a parameter, also of a template that is written inside this one
				for _, b := range graph.Program.Environment.Defaults {
					if strings.Contains(text, b.Name+":") || strings.Contains(text, b.Name+`":`) {
						named[b.Name] = true
					}
				}
			}
		}
	}
	return named
}

// withhold returns the bindings as a plan may hold them. A value that was
// overridden, or that no template can read, is dropped: it has no effect, and it
// may well be the password of another stack.
func withhold(bindings []*ir.Binding, secret map[*ir.Binding]bool, inTexts map[string]bool, readers ...*ir.Module) []*ir.Binding {
	declared := map[string]bool{}
	for _, m := range readers {
		for _, parameter := range m.Parameters {
			declared[parameter.Name] = true
		}
	}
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

// required names the root's parameters that have no value, and the withheld
// values that some stack reads.
func required(graph *ir.Graph, env *ir.Environment, inTexts map[string]bool) []string {
	modules, read := map[*ir.Module]bool{}, maps.Clone(inTexts)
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
		if parameter.Default == nil && !given[parameter.Name] {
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
			d := ir.Warningf(rulename.HiddenDefault, parameter.NameSpan, "the default of hidden parameter %q is copied into the plan", parameter.Name)
			d.Effect = "whoever has the plan has the secret, so the file is made readable by its owner alone"
			warnings = append(warnings, d.Helpf("remove the default, and give the value to apply with -P or -e"))
		}
	}
	return ir.Merge(warnings)
}
