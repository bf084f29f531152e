// Package implicit finds the dependencies that Heat adds by itself: see [trait.Wait].
package implicit

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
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

// edgesEach is the most edges that a match gets for each resource in it. With more it becomes a barrier.
const edgesEach = 32

// Reads reports whether AddEdges may look at the properties of a resource with this interface.
func Reads(typeName string) bool {
	t := types.Of(typeName)
	return t.Waits != nil || t.IsPort || awaitedTypes()[typeName]
}

var awaitedTypes = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, t := range types.All() {
		for _, wait := range t.Waits {
			names[wait.For] = true
		}
	}
	return names
})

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
	var barriers []*ir.Barrier
	for _, typeName := range slices.Sorted(maps.Keys(s.byType)) {
		for _, wait := range types.Of(typeName).Waits {
			barriers = append(barriers, s.apply(typeName, wait)...)
		}
	}
	resources[0].Node.Stack.SetBarriers(barriers)
}

// apply adds the edges of one wait, and returns the barriers that stand for the rest.
func (s stack) apply(typeName string, wait trait.Wait) (barriers []*ir.Barrier) {
	group, targets := s.byType[typeName], s.byType[wait.For]
	if len(targets) == 0 {
		return nil
	}
	nodes := func(among []Resource, positions []int) []*ir.Node {
		return collect.Map(positions, func(i int) *ir.Node { return among[i].Node })
	}
	awaited := make([][]int, len(group))
	for _, m := range s.matches(wait, group, targets) {
		if len(m.waiting)*len(m.awaited) > edgesEach*(len(m.waiting)+len(m.awaited)) {
			barriers = append(barriers, &ir.Barrier{
				Name: typeName + " " + wait.For + " " + m.text, Detail: wait.Why,
				Waiting: nodes(group, m.waiting), Awaited: nodes(targets, m.awaited),
			})
			continue
		}
		for _, i := range m.waiting {
			awaited[i] = append(awaited[i], m.awaited...)
		}
	}
	for i, from := range group {
		slices.Sort(awaited[i])
		for _, to := range slices.Compact(awaited[i]) {
			edge := ir.Edge{To: targets[to].Node, Reason: ir.Implicit, Span: from.Node.Resource.TypeSpan, Detail: wait.Why}
			from.Node.Edges = append(from.Node.Edges, edge)
		}
	}
	return barriers
}

// A key is shared by equal values, and by two reads of one unknown, such as a parameter with no value.
type key struct {
	text   string
	origin ir.Span
}

func keyOf(v ir.Value) (_ key, ok bool) {
	switch {
	case v.Kind() == ir.UnknownKind:
		return key{fmt.Sprint(v.Sources()), v.Origin()}, v.Origin().IsValid()
	case v.Kind() == ir.ReferenceKind:
		return key{text: "&" + string(v.Referent())}, true
	case v.IsKnown():
		return key{text: python.Identity(v)}, true
	}
	return key{}, false
}

// A match is the resources that give one value, by their positions among those of their types.
type match struct {
	key
	waiting, awaited []int
}

func (s stack) matches(wait trait.Wait, group, targets []Resource) (all []*match) {
	byKey := map[key]*match{}
	add := func(positions []int, i int) []int {
		if len(positions) > 0 && positions[len(positions)-1] == i {
			return positions
		}
		return append(positions, i)
	}
	for i, to := range targets {
		for _, v := range wait.Theirs(to.Properties) {
			if k, ok := keyOf(v); ok {
				if byKey[k] == nil {
					byKey[k] = &match{key: k}
					all = append(all, byKey[k])
				}
				byKey[k].awaited = add(byKey[k].awaited, i)
			}
		}
	}
	for i, from := range group {
		for _, v := range s.own(wait, from) {
			if k, ok := keyOf(v); ok && byKey[k] != nil {
				byKey[k].waiting = add(byKey[k].waiting, i)
			}
		}
	}
	return all
}

// own returns the values by which a resource waits.
func (s stack) own(wait trait.Wait, r Resource) []ir.Value {
	switch {
	case r.Node.Type == "": // a provider template has only the interface
		return nil
	case wait.ByPort:
		return collect.Flat(s.portsOf(r), func(port Resource) []ir.Value { return wait.Own(port.Properties) })
	}
	return wait.Own(r.Properties)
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
