// Package grammar says what can be written at a place in a template, an
// environment or hotc.yaml. Completion lists that, and hover looks up in it the
// word that is written there.
//
// Each kind of file is a tree of nodes, built only along the cursor's path.
package grammar

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

// Kind says what an option is. Completion lists them in this order.
type Kind uint8

// The kinds of option.
const (
	Property Kind = iota
	Keyword
	Name  // any string, which may need quotes
	Value // YAML, to be written as it is
	Type
	File
	Folder
	Function
	Snippet
)

// An Option is one thing that can be written. Its texts are plain, and hold no
// parameter's value.
type Option struct {
	Label  string
	Kind   Kind
	IsKey  bool
	Detail string // a few words
	Doc    string

	Required   bool
	Deprecated bool
	Field      *ir.Field // of a catalog type's property or attribute
	Path       []string  // of a property: the type's name, and the keys that lead to it
	// Snippet is to be inserted for the label, in the snippet syntax of editors.
	Snippet string
}

// A node is a part of a document. Any of its functions may be nil.
type node struct {
	keys, values func() []Option
	child        func(cursor.Step) node
}

// A context is the file and the place that options are for.
type context struct {
	*xref.Index
	file  *xref.File
	place cursor.Place
	typed string // the word so far
}

// At returns what fits at a place, whose word starts with typed. The file may
// have no role yet. Keys that the map has earlier are left out.
func At(x *xref.Index, f *xref.File, place cursor.Place, typed string) []Option {
	c := context{x, f, place, typed}
	n := c.root()
	for _, step := range place.Path {
		if n.child == nil {
			return nil
		}
		n = n.child(step)
	}
	var options []Option
	seen := map[string]bool{}
	for _, sibling := range place.Siblings {
		seen[sibling.Key] = true
	}
	add := func(list func() []Option, isKey bool) {
		for _, o := range list() {
			if o.IsKey = isKey; collect.IsNew(seen, o.Label) {
				options = append(options, o)
			}
		}
	}
	if place.Key && n.keys != nil {
		add(n.keys, true)
	}
	if place.Value && n.values != nil {
		add(n.values, false)
	}
	return options
}

func (c context) root() node {
	switch c.file.Role {
	case input.Template:
		return c.template()
	case input.Environment:
		return c.environment()
	case input.Settings:
		return c.settings()
	case input.Test:
		return c.test()
	}
	return c.beginning()
}

// beginning offers, in a file that is no more than one word, the keys that make
// it one of Heat's.
func (c context) beginning() node {
	for line := range strings.Lines(c.file.File.Text()) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' && line != c.typed {
			return node{}
		}
	}
	return record([]string{"heat_template_version", "parameter_defaults", "resource_registry"}, nil)
}

// record returns a map with fixed keys.
func record(keys []string, child func(cursor.Step) node) node {
	return node{keys: func() []Option { return keywords(keys...) }, child: child}
}

// each returns a map or a list whose values are all alike.
func each(n node) node { return node{child: func(cursor.Step) node { return n }} }

// byKey returns the children of a map. Any other key has nothing to offer.
func byKey(children map[string]node) func(cursor.Step) node {
	return func(step cursor.Step) node { return children[step.Key] }
}

// with returns n with another child for one key.
func (n node) with(key string, child func(cursor.Step) node) node {
	plain := n.child
	n.child = func(step cursor.Step) node {
		if step.Key == key {
			return child(step)
		}
		return plain(step)
	}
	return n
}

// oneOrMany returns a value that may also be a list of such values.
func oneOrMany(n node) node {
	n.child = each(n).child
	return n
}

func oneOf(values ...string) node {
	return node{values: func() []Option {
		return collect.Map(values, func(value string) Option { return Option{Label: value, Kind: Value} })
	}}
}

func boolean() node { return oneOf("true", "false") }

