// Package hot turns a program back into plain templates and one environment,
// which a stock Heat takes.
//
// Files, names, nesting, versions and parameters stay as they are. Nothing is
// flattened or folded: that would replace resources and spell out secrets.
package hot

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Options say how a bundle is to differ from its program.
type Options struct {
	// Defaults are written into each resource that leaves them out, so that a
	// later change to the cloud's defaults does not reach it.
	Defaults catalog.Defaults
	// Template and Files are what Heat holds, if it has the stack. [Request] keeps the
	// names of those files, and writes no default that would have Heat replace a chain.
	Template, Files ir.Value
	// Rolling has the places of the members' types whose groups get a new definition in any case.
	Rolling map[ir.Span]bool
}

// A Bundle is all that Heat needs to make a stack.
type Bundle struct {
	Root     string   // the root template's name
	Template ir.Value // the root template
	// Environment has the registry and the values that are known, secrets included.
	Environment ir.Value
	Files       map[string]string // by name
	// Names gives the name here of each key of the program's Modules and Data.
	Names map[string]string

	passed map[ir.Span]bool // the places of the types that are given their metadata as a property
}

// Request returns the bundle in the form of Heat's API, where a link is a key of
// Files and a template is JSON. Files lacks the root template.
func Request(graph *ir.Graph, options Options) (*Bundle, []ir.Diagnostic) {
	u := newUnparser(graph, options, heldNames(relativeNames(graph.Program), options.Files.Keys()))
	u.link = func(_, _, to string) string { return to }
	b := u.bundle(func(_ *ir.Module, document ir.Value) string { return document.PythonJSON() })
	delete(b.Files, b.Root)
	return b, u.faults
}

// Export returns the bundle as the files of a folder, at whose top the
// environment belongs. A template that needs no change keeps its text.
func Export(graph *ir.Graph, options Options) (*Bundle, []ir.Diagnostic) {
	u := newUnparser(graph, options, folderNames(graph.Program))
	u.link, u.byHand = relativeLink, true
	b := u.bundle(func(m *ir.Module, document ir.Value) string {
		if !m.Abridged && document.PythonJSON() == m.Document.Data().PythonJSON() {
			return m.File.Text()
		}
		return YAML(document)
	})
	return b, u.faults
}

type unparser struct {
	program *ir.Program
	names   map[string]string
	// link spells the way from a folder to a file, given how it was written.
	link    func(folder, written, to string) string
	byHand  bool // Heat gets the bundle from its own client
	uses    *uses
	held    held
	servers map[*ir.Expr]string // by selector
	passed  map[ir.Span]bool
	rolling map[ir.Span]bool
	faults  []ir.Diagnostic
}

func newUnparser(graph *ir.Graph, options Options, names map[string]string) *unparser {
	u := &unparser{program: graph.Program, names: names, uses: usesIn(graph, options.Defaults), held: heldBy(options), passed: map[ir.Span]bool{}, rolling: options.Rolling}
	u.servers = u.selections()
	return u
}

func (u *unparser) bundle(render func(*ir.Module, ir.Value) string) *Bundle {
	b := &Bundle{Files: map[string]string{}, Names: u.names, passed: u.passed}
	for key, text := range u.program.Data {
		b.Files[u.names[key]] = text
	}
	for _, key := range slices.Sorted(maps.Keys(u.program.Modules)) {
		switch m, name := u.program.Modules[key], u.names[key]; {
		case isAbsent(m):
		case m.Broken || m.Partial: // Heat minds only if it is used
			b.Files[name] = m.File.Text()
		default:
			t := template{u, m, path.Dir(name), u.uses.sites(m), nil}
			document := t.value(m.Document)
			if ir.InLibrary(m.File) && ReadsFacade(m.Document) {
				document = takingMetadata(document)
			} else if m == u.program.Root {
				document = u.withScripts(document)
			}
			if b.Files[name] = render(m, document); m == u.program.Root {
				b.Root, b.Template = name, document
			}
		}
	}
	b.Environment = u.environment()
	return b
}

