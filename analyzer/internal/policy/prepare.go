package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// A policy is one of hotc.yaml, made ready for one graph.
type policy struct {
	*setup.Policy

	catalog *schemas.Catalog
	nodes   []*ir.Node   // those that it matches
	query   *query.Query // nil if it has a mistake
	faults  []ir.Diagnostic
}

func prepare(stated *setup.Policy, subject rule.Subject) *policy {
	p := &policy{Policy: stated, catalog: schemas.For(subject.Target)}
	if _, err := path.Match(p.Match.Value, ""); err != nil {
		d := ir.Errorf("", p.Match.Span, "%q is neither a type's name nor a pattern", p.Match.Value)
		p.faults = append(p.faults, d.Helpf("write a name such as OS::Nova::Server, or a pattern such as OS::Neutron::*"))
		return p
	}
	for n := range subject.Graph.Nodes() {
		if p.appliesTo(n) {
			p.nodes = append(p.nodes, n)
		}
	}
	names := slices.DeleteFunc(p.catalog.Names(), func(name string) bool { return !p.matches(name) })
	p.query, p.faults = query.Compile(p.Require.Value, p.Require.Span, p.schemas(names)...)
	if len(names) == 0 && len(p.nodes) == 0 {
		p.faults = append(p.faults, p.misspelt(subject.Graph.Program.Environment.Registry)...)
	}
	return p
}

func (p *policy) matchesAll() bool { return p.Match.Value == "" || p.Match.Value == "*" }

func (p *policy) isPattern() bool { return p.matchesAll() || strings.ContainsAny(p.Match.Value, "*?[") }

func (p *policy) matches(name string) bool {
	matched, _ := path.Match(p.Match.Value, name)
	return matched || p.matchesAll()
}

// appliesTo looks at every name that a node has on its way through the registry.
// A name of the catalog counts only where it is the last: a template that stands in
// for that type has other properties, and the resources in it are asked instead.
func (p *policy) appliesTo(n *ir.Node) bool {
	if n.Schema == nil { // it is not known, or it makes nothing
		return n.Type != "" && n.Type == p.Match.Value
	}
	isOwn := func(name string) bool { return p.matches(name) && p.catalog.Type(name) == nil }
	return p.matches(n.Type) || p.matches(schemas.Base(n.Type)) || isOwn(n.Resource.Type) ||
		slices.ContainsFunc(n.Mappings, func(m *ir.Mapping) bool { return isOwn(m.Target) })
}

// schemas returns what the properties are checked against: the matching types of
// the catalog, or else whatever the one name stands for in this stack. Under any
// other pattern they are free, since a field may be that of a type in another stack.
func (p *policy) schemas(names []string) (schemas []*ir.Type) {
	if !strings.Contains(p.Require.Value, "properties") {
		return nil // spares the decoding of every type
	}
	for _, name := range names {
		if t := p.catalog.Type(name); !t.Placeholder {
			schemas = append(schemas, t.Properties)
		}
	}
	if len(names) == 0 && !p.isPattern() {
		for _, n := range p.nodes {
			schemas = collect.Add(schemas, n.Schema)
		}
	}
	return schemas
}

// misspelt warns of a match that finds nothing and is close to one that would.
// Any other may be meant for another stack.
func (p *policy) misspelt(registry ir.Registry) []ir.Diagnostic {
	isMapped := func(m *ir.Mapping) bool { return p.matches(m.Name) }
	if slices.ContainsFunc(registry.Mappings, isMapped) || slices.ContainsFunc(p.catalog.Aliases(), isMapped) {
		return nil
	}
	candidates := p.catalog.Names()
	if p.isPattern() {
		for i, name := range candidates {
			candidates[i] = name[:strings.LastIndex(name, ":")+1] + "*"
		}
	}
	near, _ := spelling.Nearest(p.Match.Value, candidates)
	if vendor, _, _ := strings.Cut(p.Match.Value, "::"); !strings.HasPrefix(strings.ToLower(near), strings.ToLower(vendor)+"::") {
		return nil
	}
	d := ir.Warningf("", p.Match.Span, "policy %q applies to nothing, since no type matches %q", p.Name.Value, p.Match.Value)
	return []ir.Diagnostic{d.Suggest(p.Match.Value, candidates)}
}
