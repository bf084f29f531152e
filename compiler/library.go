package compiler

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/ir"
)

type librarySource struct{}

func (librarySource) ReadFile(name string) ([]byte, error) { return library.ReadFile(name) }

// libraryTypesIn returns the library's types that a template names. Any string
// counts, since a group may take its members' type from a parameter.
func libraryTypesIn(m *ir.Module) (named []string) {
	if ir.InLibrary(m.File) {
		return nil
	}
	m.Document.Walk(func(e *ir.Expr) bool {
		if strings.Contains(e.Scalar.Text(), "::") {
			named = appendLibraryTypes(named, e.Scalar)
		}
		return true
	})
	return named
}

func appendLibraryTypes(named []string, v ir.Value) []string {
	for scalar := range v.Scalars() {
		if !strings.Contains(scalar.Text(), "::") {
			continue
		}
		// A parameter's list or map may still be text.
		for name := range strings.FieldsFuncSeq(scalar.Text(), func(r rune) bool { return r == ',' || r == '"' }) {
			if slices.Contains(library.Types(), name) {
				named = collect.Add(named, name)
			}
		}
	}
	return named
}

// appendTargets adds the library's types that a registry can lead to.
func appendTargets(named []string, registry ir.Registry) []string {
	for m := range registry.All() {
		named = append(named, collect.Where(library.Types(), func(name string) bool { return bind.MayGive(m, name) })...)
	}
	return named
}

// loadLibrary adds the library's templates that the program can use, and no other.
// It looks for their names in the environment and in the given templates.
func (l *loader) loadLibrary(templates []*ir.Module) {
	env := &l.program.Environment
	named := appendTargets(nil, env.Registry)
	for _, b := range slices.Concat(env.Parameters, env.Defaults) {
		named = appendLibraryTypes(named, b.Value)
	}
	for _, m := range templates {
		for _, name := range l.file(m.File.Name()).template().library {
			// A provider template does not see its own mapping, but the root sees all.
			if m.File.Name() != l.root || !slices.ContainsFunc(env.Registry.Mappings, func(m *ir.Mapping) bool { return m.Name == name }) {
				named = append(named, name)
			}
		}
	}
	for _, name := range named {
		l.loadTemplate(library.File(name))
	}
}
