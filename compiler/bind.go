package compiler

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
)

// Bind returns a plan's program with more parameter values, and leaves the
// given one as it is. The Template of the inputs is not used, and their
// environments give only parameters and parameter_defaults.
//
// The new values are merged among themselves and then replace the program's,
// so giving the files of the build again changes nothing. A value that a flag
// gave the build still beats every file.
func (c *Compiler) Bind(program *ir.Program, inputs Inputs) (*ir.Program, []ir.Diagnostic) {
	bound := *program
	env := &bound.Environment
	env.Files = slices.Clip(env.Files)
	l := newLoader(c, inputs)
	l.program = &bound
	for _, name := range slices.Sorted(maps.Keys(program.Modules)) {
		if m := program.Modules[name]; !ir.InLibrary(m.File) { // as in Compile
			l.order = append(l.order, m)
		}
	}
	files := l.readEnvironments()
	parameters, defaults, findings := environment.MergeValues(files, inputs.Parameters, l.declared())
	env.Parameters = rebind(env.Parameters, parameters.Bindings, inputs.Parameters)
	env.Defaults = rebind(env.Defaults, defaults.Bindings, nil)
	bound.Modules, bound.Data = maps.Clone(bound.Modules), maps.Clone(bound.Data)
	l.loadLibrary(nil) // a new value may name a type
	if len(bound.Modules) > len(program.Modules) {
		bound.Secrets = bind.Secrets(&bound)
	}
	return supply(program, &bound), ir.Merge(l.findings, findings, ignoredMappings(env.Registry, files))
}

func rebind(planned, given, flags []*ir.Binding) []*ir.Binding {
	var section environment.Section
	for _, b := range planned {
		section.Set(b)
	}
	flagged := ir.ByName(flags)
	for _, b := range given {
		old := section.Get(b.Name)
		if old != nil && b.Value.IsNull() {
			continue
		}
		section.Set(b)
		if old != nil && !old.NameSpan.IsValid() && old.Value.IsKnown() && flagged[b.Name] == nil {
			section.Set(&ir.Binding{Name: old.Name, Value: old.Value})
		}
	}
	return section.Bindings
}

// ignoredMappings warns of the mappings that would have changed the plan.
func ignoredMappings(planned ir.Registry, files []*environment.File) []ir.Diagnostic {
	targets := map[string]string{}
	for _, m := range planned.Mappings {
		targets[m.Name] = m.Target
	}
	var findings []ir.Diagnostic
	given, _, _ := environment.MergeRegistries(files)
	for _, m := range given.Mappings {
		if targets[m.Name] != m.Target {
			findings = append(findings, ir.Warningf(ruleRegistry, m.NameSpan, "the mapping of %q is ignored, since a plan's registry is fixed", m.Name).
				Helpf("build the plan again with this environment"))
		}
	}
	return findings
}
