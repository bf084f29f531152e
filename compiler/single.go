package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// Module returns one template without the files that it names. It is Broken if
// the file cannot be read as a template.
func (c *Compiler) Module(name string) *ir.Module {
	return c.file(paths.Absolute(name)).template().Module
}

// CompileEnvironment is like Compile for one environment file with no template.
// The program's Root is empty and Broken.
func (c *Compiler) CompileEnvironment(name string) (*ir.Program, []ir.Diagnostic) {
	l := newLoader(c, Inputs{Template: name, Environments: []string{name}})
	l.program.Root = &ir.Module{File: ir.NewFile(l.root, ""), Broken: true}
	files := l.loadEnvironments()
	env := &l.program.Environment
	registry, _, findings := environment.MergeRegistries(files)
	// With no declarations, no value is converted, so merging finds nothing true.
	parameters, defaults, _ := environment.MergeValues(files, nil, environment.Declared{Partial: true})
	env.Registry, env.Parameters, env.Defaults = registry, parameters.Bindings, defaults.Bindings
	return l.program, ir.Merge(slices.Concat(l.findings, findings))
}
