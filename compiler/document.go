package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// A Document is one file by itself, as far as it can be read, for an editor. It
// shares its expressions and spans with the programs that use the file.
type Document struct {
	File *ir.File // empty if the file cannot be read
	Root *ir.Expr // nil if nothing could be read

	Module   *ir.Module  // of a template
	Registry ir.Registry // of an environment
	// Links maps each place that names a local file to that file's name.
	Links map[ir.Span]string
	// Findings are the mistakes that show without any other file.
	Findings []ir.Diagnostic
}

// Template reads a file as a template.
func (c *Compiler) Template(name string) Document {
	t := c.file(paths.Absolute(name)).template()
	m := t.Module
	return Document{File: m.File, Root: m.Document, Module: m, Links: localLinks(t.links), Findings: slices.Concat(t.Findings, t.RootFaults)}
}

// Environment reads a file as an environment. Any YAML map gives a Root.
func (c *Compiler) Environment(name string) Document {
	f, findings := c.file(paths.Absolute(name)).environment()
	registry, _, _ := environment.MergeRegistries([]*environment.File{f})
	return Document{File: f.Source, Root: f.Document(), Registry: registry, Links: localLinks(f.Links), Findings: findings}
}

func localLinks(links []link.Link) map[ir.Span]string {
	names := make(map[ir.Span]string, len(links))
	for _, l := range links {
		if l.Kind == link.Local {
			names[l.Span] = l.Name
		}
	}
	return names
}
