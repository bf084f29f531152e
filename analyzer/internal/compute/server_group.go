package compute

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "server-group",
	Summary:  "a server group that does not place the servers as it is meant to",
	Severity: ir.Warning,
	Run:      findIdleGroups,
})

func findIdleGroups(pass *rule.Pass) {
	groups := slices.Collect(property.Made(pass, nova.ServerGroup))
	if len(groups) == 0 {
		return
	}
	members, unplaced := joinGroups(pass)
	copies, used := map[*ir.Resource]int{}, map[*ir.Module]map[string]bool{}
	for _, group := range groups {
		if copies[group.Node.Resource]++; used[group.Node.Stack.Module] == nil {
			used[group.Node.Stack.Module] = usedResources(group.Node.Stack.Module)
		}
	}
	for _, group := range groups {
		n := group.Node
		switch own := members[n]; {
		case len(own) == 1 && !isRepeatedWithin(own[0].Node, n.Stack) && (copies[n.Resource] > 1 || isRepeatedWithin(n, nil)):
			d := own[0].Findingf("each copy of this template makes its own %s, which holds one server", property.Name(n))
			d.Effect = "a policy acts only within a group, so the servers are placed as if there were none"
			pass.Report(own[0].Node, d.Also(n.Resource.NameSpan, "the group is made here").Helpf("make one group outside, and pass it in as a parameter"))
		case len(own) == 0 && unplaced[n.Stack] && n.Stack.Module != nil && !n.Stack.Module.Partial && !used[n.Stack.Module][n.Resource.Name]:
			d := group.Findingf("no server joins %s", property.Name(n))
			d.Effect = "its policy has no effect"
			pass.Report(n, d.Helpf("give the servers scheduler_hints: {group: {get_resource: %s}}", n.Resource.Name))
		default:
			checkSize(pass, n, own)
		}
		if policies := group.Key("policies").Elements(); len(policies) > 1 {
			d := policies[1].Findingf("%s has several policies, and a group has one", property.Name(n))
			d.Effect = "only the first is sent to Nova"
			pass.Report(n, d.Helpf("keep one"))
		}
	}
}

// joinGroups returns the hints that name each group, and the stacks that hold a server with no group.
func joinGroups(pass *rule.Pass) (members map[*ir.Node][]property.Field, unplaced map[*ir.Stack]bool) {
	members, unplaced = map[*ir.Node][]property.Field{}, map[*ir.Stack]bool{}
	for server := range property.Made(pass, nova.Server) {
		hints := server.Key("scheduler_hints")
		hint := hints.Key("group")
		if hint.IsNull() {
			checkHintKeys(pass, hints)
			for n := server.Node; n != nil; n = n.Stack.Parent {
				unplaced[n.Stack] = true
			}
		}
		for _, source := range hint.Sources() {
			group := pass.Graph.Node(source.Node)
			members[group] = append(members[group], hint)
		}
	}
	return members, unplaced
}

func checkHintKeys(pass *rule.Pass, hints property.Field) {
	for _, key := range hints.Keys() {
		hint := hints.Key(key)
		if group := hint.Target(pass.Graph, nova.ServerGroup); group != nil {
			d := hint.Findingf("only the hint \"group\" puts a server in %s", property.Name(group))
			d.Span, d.Effect = hint.KeyPlace(), "the server does not join the group"
			pass.Report(hints.Node, d.Helpf("write group for this key"))
		}
	}
}

// isRepeatedWithin reports whether a group below a stack has several members like a node, or may get them. nil is above the root.
func isRepeatedWithin(n *ir.Node, stack *ir.Stack) bool {
	for ; n.Stack != stack && n.Stack.Parent != nil; n = n.Stack.Parent {
		owner := n.Stack.Parent
		if limit := owner.Properties.Get("max_size"); n.Stack.Symbolic || types.Of(owner.Type).Group.Is(trait.Scaled) && (limit.IsHole() || limit.Int() > 1) {
			return true
		}
	}
	return false
}

// usedResources returns those that a template refers to, in branches that are not taken too.
func usedResources(m *ir.Module) map[string]bool {
	used := map[string]bool{}
	if m == nil {
		return used
	}
	for _, use := range m.Uses {
		if name, _ := use.Name.Text(); use.Kind == ir.NamesResource || use.Kind == ir.ReadsAttribute {
			used[name] = true
		}
	}
	return used
}

func checkSize(pass *rule.Pass, group *ir.Node, members []property.Field) {
	const quota = "server_group_members"
	limit, origin := int64(10), "by default"
	if pass.Target != nil {
		if stated, has := pass.Target.Quotas[quota]; has {
			limit, origin = stated, "on the target"
		}
	}
	members = slices.DeleteFunc(slices.Clone(members), func(hint property.Field) bool { return !property.IsCertain(hint.Node) || hint.Referent() == "" })
	if limit >= 0 && int64(len(members)) > limit {
		d := members[limit].Findingf("%d servers join %s, and the quota %s is %d %s", len(members), property.Name(group), quota, limit, origin)
		d.Effect = "Nova refuses the servers beyond the quota"
		pass.Report(members[limit].Node, d.Helpf("have the quota raised, and state it under the target's quotas"))
	}
}
