package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
)

// KindOf tells a file by its content, even if that is broken YAML.
func (p *Project) KindOf(name string) input.Role {
	switch {
	case path.Base(name) == input.ConfigName:
		return input.Settings
	case input.IsTest(name):
		return input.Test
	case name == p.configured().targetPath:
		return input.Target
	}
	switch f := p.factsOf(name); {
	case f.Kind == input.Template:
		return input.Template
	case f.Kind == input.Environment, f.Kind == input.Values && (path.Ext(name) == ".env" || p.indexed().declaresMost(f.Parameters)):
		return input.Environment
	}
	return input.Other
}

// Files returns the files of a kind in the project's folder, in order, without
// those that git ignores or hotc.yaml excludes.
func (p *Project) Files(kind input.Role) []string {
	return slices.DeleteFunc(slices.Clone(p.indexed().Files), func(name string) bool { return p.kindInFolder(name) != kind })
}

// kindInFolder does not open a file whose name shows that it is something else.
func (p *Project) kindInFolder(name string) input.Role {
	if !survey.IsCandidate(name) {
		return input.Other
	}
	return p.KindOf(name)
}

// An index is what the project's files together say of a template that is
// checked alone.
type index struct {
	*survey.Listing
	facts map[string]*survey.Facts // from which it was made

	declared, used       map[string]bool
	parameters, defaults map[string]bool
	mappings             []*ir.Mapping   // opaque ones, for each name that is mapped anywhere
	rendered             map[string]bool // files that Jinja will make, and the folders that have Jinja
}

func (x *index) declaresMost(names []string) bool {
	foreign := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return x.declared[name] })
	return len(names) > 0 && 2*len(foreign) <= len(names)
}

func (p *Project) factsOf(name string) *survey.Facts {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return collect.Cached(&p.facts, name, func() *survey.Facts { return survey.Read(p.compiler, p.source, name) })
}

func (p *Project) listed() *survey.Listing {
	exclude := p.configured().Exclude
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.listing == nil {
		p.listing = survey.Walk(p.source, p.dir, exclude)
	}
	return p.listing
}

func (p *Project) indexed() *index {
	listing := p.listed()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isIndexed {
		return p.index
	}
	unread := slices.DeleteFunc(slices.Clone(listing.Files), func(name string) bool { return p.facts[name] != nil || !survey.IsCandidate(name) })
	for i, f := range parallel.Map(unread, func(name string) *survey.Facts { return survey.Read(p.compiler, p.source, name) }) {
		p.facts[unread[i]] = f
	}
	if x := p.index; x == nil || x.Listing != listing || !maps.EqualFunc(x.facts, p.facts, (*survey.Facts).Equal) { // most edits change no fact
		p.index = newIndex(listing, p.facts)
	}
	p.isIndexed = true
	return p.index
}

func newIndex(listing *survey.Listing, facts map[string]*survey.Facts) *index {
	set := func() map[string]bool { return map[string]bool{} }
	x := &index{Listing: listing, facts: maps.Clone(facts), declared: set(), used: set(), parameters: set(), defaults: set(), rendered: set()}
	add := func(to map[string]bool, names ...string) {
		for _, name := range names {
			to[name] = true
		}
	}
	mapped := set()
	for _, name := range listing.Files {
		if !survey.IsCandidate(name) {
			continue
		}
		f := facts[name]
		add(x.declared, f.Declares...)
		add(x.used, f.Uses...)
		add(x.parameters, f.Parameters...)
		add(x.defaults, f.Defaults...)
		if survey.IsJinjaName(name) {
			plain := strings.NewReplacer(".j2", "", ".jinja2", "", ".jinja", "").Replace(path.Base(name))
			add(x.rendered, path.Dir(name), path.Join(path.Dir(name), plain))
		}
		for _, m := range f.Mappings {
			if collect.IsNew(mapped, m.Name) {
				x.mappings = append(x.mappings, opaque(m))
			}
		}
	}
	x.mappings = append(x.mappings, &ir.Mapping{Name: opaqueType, File: input.Opaque})
	return x
}
