// Package guest is what the rules on deployments, signals and transports have in
// common. It tells servers, configs, deployments and handles apart, follows
// values from one to another, and words the path for a message. It has no rules.
package guest

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Kind lists the catalog types that play the same part.
type Kind func() []string

func playing(parts ...trait.Part) Kind {
	return sync.OnceValue(func() []string { return types.Playing(parts...) })
}

// The kinds. A deployment group is not among them, since its members are.
var (
	Servers    = playing(trait.Server)
	Configs    = playing(trait.Config)
	Deployers  = playing(trait.Deployment)
	Handles    = playing(trait.Handle)
	Conditions = playing(trait.Condition)
	// Carriers hold text for a guest, and do nothing until something uses them.
	Carriers = playing(trait.Config, trait.Launcher)
)

// Has reports whether n, which may be nil, is of this kind.
func (k Kind) Has(n *ir.Node) bool { return n != nil && slices.Contains(k(), n.Type) }

// IsMember reports whether n is a member of a group or a chain.
func IsMember(n *ir.Node) bool { return n.Stack.Module == nil }

// Declared returns the node that a template declares for n: n itself, the
// library type that it is a part of, or the group that it is a member of.
func Declared(n *ir.Node) *ir.Node {
	for n = n.Owner(); IsMember(n); {
		n = n.Stack.Parent
	}
	return n
}

// Name returns what n's template calls it. The members of a group share the
// group's name, so that their findings merge.
func Name(n *ir.Node) string { return Declared(n).Resource.Name }

// IsExternal reports whether n exists already, so that its properties are not used.
func IsExternal(n *ir.Node) bool { return n.Resource.ExternalID != nil }

// Referent returns the node that v is a reference to, or nil.
func Referent(graph *ir.Graph, v ir.Value) *ir.Node {
	if v.Kind() != ir.ReferenceKind {
		return nil
	}
	return graph.Node(v.Referent())
}

// HandleProperty returns the property in which a wait condition names its handle.
func HandleProperty(condition *ir.Node) string { return types.Of(condition.Type).Spell("handle") }

// Sibling returns the resource of that name in n's template, or nil.
func Sibling(graph *ir.Graph, n *ir.Node, name string) *ir.Node {
	if other := graph.Node(n.Address.Parent().Child(name)); other != nil && other.Stack == n.Stack && !IsMember(n) {
		return other
	}
	return nil
}
