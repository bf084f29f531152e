package resource

import (
	"slices"
	"sort"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A scope is a value in the properties, seen as Heat sees it when it validates
// the stack: before any resource of that stack exists.
type scope struct {
	property.Field
	target *catalog.Target
}

func (s scope) key(name string) scope { return scope{s.Key(name), s.target} }

// lacks reports whether the key is left out, which most are.
func (s scope) lacks(key string) bool { return s.Get(key).IsNull() }

// early says whether the value is still empty at validation, because it comes
// from another resource of its stack.
func (s scope) early() ir.Truth {
	e, exact := s.Written()
	literal := e != nil && (e.Kind == ir.ListExpr || len(e.Pairs) > 1)
	if exact && literal || !exact && (s.IsNull() || s.Trail() == nil) && (literal || e == s.Node.Resource.Properties) {
		return ir.No
	}
	place := s.Place()
	if !exact && e != s.Node.Resource.Properties && !literal {
		place = e.Place()
	}
	for _, edge := range edgesNear(s.Node.Edges, place) {
		empty := edge.Reason == ir.UsesAttribute || edge.Reason == ir.UsesReference && hasLateReference(edge.To)
		switch {
		case !empty || !place.Contains(edge.Span):
		case exact && place == edge.Span && (edge.Reason == ir.UsesAttribute || edge.To.Type != ""):
			return ir.Yes
		case edge.Reason == ir.UsesAttribute || s.Len() == 0 && s.Referent() != "" || edge.To.Type == "":
			return ir.Maybe
		}
	}
	return ir.No
}

// edgesNear leaves out, of many edges, those that cannot lie within a place.
func edgesNear(edges []ir.Edge, place ir.Span) []ir.Edge {
	if len(edges) < collect.Long {
		return edges
	}
	byStart := collect.Derived(edges, "starts", func() []int {
		positions := make([]int, len(edges))
		for i := range positions {
			positions[i] = i
		}
		slices.SortFunc(positions, func(a, b int) int { return edges[a].Span.Start - edges[b].Span.Start })
		return positions
	})
	from := func(offset int) int {
		return sort.Search(len(byStart), func(i int) bool { return edges[byStart[i]].Span.Start >= offset })
	}
	near := slices.Sorted(slices.Values(byStart[from(place.Start):from(place.End+1)]))
	return collect.Map(near, func(i int) ir.Edge { return edges[i] })
}

// hasLateReference reports whether get_resource may be empty until the node
// exists. For most types it is the resource's name.
func hasLateReference(n *ir.Node) bool {
	return n.Type == "" || types.EarlyID(n.Type) == trait.NullID && n.Schema != nil
}

// known reports whether validation sees the value that the graph has.
func (s scope) known() bool { return !s.IsHole() && s.early() == ir.No }

// number returns the value if validation sees a number.
func (s scope) number() (float64, bool) { return s.Float(), s.IsNumber() && s.known() }

// fault returns a finding at the scope.
func (s scope) fault(help, format string, args ...any) *ir.Diagnostic {
	d := s.Findingf(format, args...)
	d.Help = help
	return &d
}

// subject names the scope for a message.
func (s scope) subject() string {
	switch {
	case len(s.Path) == 0:
		return property.Name(s.Node)
	case s.Path[len(s.Path)-1] == s.Label():
		return s.Label()
	}
	return "an entry of " + s.Label()
}
