package eval

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

// candidates are the servers of a stack, as a selector sees them.
type candidates struct {
	nodes   []*ir.Node // copies, with the properties that are known beforehand
	schemas []*ir.Type
	scope   *query.Scope
}

func (s *Stack) candidates() *candidates {
	if s.servers != nil {
		return s.servers
	}
	s.run.learn(lookedAt{})
	c := &candidates{schemas: []*ir.Type{nil}}
	if t := s.run.catalog.Type(nova.Server); t != nil {
		c.schemas[0] = t.Properties
	}
	for _, n := range s.order {
		if n.Guard.Truth() == ir.No || !n.opaque() && !s.run.isServer(n.Type, n.Provider, s.registry, n.name(), n.via(), 0) {
			continue
		}
		seen := n.withEarlyValues()
		c.nodes, c.schemas = append(c.nodes, seen), collect.Add(c.schemas, seen.Schema)
	}
	c.scope, s.servers = query.NewScope(&ir.Stack{Nodes: c.nodes}), c
	return c
}

// withEarlyValues returns a copy of the node with what is known before anything is made.
func (n *node) withEarlyValues() *ir.Node {
	r, f, seen := n.stack.run, n.stack.offline(), *n.Node
	seen.Properties, seen.Metadata = f.value(n.Resource.Properties), f.value(n.Resource.Metadata)
	seen.ExternalID = f.value(n.Resource.ExternalID)
	switch {
	case n.opaque():
	case n.kind != nil:
		seen.Schema = n.kind.Properties
		seen.Properties, _ = conform.Properties(seen.Schema, n.kind.Translations, seen.Properties)
	default:
		inside := r.module(n.Provider)
		seen.Schema = r.providerSchema(inside)
		for i, p := range inside.Parameters {
			if _, given := seen.Properties.Lookup(p.Name); !given && !seen.Properties.IsHole() {
				if arg := r.defaultsOf(inside, false)[i]; arg.isSet {
					seen.Properties = seen.Properties.With(p.Name, arg.value)
				}
			}
		}
		seen.Child = &ir.Stack{Parameters: seen.Properties}
		if server := r.catalog.Type(nova.Server); server != nil && n.IsLibrary() {
			seen.Schema = inside.selectorSchema.get(func() *ir.Type { return typedLike(seen.Schema, server.Properties) })
		}
	}
	return &seen
}

// typedLike returns the schema of a library server with the types that Nova's has,
// since its own says json for every list.
func typedLike(own, server *ir.Type) *ir.Type {
	typed := collect.Map(own.Fields, func(f *ir.Field) *ir.Field { return cmp.Or(server.Field(f.Name), f) })
	return &ir.Type{Kind: ir.MapType, Fields: typed}
}

// isServer reports whether a resource is a server, or a provider template whose
// OS::stack_id names one.
func (r *run) isServer(typeName string, provider *ir.Module, scope *bind.Scope, name string, via *ir.Mapping, depth int) (is bool) {
	const deepest = 8
	if provider == nil {
		return types.Of(typeName).Selectable
	}
	id := provider.Output(bind.StackID)
	if id == nil || depth > deepest {
		return false
	}
	scope = scope.Enter(name, via, provider)
	id.Value.Walk(func(e *ir.Expr) bool {
		if ref, _ := e.Term.(*ir.ResourceRef); ref != nil && ref.Resource != nil && !is {
			inner, name := ref.Resource, ref.Resource.Name
			found := bind.Result{File: provider.Links[inner.Type]}
			if !bind.IsTemplate(inner.Type) {
				found = scope.Resolve(inner.Type, name)
			}
			innerType := ""
			if found.Type != nil {
				innerType = found.Type.Name
			}
			is = r.isServer(innerType, r.program.Modules[found.File], scope, name, found.Last(), depth+1)
		}
		return !is
	})
	return is
}
