package property

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Claim is a node's use of something that only one may use.
type Claim struct {
	Field        // where the node asks for it
	Of    string // what kind of thing, or which one within Thing
	Thing inspect.Identity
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
	thing inspect.Identity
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
	if c.Thing.Parameter != "" || inspect.IsOneOfMany(c.Node) {
		clash.Sure = min(clash.Sure, ir.Maybe)
	}
	return clash
}

// growingGroup returns a group around the claimant, and not around the thing,
// that may have more members than the graph shows.
func (c Claim) growingGroup() *ir.Node {
	for n := c.Node; n.Stack.Parent != nil; n = n.Stack.Parent {
		group := n.Stack.Parent
		switch limit, members := group.Properties.Get("max_size"), types.Of(group.Type).Group; {
		case c.Thing.Node != "" && group.Address.Contains(c.Thing.Node):
			return nil
		case members.Is(trait.Scaled) && (limit.IsHole() || limit.Int() > 1),
			members.Is(trait.Numbered) && (n.Stack.Symbolic || allowsSeveral(group.Given.Get("count"))):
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

// finding says who shares the thing, which what names. It has no effect or help.
func (c Clash) finding(what string) ir.Diagnostic {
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
	d := c.finding(what)
	d.Effect, d.Help = effect, help
	Report(pass, c.Node, c.Sure, d)
}
