package hot

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// uses knows what the type of each definition resolves to.
type uses struct {
	graph   *ir.Graph
	nodes   map[ir.Span][]*ir.Node // by the place of the type's name
	members map[ir.Span][]*ir.Node // by the place of the map that defines them
	named   map[ir.Span]bool       // the places where a library type has become a file
	catalog *schemas.Catalog
	// given is the registry as the user wrote it, and sent is what Heat gets of it.
	given, sent *bind.Scope
	varying     map[string]bool // the names that some single resource, at any depth, has its own mapping of
	defaults    catalog.Defaults
}

func usesIn(graph *ir.Graph, d catalog.Defaults) *uses {
	u := &uses{
		graph: graph, nodes: map[ir.Span][]*ir.Node{}, members: map[ir.Span][]*ir.Node{}, named: map[ir.Span]bool{},
		catalog:  schemas.For(nil),
		defaults: d,
	}
	u.given = bind.NewScope(u.catalog, graph.Program)
	u.sent = u.given.Without(u.isDropped)
	for m := range (ir.Registry{Resources: graph.Program.Environment.Registry.Resources}).All() {
		collect.Put(&u.varying, m.Name, true)
	}
	for n := range graph.AllNodes() {
		parent := n.Stack.Parent
		// The parts of a library type and of a deployment group have their owner's place.
		if parent == nil || n.Stack.Module != nil && n.Owner() == n || parent.Resource.TypeSpan != n.Resource.TypeSpan {
			u.nodes[n.Resource.TypeSpan] = append(u.nodes[n.Resource.TypeSpan], n)
		}
		if parent != nil && bind.MemberKey(parent.Type) != "" {
			at := parent.Properties.Get(bind.MemberKey(parent.Type)).Origin()
			u.members[at] = append(u.members[at], n)
		}
	}
	return u
}

// A site is a map that holds the properties of resources, with every catalog type
// that they have. One that is nil stands for a template, or is not known.
type site struct {
	bind.Definition
	kinds []*schemas.ResourceType
	// inChain is set if it is, or may be, in what a chain's members share. Heat replaces
	// a chain with all its members when that changes at all.
	inChain bool
}

// sites finds the definitions of a module's resources and of their members.
func (u *uses) sites(m *ir.Module) map[*ir.Expr]*site {
	found, seen := map[*ir.Expr]*site{}, map[bind.Definition]bool{}
	var add func(d bind.Definition, inChain bool)
	add = func(d bind.Definition, inChain bool) {
		if d.Type == nil || d.Body == nil || seen[d] {
			return
		}
		seen[d] = true
		if found[d.Body] == nil {
			found[d.Body] = &site{Definition: d, inChain: inChain}
		}
		kinds := u.kinds(d)
		found[d.Body].kinds = append(found[d.Body].kinds, kinds...)
		if len(kinds) == 1 && kinds[0] != nil {
			group := types.Of(kinds[0].Name).Group
			for _, member := range d.Members(group) {
				add(member, inChain || group.Is(trait.Chained))
			}
		}
	}
	for _, r := range m.Resources {
		add(bind.Resource(bind.Version(m), r.Name, r.Body), false)
	}
	// A definition can also reach its group through a parameter.
	m.Document.Walk(func(e *ir.Expr) bool {
		if found[e] == nil && u.members[e.Span] != nil {
			add(bind.Member(e), true)
		}
		return true
	})
	return found
}

// kinds returns the types that a definition has, each once, except for those that
// ignore their properties. The graph lacks some templates, such as an OS::Heat::Stack's.
func (u *uses) kinds(d bind.Definition) (kinds []*schemas.ResourceType) {
	add := func(t *schemas.ResourceType) {
		if t == nil || !t.Placeholder {
			kinds = collect.Add(kinds, t)
		}
	}
	nodes := slices.Concat(u.nodes[d.Type.Span], u.members[d.Body.Span])
	for _, n := range nodes {
		add(u.catalog.Type(n.Type))
	}
	switch name, _ := d.Type.Text(); {
	case len(nodes) > 0:
	case ir.InLibrary(d.Type.Span.File):
		add(u.catalog.Type(name))
	case u.varying[name]:
		add(nil)
	default:
		add(u.given.Resolve(name, d.Name).Type)
	}
	return kinds
}

// definition names a library type's file, or writes in the defaults that are left out.
func (t template) definition(s *site, v ir.Value) ir.Value {
	if file := t.libraryFile(s.Definition); file != "" {
		if ReadsFacade(t.program.Modules[file].Document) {
			v = t.passingMetadata(s, v)
		}
		return v.With(s.TypeKey, ir.String(t.link(t.folder, "", t.names[file])))
	}
	defaults := t.uses.cloudDefaults(s.kinds)
	if s.inChain {
		defaults = slices.DeleteFunc(defaults, func(d ir.Entry) bool { return t.heldWithout(d.Key) })
	}
	if len(defaults) == 0 {
		return v
	}
	given, merge := v.Get(s.PropertiesKey), function.MapMerge.Names[0]
	switch computed := s.Properties.IsComputed(); {
	case computed && bind.Version(t.module).Knows(merge):
		given = ir.Map(ir.Entry{Key: merge, Value: ir.List(ir.Map(defaults...), given)})
	case computed || !given.IsNull() && given.Kind() != ir.MapKind:
		return v
	default:
		for _, d := range defaults {
			given = given.With(d.Key, orDefault(s.Properties.Get(d.Key), given.Get(d.Key), d.Value))
		}
	}
	return v.With(s.PropertiesKey, given)
}

// cloudDefaults returns the cloud's defaults that all the types have.
func (u *uses) cloudDefaults(kinds []*schemas.ResourceType) (defaults []ir.Entry) {
	if len(kinds) == 0 || slices.Contains(kinds, nil) {
		return nil
	}
	for _, property := range types.Of(kinds[0].Name).CloudDefaults {
		lacks := func(kind *schemas.ResourceType) bool {
			return !slices.Contains(types.Of(kind.Name).CloudDefaults, property)
		}
		if value := u.defaults.Of(property); value != "" && !slices.ContainsFunc(kinds, lacks) {
			defaults = append(defaults, ir.Entry{Key: property, Value: ir.String(value)})
		}
	}
	return defaults
}

// orDefault puts the default in place of a null, also in the branches of an if.
// v is what is sent for e.
func orDefault(e *ir.Expr, v, fallback ir.Value) ir.Value {
	if e.IsNull() {
		return fallback
	}
	if choice, is := e.Term.(*ir.Choice); is {
		args := append(slices.Clone(v.Get(choice.Function).Items()), ir.Null())
		return v.With(choice.Function, ir.List(args[0], orDefault(choice.Then, args[1], fallback), orDefault(choice.Else, args[2], fallback)))
	}
	return v
}
