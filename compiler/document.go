package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

// Document reads one file by itself, for hotc's own tools. Any role but that of a
// template reads it as an environment, where any YAML map gives a Root.
func (c *Compiler) Document(name string, role input.Role) input.Document {
	d, cached := input.Document{Name: name, Role: role, Links: map[ir.Span]string{}}, c.file(paths.Absolute(name))
	var links []link.Link
	if role == input.Template {
		t := cached.template()
		d.File, d.Root, d.Module, links = t.Module.File, t.Module.Document, t.Module, t.links
		d.Findings = slices.Concat(t.Findings, t.RootFaults)
	} else {
		f, findings := cached.environment()
		d.File, d.Root, d.Findings, links = f.Source, f.Document(), findings, f.Links
		d.Registry, _, _ = environment.MergeRegistries([]*environment.File{f})
	}
	for _, l := range links {
		switch l.Kind {
		case link.Local:
			d.Links[l.Span] = l.Name
		case link.Remote:
			d.URLs = append(d.URLs, setup.Text{Value: l.Name, Span: l.Span})
		}
	}
	return d
}

// Reread returns a file as a template and as get_file gives it, for a plan that has left its secrets there.
func (c *Compiler) Reread(name string) (template *ir.Module, data string, err error) {
	f := c.file(paths.Absolute(name))
	if _, err := f.content(); err != nil {
		return nil, "", err
	}
	return f.template().Module, f.data().text, nil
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
