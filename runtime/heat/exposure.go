package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/software"
)

// An exposure says where a stack's secrets may come out again. Heat never gives a
// hidden value back, so a command that has no program cannot look for it in an
// output. An apply therefore works out beforehand which outputs and ids may repeat one.
type exposure struct {
	graph      *ir.Graph
	given      bool                // the stack is given secrets
	opaque     bool                // it has nodes whose insides the graph lacks
	getsSecret map[ir.Address]bool // the servers whose guests get a secret
	carried    map[*ir.Node]bool
}

func expose(graph *ir.Graph) *exposure {
	x := &exposure{graph: graph, given: len(graph.Secrets)+len(graph.Program.Secrets.Files)+len(bind.SecretBindings(graph.Program)) > 0, getsSecret: map[ir.Address]bool{}}
	// What one guest says can be given to the next.
	for known := -1; known < len(x.getsSecret); {
		known, x.carried = len(x.getsSecret), map[*ir.Node]bool{}
		for n := range graph.Nodes() {
			x.opaque = x.opaque || isOpaque(n)
			if server, reaches := guestOf(n); reaches && x.carries(n) {
				x.getsSecret[server] = true
			}
		}
	}
	return x
}

func isOpaque(n *ir.Node) bool {
	return n.Child == nil && (n.Type == "" || types.Of(n.Type).Heat.Template != "")
}

// guestOf returns the server whose guest reads a node's properties. It is "" for
// any server outside the stack.
func guestOf(n *ir.Node) (server ir.Address, reaches bool) {
	if software.IsDeployment(n.Type) {
		return n.Properties.Get("server").Referent(), true
	}
	return n.Address, n.Schema.Field("software_config_transport") != nil && n.Provider == nil || n.Schema.Field("UserData") != nil
}

// carries reports whether a node holds a secret, or refers to one that does, as a
// server does to its config.
func (x *exposure) carries(n *ir.Node) bool {
	carries, met := x.carried[n]
	if !met {
		x.carried[n] = false // for a cycle
		carries = x.leadsToSecret(n.Given) || x.leadsToSecret(n.Metadata) || x.given && isOpaque(n) ||
			n.Child != nil && slices.ContainsFunc(n.Child.Nodes, x.carries)
		x.carried[n] = carries
	}
	return carries
}

func (x *exposure) leadsToSecret(v ir.Value) bool { return x.reads(v, x.carries) }

// holdsSecret reports whether the value itself may show a secret.
func (x *exposure) holdsSecret(v ir.Value) bool { return x.reads(v, x.isNamedBySecret) }

// reads reports whether v is secret, has an attribute that may repeat a secret, or
// has a reference to a node that passes the test.
func (x *exposure) reads(v ir.Value, referred func(*ir.Node) bool) bool {
	return v.IsSecret() || slices.ContainsFunc(v.Sources(), func(source ir.Source) bool {
		n := x.graph.Node(source.Node)
		return n != nil && (source.Name == "" && referred(n) || source.Name != "" && x.repeats(n, source.Name))
	})
}

// repeats reports whether an attribute may repeat a secret.
func (x *exposure) repeats(n *ir.Node, attribute string) bool {
	switch server, _ := guestOf(n); {
	case software.IsCondition(n.Type):
		return len(x.getsSecret) > 0
	case software.IsDeployment(n.Type):
		return x.carries(n) || x.getsSecret[server]
	case n.Child != nil && len(x.getsSecret) > 0: // a group of unknown members may have deployments
		return true
	case !x.carries(n):
		return false
	}
	secret := slices.DeleteFunc(n.Properties.Keys(), func(name string) bool { return !x.leadsToSecret(n.Properties.Get(name)) })
	return !types.Survives(n, attribute, secret)
}

// isNamedBySecret reports whether a node's reference may show a secret.
func (x *exposure) isNamedBySecret(n *ir.Node) bool {
	if identity := types.Of(n.Type).Identity; identity != nil && x.carries(n) {
		return slices.ContainsFunc(identity.Properties, func(name string) bool { return x.holdsSecret(n.Properties.Get(name)) })
	}
	return n.ExternalID.IsSecret() || n.Type == "" && x.carries(n)
}

func (x *exposure) outputs() []string {
	outputs := x.graph.Root.Outputs
	return slices.DeleteFunc(outputs.Keys(), func(name string) bool { return !x.holdsSecret(outputs.Get(name)) })
}

// ids maps patterns for the resources whose ids may hold a secret to whether that is
// so even of a UUID. Of a type whose identity is not known, any other id may.
func (x *exposure) ids() ir.Value {
	found := fields.Map{}
	for n := range x.graph.Nodes() {
		named := types.Of(n.Type).Identity != nil || !n.ExternalID.IsNull()
		if n.Child == nil && (named && x.isNamedBySecret(n) || !named && x.carries(n)) {
			pattern := patternOf(n)
			found[string(pattern)] = ir.Bool(named || found[string(pattern)].Bool())
		}
	}
	return found.Value()
}

// patternOf returns a node's address with * for the members of groups, whose names only Heat may know.
func patternOf(n *ir.Node) ir.Address {
	switch parent := n.Stack.Parent; {
	case parent == nil:
		return n.Address
	case n.Stack.Module == nil:
		return patternOf(parent).Child("*")
	default:
		return patternOf(parent).Child(n.Address.Name())
	}
}

// mayRepeat is repeats for a node of another evaluation, or of a stack that the graph lacks.
func (x *exposure) mayRepeat(n *ir.Node, attribute string) bool {
	own := x.graph.Node(n.Address)
	if own == nil {
		own = n
	}
	return x.repeats(own, attribute)
}

// metadataPart stands for the metadata section among the names of properties.
const metadataPart = "(metadata)"

// parts lists the properties that may hold a secret, under [partsKey].
func (x *exposure) parts() ir.Value {
	found := map[string][]string{}
	for n := range x.graph.Nodes() {
		key, given := partsKey(n.Type, patternOf(n).Name()), n.Given.With(metadataPart, n.Metadata)
		for _, e := range given.Entries() {
			if n.Type != "" && !slices.Contains(found[key], e.Key) && x.holdsSecret(e.Value) {
				found[key] = append(found[key], e.Key)
			}
		}
		if n.Type != "" && (n.Given.IsHole() || n.Given.IsWhollySecret()) && x.holdsSecret(n.Given) {
			found[key] = []string{"*"}
		}
	}
	lists := fields.Map{}
	for key, names := range found {
		lists[key] = fields.Strings(names...)
	}
	return lists.Value()
}

// partsKey tells resources apart well enough, and can be made of Heat's list alone. A group's member has the name *.
func partsKey(typeName, name string) string { return typeName + " " + name }
