package planner

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

const (
	becauseRolling = "(a rolling update that keeps this many in service drops the oldest)"
	becauseSpares  = "(a rolling update adds temporary members to it)"
)

// order returns a scaling group's members as it lets them go: the unfinished first, and then the oldest.
func (p *Planner) order(group *state.Record) []string {
	if p.Delegate != nil || !types.Of(group.Type).Group.Is(trait.Scaled) {
		return group.Stack.Order
	}
	return collect.Map(p.Elders(group), func(member *state.Record) string { return member.Address.Name() })
}

// Elders returns the records of those members, for an executor. Any that the group has not noted yet count by their numbers.
func (p *Planner) Elders(group *state.Record) []*state.Record {
	age := make(map[string]int, len(group.Stack.Order))
	for i, name := range group.Stack.Order {
		age[name] = len(group.Stack.Order) - i
	}
	members := slices.DeleteFunc(p.Have.Children(group.Mark), (*state.Record).Superseded)
	slices.SortFunc(members, func(a, b *state.Record) int {
		x, y := a.Address.Name(), b.Address.Name()
		return cmp.Or(cmp.Compare(ir.TruthOf(a.Life.Made()), ir.TruthOf(b.Life.Made())), cmp.Compare(age[y], age[x]), ByNumber(x, y))
	})
	return members
}

// Aged returns the order of a scaling group whose step is taken. One of its elders that was replaced counts as new.
func (p *Planner) Aged(s *Step, elders []*state.Record) []string {
	p.mu.Lock()
	dropped := collect.Set(p.rollouts[s.Address].dropped(len(s.Node.Child.Nodes)))
	p.mu.Unlock()
	wanted := collect.Set(collect.Map(s.Node.Child.Nodes, func(n *ir.Node) string { return n.Address.Name() }))
	var kept, renewed []string
	for _, elder := range elders {
		name := elder.Address.Name()
		switch now := p.Have.Current(elder.Parent, name); {
		case !wanted[name] || now == nil:
		case now.Mark != elder.Mark || dropped[name]:
			renewed = append(renewed, name)
		default:
			kept = append(kept, name)
		}
	}
	return append(kept, renewed...)
}

// ByNumber compares the names of two members of a group.
func ByNumber(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// A rollout is a new definition for the members of a scaling group.
type rollout struct {
	order   []string
	policy  ir.Value
	happens ir.Truth
}

// dropped returns the members that give way to those which keep a group of that size in service.
func (r rollout) dropped(size int) []string {
	size = min(len(r.order), size)
	return r.order[len(r.order)-size:][:surplus(r.policy, size)]
}

// surplus returns how many members a rolling update adds to a group of a size, to keep enough in service.
func surplus(policy ir.Value, size int) int {
	batch, inService := int(max(1, policy.Get("max_batch_size").Int())), int(policy.Get("min_in_service").Int())
	return max(0, min(size, batch)+min(size, inService)-size)
}

// Redefines reports whether a group's step changes what its members are made from. As in Heat, an edit of their template does not.
func (s *Step) Redefines() bool {
	if group := types.Of(s.Type).Group; group.Is(trait.Scaled) {
		return slices.Contains(s.Diff.Changed, group.Definition)
	}
	return slices.ContainsFunc(s.Diff.Changed, func(name string) bool {
		return !slices.Contains([]string{"count", "removal_policies", "removal_policies_mode", "servers"}, name)
	})
}

// mostSpares returns how many temporary members a resource group may have at once during its step.
func (p *Planner) mostSpares(s *Step) int {
	if s.Have == nil || s.Node.Child == nil || !s.Have.Life.Made() || !types.Of(s.Type).Group.Is(trait.Numbered) || s.Node.Child.Symbolic {
		return 0
	}
	if !s.Redefines() && s.Have.Life != state.Updating { // to go back from an update that did not finish rolls too
		return 0
	}
	size := len(s.Node.Child.Nodes)
	needed := surplus(s.Node.UpdatePolicy.Get("rolling_update"), size)
	if needed == 0 || slices.Contains(s.Diff.Changed, "removal_policies") {
		return needed
	}
	// Those that a group shrinks by serve in their place.
	inService := collect.Where(p.Have.Children(s.Have.Mark), func(m *state.Record) bool { return m.Life.Made() && !m.Life.Ending() && !m.Superseded() })
	return max(0, needed-max(0, len(inService)-size))
}

// warnOfUnbatched finds the groups that ask for a rolling update and do not get one, since only their members' template changes.
func (f *forecast) warnOfUnbatched() {
	changed := map[ir.Address]bool{} // the stacks with a change in them, and the resources
	for _, s := range f.Steps {
		if (s.Action == runtime.Update || s.Action == runtime.Replace) && !s.Possible {
			for at := s.Address; at != "" && !changed[at]; at = at.Parent() {
				changed[at] = true
			}
		}
	}
	for _, s := range f.All {
		n := s.Node
		if !changed[s.Address] || n.Child == nil || s.Have == nil || s.Have.Life == state.Updating || s.Redefines() {
			continue
		}
		policy := n.UpdatePolicy.Get("rolling_update")
		if types.Of(s.Type).Group.Is(trait.Scaled) {
			policy = n.Given.Get("rolling_updates")
		}
		members := collect.Where(n.Child.Nodes, func(member *ir.Node) bool { return changed[member.Address] })
		if policy.Kind() == ir.MapKind && len(members) > int(max(1, policy.Get("max_batch_size").Int())) {
			d := ir.Warningf("resource-warning", n.Resource.NameSpan, "%d members of %q change at once, in spite of its rolling update", len(members), s.Address)
			d.Effect = "as in Heat, an update goes in batches only if the group's own definition of its members changes"
			f.Add(d.Helpf("change a property in that definition too, such as a version that the members' template takes"))
		}
	}
}

func (p *Planner) noteRollout(s *Step) {
	group := types.Of(s.Type).Group
	if !group.Is(trait.Scaled) || !slices.Contains(s.Diff.Changed, group.Definition) {
		return
	}
	r := rollout{p.order(s.Have), s.Node.Properties.Get("rolling_updates"), ir.Yes}
	if slices.Contains(s.Diff.Doubtful, group.Definition) {
		r.happens = ir.Maybe
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	collect.Put(&p.rollouts, s.Address, r)
}

// rollsOut says whether a node is in a member that a scaling group drops. To keep enough in
// service during a rolling update Heat adds members, and in the end it lets the oldest go.
func (p *Planner) rollsOut(n *ir.Node) (dropped ir.Truth) {
	p.mu.Lock()
	defer p.mu.Unlock()
	dropped = ir.No
	for ; len(p.rollouts) > 0 && n.Stack.Parent != nil; n = n.Stack.Parent {
		r, rolls := p.rollouts[n.Stack.Parent.Address]
		switch {
		case !rolls || r.policy.Get("min_in_service").Int() == 0:
		case n.Stack.Symbolic:
			dropped = max(dropped, ir.Maybe)
		case slices.Contains(r.dropped(len(n.Stack.Nodes)), n.Address.Name()):
			dropped = max(dropped, r.happens)
		}
	}
	return dropped
}
