// Package implicit finds the dependencies that Heat adds by itself: see [trait.Wait].
package implicit

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Resource is a node with its properties as they are before anything exists.
type Resource struct {
	Node *ir.Node
	// Interface is the type that Heat takes the node for: its catalog type, or
	// for a provider template the name that was mapped to it.
	Interface  string
	Properties ir.Value
}

type stack struct {
	byType map[string][]Resource
	ports  map[*ir.Node]Resource
}

// AddEdges adds the implicit edges among the resources of one stack, whose
// explicit edges are already there.
func AddEdges(resources []Resource) {
	if !slices.ContainsFunc(resources, func(r Resource) bool { return types.Of(r.Interface).Waits != nil }) {
		return
	}
	s := stack{map[string][]Resource{}, map[*ir.Node]Resource{}}
	for _, r := range resources {
		s.byType[r.Interface] = append(s.byType[r.Interface], r)
		if types.Of(r.Interface).IsPort {
			s.ports[r.Node] = r
		}
	}
	for typeName, group := range s.byType {
		for _, wait := range types.Of(typeName).Waits {
			candidates := s.candidates(len(group), s.byType[wait.For])
			for _, from := range group {
				s.apply(wait, from, candidates(from))
			}
		}
	}
}

func (s stack) apply(wait trait.Wait, from Resource, candidates []Resource) {
	if from.Node.Type == "" { // a provider template has only the interface
		return
	}
	compared := []Resource{from}
	if wait.ByPort {
		compared = s.portsOf(from)
	}
	for _, to := range candidates {
		if slices.ContainsFunc(compared, func(r Resource) bool { return wait.If(r.Properties, to.Properties) }) {
			edge := ir.Edge{To: to.Node, Reason: ir.Implicit, Span: from.Node.Resource.TypeSpan, Detail: wait.Why}
			from.Node.Edges = append(from.Node.Edges, edge)
		}
	}
}

// portsOf returns the ports that a resource waits for.
func (s stack) portsOf(r Resource) (ports []Resource) {
	for _, e := range r.Node.Edges {
		if port, ok := s.ports[e.To]; ok {
			ports = append(ports, port)
		}
	}
	return ports
}
