package property

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// Name names a node for a message, the same for all members of a group. A part of
// a library type has the name of the user's resource.
func Name(n *ir.Node) string {
	if n = n.Owner(); n.Stack.Module != nil {
		return strconv.Quote(n.Resource.Name)
	}
	for n.Stack.Module == nil {
		n = n.Stack.Parent
	}
	return fmt.Sprintf("a member of %q", n.Resource.Name)
}

// IsCertain reports whether the node is made whatever the unknowns turn out to be.
func IsCertain(n *ir.Node) bool { return n.Exists == ir.Yes && !inspect.IsOneOfMany(n) }

// Together says whether two nodes are both made. It is Maybe when that is open
// but one is never made without the other, and No when their conditions are
// unrelated: those are often alternatives, of which the user picks one.
func Together(a, b *ir.Node) ir.Truth {
	if a.Exists == ir.Yes && b.Exists == ir.Yes {
		return ir.Yes
	}
	first, second := guard(a), guard(b)
	implied := first.And(second.Not()).Possible() == ir.No || second.And(first.Not()).Possible() == ir.No
	if implied && first.And(second).Possible() == ir.Yes {
		return ir.Maybe
	}
	return ir.No
}

func guard(n *ir.Node) (g *ir.Guard) {
	for ; n != nil; n = n.Stack.Parent {
		g = g.And(n.Guard)
	}
	return g
}

// Branches returns the nodes that hold a and b, or are them, in the innermost
// stack that has both. If one holds the other, it is both results.
func Branches(a, b *ir.Node) (*ir.Node, *ir.Node) {
	for a.Stack != b.Stack {
		if strings.Count(string(a.Address), "/") >= strings.Count(string(b.Address), "/") && a.Stack.Parent != nil {
			a = a.Stack.Parent
		} else {
			b = b.Stack.Parent
		}
	}
	return a, b
}

// HasHiddenParts says whether something may make resources that the graph lacks.
var HasHiddenParts = rule.Fact[bool]{Compute: func(pass *rule.Pass) bool {
	g := pass.Graph
	for n := range g.Nodes() {
		if n.Child == nil && (n.Type == "" || types.HidesParts(n.Type)) || n.Child != nil && n.Child.Module != nil && n.Child.Module.Partial {
			return true
		}
	}
	return g.Root.Module != nil && g.Root.Module.Partial
}}

// OnHeat reports whether Heat runs the stack, which is assumed until another backend is chosen.
func OnHeat(pass *rule.Pass) bool { return pass.Backend == nil || pass.Backend.UsesHeat }