// symbols lists the names of a kind that some templates declare.
func symbols(kind xref.Kind, files ...*xref.File) (options []Option) {
	for _, f := range files {
		descriptionKey, typeKey := f.Word("description"), f.Word("type")
		for _, s := range f.Symbols(kind) {
			o := Option{Label: s.Key, Kind: Name, Detail: string(kind)}
			o.Doc, _ = s.Value.Get(descriptionKey).Text()
			if written, isText := s.Value.Get(typeKey).Text(); isText {
				o.Detail = written
			}
			options = append(options, o)
		}
	}
	return options
}

func (c context) names(kind xref.Kind, except ...string) node {
	return node{values: func() []Option {
		return slices.DeleteFunc(symbols(kind, c.file), func(o Option) bool { return slices.Contains(except, o.Label) })
	}}
}

// parameters returns a map that gives values to the parameters of some templates.
// With required, those that have no default are marked.
func (c context) parameters(required bool, files ...*xref.File) node {
	return node{
		keys: func() (options []Option) {
			for _, f := range files {
				for _, p := range f.Module.Parameters {
					options = append(options, Option{
						Label: p.Name, Kind: Property, Detail: p.Type.Kind.String(), Doc: p.Description, Required: required && p.Default == nil,
					})
				}
			}
			return options
		},
		child: func(step cursor.Step) node {
			for _, f := range files {
				if p := f.Module.Parameter(step.Key); p != nil && !p.Hidden {
					return c.data(p.Type, nil)
				}
			}
			return c.anything()
		},
	}
}

// types returns a type's name: the catalog's, a mapped one, or a template's path.
func (c context) types() node {
	return node{values: func() []Option {
		options := typesIn(c.Catalog)
		for _, f := range c.Library {
			options = append(options, Option{Label: library.TypeOf(f.Name), Kind: Type, Detail: "from hotc's library", Doc: f.Module.Description})
		}
		for _, name := range c.MappedTypes() {
			options = append(options, Option{Label: name, Kind: Type, Detail: "from a resource_registry"})
		}
		return append(options, slices.DeleteFunc(c.filesOf(input.Template), func(o Option) bool { return !bind.IsTemplate(o.Label) })...)
	}}
}

type catalogTypes struct {
	catalog *schemas.Catalog
	options []Option
}

// lastTypes spares each keystroke in a type's name the reading of all descriptions.
var lastTypes atomic.Pointer[catalogTypes]

func typesIn(c *schemas.Catalog) []Option {
	last := lastTypes.Load()
	if last == nil || last.catalog != c {
		last = &catalogTypes{catalog: c}
		for _, name := range c.Names() {
			if t := c.Type(name); t != nil && t.Support.Status != "HIDDEN" {
				last.options = append(last.options, Option{Label: name, Kind: Type, Doc: c.Describe(name), Deprecated: t.Support.Status != ""})
			}
		}
		lastTypes.Store(last)
	}
	return slices.Clone(last.options)
}

// filesOf lists the project's other files of a role, by their paths from this one.
func (c context) filesOf(role input.Role) (options []Option) {
	for _, f := range c.Files {
		if f.Role == role && f != c.file {
			options = append(options, Option{Label: c.file.PathTo(f.Name), Kind: File})
		}
	}
	return options
}

// anyFile returns a path, of which it lists one folder at a time.
func (c context) anyFile() node {
	return node{values: func() (options []Option) {
		folder, _ := path.Split(c.typed)
		entries, _ := os.ReadDir(filepath.FromSlash(c.file.Resolve(folder))) // no folder, no options
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, "."):
			case entry.IsDir():
				options = append(options, Option{Label: folder + name + "/", Kind: Folder})
			default:
				options = append(options, Option{Label: folder + name, Kind: File})
			}
		}
		return options
	}}
}

// earlier returns the scalar that a key before this step has.
func earlier(step cursor.Step, key string) string {
	return collect.First(step.Earlier, func(e cursor.Entry) bool { return e.Key == key }).Value
}
