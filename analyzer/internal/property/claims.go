package property

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// An Identity is equal for two values that name the same thing. It is zero for a
// value that is empty, or of which too little is known.
type Identity struct {
	Node      ir.Address // for a reference
	Text      string     // for a name or an id
	Parameter string     // for a root parameter that has no value yet
}

// Identity returns what the value names.
func (f Field) Identity() Identity {
	if f.Kind() != ir.UnknownKind {
		return Identity{Node: f.Referent(), Text: f.Text()}
	}
	// A trail that starts at a string parameter has passed no function.
	for step := f.Trail(); step != nil; step = step.Previous {
		if p, sources := step.Parameter, f.Sources(); p != nil && p.Type.Kind == ir.StringType &&
			len(sources) == 1 && sources[0] == (ir.Source{Name: p.Name}) && startsAt(step) {
			return Identity{Parameter: p.Name}
		}
	}
	return Identity{}
}

func startsAt(read *ir.Step) bool {
	return read.Previous == nil || read.Previous.Previous == nil && read.Previous.Span == read.Parameter.NameSpan
}

// IsZero reports whether the identity names nothing.
func (i Identity) IsZero() bool { return i == Identity{} }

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

// A Claim is a node's use of something that only one may use.
type Claim struct {
	Field        // where the node asks for it
	Of    string // what kind of thing, or which one within Thing
	Thing Identity
}

// A Clash is a claim that cannot be granted.
type Clash struct {
	Claim
	Earlier Field    // the claim that it meets, unless Group is set
	Group   *ir.Node // a group whose next member would make the same claim
	Sure    ir.Truth
}

type claimKey struct {
	of    string
	thing Identity
}

// rivalsKept bounds the work on claims whose conditions exclude each other.
const rivalsKept = 8

// Clashes returns the claims that meet an earlier one, or would in a larger group.
func Clashes(claims []Claim) (clashes []Clash) {
	granted := map[claimKey][]Field{}
	var alone []Claim
	contested := map[claimKey]bool{}
	for _, c := range claims {
		if c.Thing.IsZero() {
			continue
		}
		key := claimKey{c.Of, c.Thing}
		if clash := c.against(granted[key]); clash.Sure != ir.No {
			clashes, contested[key] = append(clashes, clash), true
		} else if len(granted[key]) < rivalsKept {
			granted[key], alone = append(granted[key], c.Field), append(alone, c)
		}
	}
	for _, c := range alone {
		if group := c.growingGroup(); group != nil && !contested[claimKey{c.Of, c.Thing}] {
			clashes = append(clashes, Clash{Claim: c, Group: group, Sure: ir.Maybe})
		}
	}
	return clashes
}

func (c Claim) against(rivals []Field) Clash {
	clash := Clash{Claim: c, Sure: ir.No}
	for _, rival := range rivals {
		if sure := Together(rival.Node, c.Node); sure > clash.Sure {
			clash.Earlier, clash.Sure = rival, sure
		}
	}
	if c.Thing.Parameter != "" || isGuessed(c.Node) {
		clash.Sure = min(clash.Sure, ir.Maybe)
	}
	return clash
}

// isGuessed reports whether the node is in a group whose size is not known.
func isGuessed(n *ir.Node) bool {
	return n != nil && (n.Stack.Symbolic || isGuessed(n.Stack.Parent))
}

// growingGroup returns a group around the claimant, and not around the thing,
// that may have more members than the graph shows.
func (c Claim) growingGroup() *ir.Node {
	for n := c.Node; n.Stack.Parent != nil; n = n.Stack.Parent {
		group := n.Stack.Parent
		switch limit := group.Properties.Get("max_size"); {
		case c.Thing.Node != "" && group.Address.Contains(c.Thing.Node):
			return nil
		case group.Type == "OS::Heat::AutoScalingGroup" && (limit.IsHole() || limit.Int() > 1),
			group.Type == "OS::Heat::ResourceGroup" && (n.Stack.Symbolic || allowsSeveral(group.Given.Get("count"))):
			return group
		}
	}
	return nil
}

// allowsSeveral reports whether a count comes from a parameter, and every
// constraint that was declared on its way allows more than one.
func allowsSeveral(count ir.Value) (declared bool) {
	several := func(v ir.Value) bool { return v.Float() > 1 }
	for step := count.Trail(); step != nil; step = step.Previous {
		if step.Parameter == nil {
			continue
		}
		for _, c := range step.Parameter.Type.Constraints {
			declared = c.Kind == ir.Range && (c.Max.IsNull() || several(c.Max)) || slices.ContainsFunc(c.Allowed, several)
			if !declared {
				return false
			}
		}
	}
	return declared
}

// Finding says who shares the thing, which what names. It has no effect or help.
func (c Clash) Finding(what string) ir.Diagnostic {
	if c.Group != nil {
		d := c.Findingf("every member of %s would use %s", Name(c.Group), what)
		return d.Also(c.Group.Resource.NameSpan, "this group may have more than one member")
	}
	first, second := Branches(c.Earlier.Node, c.Node)
	switch {
	case first == second:
		return c.Earlier.Note(c.Findingf("%s uses %s twice", Name(c.Node), what), "the first use")
	case first.Stack.Module == nil:
		group := first.Stack.Parent
		d := c.Findingf("several members of %s use %s", Name(group), what)
		return d.Also(group.Resource.NameSpan, "this group has more than one member")
	}
	d := c.Findingf("%s and %s both use %s", Name(first), Name(second), what)
	if c.Earlier.Place() != d.Span {
		d = c.Earlier.Note(d, "%s uses it here", Name(first))
	}
	if second != c.Node {
		d = d.Also(second.Resource.NameSpan, "%s is part of %s", Name(c.Node), Name(second))
	}
	return d
}

// ReportClash records a clash, with what it leads to and what to do.
func ReportClash(pass *rule.Pass, c Clash, what, effect, help string) {
	d := c.Finding(what)
	d.Effect, d.Help = effect, help
	Report(pass, c.Node, c.Sure, d)
}

// Branches returns the nodes that hold a and b, or are them, in the innermost
// stack that has both.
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

// Describe names what a field's value stands for: a resource of the stack as its
// template does, and anything else by its text.
func Describe(g *ir.Graph, f Field) string {
	switch id := f.Identity(); {
	case id.Node != "" && g.Node(id.Node) != nil:
		return Name(g.Node(id.Node))
	case id.Parameter != "":
		return "in parameter " + id.Parameter
	}
	return f.String()
}

// IsCertain reports whether the node is made whatever the unknowns turn out to be.
func IsCertain(n *ir.Node) bool { return n.Exists == ir.Yes && !isGuessed(n) }
