package hot

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// keys are the words of a resource's definition, which differ by format.
type keys struct{ kind, properties string }

// definitions finds the maps that define a resource, or the members of a group.
func definitions(m *ir.Module) map[*ir.Expr]keys {
	found := map[*ir.Expr]keys{}
	var add func(*ir.Expr)
	add = func(e *ir.Expr) {
		k := keys{"type", "properties"}
		if e.Pair("Type") != nil {
			k = keys{"Type", "Properties"}
		}
		if name, ok := e.Get(k.kind).Text(); ok {
			if found[e] = k; strings.HasSuffix(name, "Group") {
				add(e.Get(k.properties, "resource_def"))
				add(e.Get(k.properties, "resource"))
			}
		}
	}
	for _, r := range m.Resources {
		add(r.Body)
	}
	return found
}

// uses knows what the type of each definition resolves to.
type uses struct {
	graph    *ir.Graph
	nodes    map[ir.Span][]*ir.Node // by the place of the type's name
	named    map[ir.Span]bool       // the places where a library type has become a file
	registry ir.Registry
	types    *catalog.Catalog
	defaults []ir.Entry
}

func usesIn(graph *ir.Graph, d catalog.Defaults) *uses {
	u := &uses{
		graph: graph, nodes: map[ir.Span][]*ir.Node{}, named: map[ir.Span]bool{},
		registry: graph.Program.Environment.Registry, types: catalog.For(&catalog.Target{Defaults: d}),
		defaults: []ir.Entry{
			{Key: "software_config_transport", Value: ir.String(d.SoftwareConfigTransport)},
			{Key: "signal_transport", Value: ir.String(d.SignalTransport)},
			{Key: "user_data_format", Value: ir.String(d.UserDataFormat)},
		},
	}
	for n := range graph.AllNodes() {
		if n.Owner() == n { // a part of a library type has its user's place
			u.nodes[n.Resource.TypeSpan] = append(u.nodes[n.Resource.TypeSpan], n)
		}
	}
	return u
}

// kind returns the catalog's type that a name means wherever it is used, or nil.
// The graph lacks what only Heat expands, such as a scaling group's members.
func (u *uses) kind(e *ir.Expr) *catalog.ResourceType {
	name, _ := e.Text()
	if nodes := u.nodes[e.Span]; len(nodes) > 0 {
		if name = nodes[0].Type; slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Type != name }) {
			return nil
		}
	} else if !ir.InLibrary(e.Span.File) && u.mappingOf(u.registry, name, true) != nil {
		return nil
	}
	return u.types.Type(name)
}

// mappingOf returns a mapping that Heat is sent and that applies to a name, or nil.
// If deep is set, those for single resources count too.
func (u *uses) mappingOf(r ir.Registry, name string, deep bool) *ir.Mapping {
	for _, m := range r.Mappings {
		if prefix, open := strings.CutSuffix(m.Name, "*"); (m.Name == name || open && strings.HasPrefix(name, prefix)) && m.Target != name && !u.isDropped(m) {
			return m
		}
	}
	if !deep {
		return nil
	}
	for _, entry := range r.Resources {
		if m := u.mappingOf(entry.Registry, name, deep); m != nil {
			return m
		}
	}
	return nil
}

// definition names a library type's file, or writes in the defaults that are left out.
func (t template) definition(e *ir.Expr, k keys, v ir.Value) ir.Value {
	if file := t.libraryFile(e.Get(k.kind)); file != "" {
		return v.With(k.kind, ir.String(t.link(t.folder, "", t.names[file])))
	}
	kind, given := t.uses.kind(e.Get(k.kind)), v.Get(k.properties)
	if kind == nil || !given.IsNull() && given.Kind() != ir.MapKind {
		return v
	}
	if given.Len() == 1 && kind.Properties.Field(given.Keys()[0]) == nil { // a function gives them all
		return v
	}
	for _, d := range t.uses.defaults {
		// A wait handle has a signal_transport too, whose default is not the cloud's.
		if field := kind.Properties.Field(d.Key); field != nil && ir.Equal(field.Default, d.Value) {
			given = given.With(d.Key, orDefault(given.Get(d.Key), d.Value))
			v = v.With(k.properties, given)
		}
	}
	return v
}

// orDefault puts the default in place of a null, also in the branches of an if.
func orDefault(v, fallback ir.Value) ir.Value {
	if args := v.Get("if").Items(); len(args) > 1 && v.Len() == 1 {
		branches := append(slices.Clone(args), ir.Null())
		return v.With("if", ir.List(args[0], orDefault(branches[1], fallback), orDefault(branches[2], fallback)))
	}
	if v.IsNull() {
		return fallback
	}
	return v
}