// isAbsent is true of the module that stands for a file which a client does not send.
func isAbsent(m *ir.Module) bool { return m == nil || m.Broken && m.File.Text() == "" }

// A template is one module on its way out.
type template struct {
	*unparser

	module      *ir.Module
	folder      string
	sites       map[*ir.Expr]*site
	declaration []string // the section and the name that a value is under
}

func (t template) value(e *ir.Expr) ir.Value {
	switch e.Kind {
	case ir.ListExpr:
		return ir.List(collect.Map(e.Items, t.value)...)
	case ir.MapExpr:
		if server, selects := t.servers[e]; selects {
			return ir.Map(ir.Entry{Key: "get_resource", Value: ir.String(server)})
		}
		entries := make([]ir.Entry, len(e.Pairs))
		for i, pair := range e.Pairs {
			inner := t
			if len(t.declaration) < 2 {
				inner.declaration = append(slices.Clip(t.declaration), pair.Key)
			}
			entries[i] = ir.Entry{Key: pair.Key, Value: inner.entry(pair)}
		}
		if s := t.sites[e]; s != nil {
			return t.definition(s, ir.Map(entries...))
		}
		return ir.Map(entries...)
	}
	return e.Scalar
}

// entry follows links where Heat's client does.
func (t template) entry(pair ir.Pair) ir.Value {
	written, _, isLink := bind.Link(pair)
	key, linked := t.module.Links[written]
	if !isLink || !linked {
		return t.value(pair.Value)
	}
	name, ok := t.names[key]
	if !ok {
		t.missing(pair.Value.Span, written)
		return pair.Value.Scalar
	}
	return ir.String(t.link(t.folder, written, name))
}

// missing refuses a link that Heat or its client would take for a URL to fetch.
func (u *unparser) missing(span ir.Span, written string) {
	u.faults = append(u.faults, ir.Errorf(rulename.RemoteFile, span, "%q is not among the stack's files, and hotc has nothing fetched", written).
		Helpf("if it is at a URL, run hotc vendor"))
}

func (u *unparser) environment() ir.Value {
	env := u.program.Environment
	declared := slices.DeleteFunc(slices.Clone(env.Parameters), func(b *ir.Binding) bool { return u.program.Root.Parameter(b.Name) == nil })
	return ir.Map(
		ir.Entry{Key: "parameters", Value: values(declared)},
		ir.Entry{Key: "parameter_defaults", Value: values(env.Defaults)},
		ir.Entry{Key: "resource_registry", Value: u.unnamedUses(u.registry(env.Registry, true))})
}

func values(bindings []*ir.Binding) ir.Value {
	var entries []ir.Entry
	for _, b := range bindings {
		if b.Value.IsKnown() && !b.Value.IsNull() {
			entries = append(entries, ir.Entry{Key: b.Name, Value: b.Value})
		}
	}
	return ir.Map(entries...)
}

func (u *unparser) registry(r ir.Registry, top bool) ir.Value {
	var entries, nested []ir.Entry
	for _, m := range r.Mappings {
		if !u.uses.isDropped(m) {
			entries = append(entries, ir.Entry{Key: m.Name, Value: ir.String(u.target(m))})
		}
	}
	for _, r := range r.Resources {
		entry := withNames(withNames(u.registry(r.Registry, false), "hooks", r.Hooks), "restricted_actions", r.RestrictedActions)
		nested = append(nested, ir.Entry{Key: r.Name, Value: entry})
	}
	if top && nested != nil {
		nested = []ir.Entry{{Key: "resources", Value: ir.Map(nested...)}}
	}
	return ir.Map(append(entries, nested...)...)
}

func (u *unparser) target(m *ir.Mapping) string {
	if name, ok := u.names[m.File]; ok {
		return u.link(".", m.Target, name)
	}
	if m.File != "" && (u.program.Modules[m.File] == nil || strings.Contains(m.Target, "://")) {
		u.missing(m.TargetSpan, m.Target)
	}
	return m.Target
}

func withNames(entry ir.Value, key string, names []string) ir.Value {
	if len(names) == 0 {
		return entry
	}
	return entry.With(key, fields.Strings(names...))
}
