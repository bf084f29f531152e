// Package xref joins the uses of all a project's files into one table. It adds the
// names that one file writes and another declares: properties, attributes, and the
// keys of environments, of tests and of hotc.yaml.
//
// A [Symbol] is a parameter, a resource, an output or a condition of one
// template. An [Occurrence] is a place where such a name is written. It may
// stand for several symbols: a key under parameter_defaults sets every parameter
// of that name, and a type may be a different template in each environment.
//
// The index reads text and evaluates nothing. So it covers every branch and
// every environment, not only those that some stack's values select.
package xref

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// A File is one version of a file's content. It never changes.
type File struct{ input.Document }

// Version returns a template's version, or the newest while it has none.
func (f *File) Version() *versions.Version { return bind.Version(f.Module) }

// Word returns what a template's format calls a key of HOT.
func (f *File) Word(hot string) string { return f.Version().Word(hot) }

// A Project is what an index is made from.
type Project struct {
	Files   []*File // in the order of their names, with all that they link to
	Library []*File // the provider library, whose files cannot be opened or changed
	Catalog *schemas.Catalog
	// Generators returns the texts from which templates or environments are
	// rendered. They can use names, but cannot be parsed.
	Generators func() []*ir.File
	// Read returns any other file, such as a script. One that cannot be read is empty.
	Read func(name string) *ir.File
}

// An Index answers questions on one state of a project. It is safe for
// concurrent use.
type Index struct {
	Project
	stacks   []stack
	byName   map[string]*File
	registry func() *registry   // most keystrokes never need it
	users    map[string][]*File // by the name of the file that they link to

	mutex     sync.Mutex
	audiences map[audienceKey]Audience
}

// New indexes a project.
func New(project Project) *Index {
	x := &Index{
		Project: project, byName: make(map[string]*File, len(project.Files)),
		users: map[string][]*File{}, audiences: map[audienceKey]Audience{},
	}
	x.registry = sync.OnceValue(x.joinRegistries)
	for _, f := range slices.Concat(project.Files, project.Library) {
		x.byName[f.Name] = f
	}
	for _, f := range project.Files {
		if f.Role == input.Settings {
			x.addStacks(f)
			continue
		}
		for _, name := range f.Links {
			x.users[name] = append(x.users[name], f)
		}
	}
	return x
}

// A registry is those of all environments together.
type registry struct {
	*bind.Scope
	sources  map[*ir.Mapping]source
	provided []*File // the templates that it maps
}

func (x *Index) joinRegistries() *registry {
	r, modules := &registry{sources: map[*ir.Mapping]source{}}, make(map[string]*ir.Module, len(x.byName))
	for name, f := range x.byName {
		modules[name] = f.Module
	}
	var registries []ir.Registry
	for _, f := range x.Files {
		registries = append(registries, f.Registry)
		for m, resource := range f.Registry.All() {
			if r.sources[m] = (source{f, resource}); x.template(m.File) != nil {
				r.provided = append(r.provided, x.template(m.File))
			}
		}
	}
	r.Scope = bind.Union(x.Catalog, modules, registries...)
	return r
}

// File returns the file of that name, or nil if it is none of Heat's.
func (x *Index) File(name string) *File { return x.byName[name] }

func (x *Index) template(name string) *File {
	if f := x.byName[name]; f != nil && f.Role == input.Template {
		return f
	}
	return nil
}

// Users returns some names, and those of all templates that link to them or to
// each other.
func (x *Index) Users(names ...string) []string {
	seen := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		if !collect.IsNew(seen, names[0]) {
			continue
		}
		for _, f := range x.users[names[0]] {
			if f.Role == input.Template {
				names = append(slices.Clip(names), f.Name)
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// IsUsed reports whether another file links to f.
func (x *Index) IsUsed(f *File) bool { return len(x.users[f.Name]) > 0 }

// IsNested reports whether a template is the type of some resource, or a registry maps a type to it.
func (x *Index) IsNested(f *File) bool {
	return slices.Contains(x.registry().provided, f) || slices.ContainsFunc(x.users[f.Name], func(user *File) bool { return user.Role == input.Template })
}
