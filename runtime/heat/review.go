package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// review finds where Heat would not do what the plan says. It notes the workaround, or refuses.
func (c *heatPlan) review() {
	for _, s := range c.All {
		if s.Have != nil {
			c.reviewKept(s, c.rows[s.Have.Mark])
		}
		if s.Old != nil && (c.renewed[s.Address] || s.Asked()) && !c.rows[s.Old.Mark].unlisted {
			c.marks = append(c.marks, c.rows[s.Old.Mark])
		}
	}
	for _, s := range c.All { // others may share a definition
		if n := s.Node; c.forced[n.Resource] || n.Stack.Module == nil && c.forced[n.Stack.Parent.Resource] {
			c.quiet[s.Address] = true
		}
	}
	c.keepBootData()
	c.refuseGarbled()
	inRetained := map[string]bool{}
	for _, removal := range c.Removals {
		r := c.rows[removal.Record.Mark]
		if inRetained[r.Mark] = inRetained[r.Parent] || removal.Retained; !inRetained[r.Parent] {
			c.reviewRemoval(removal, r)
		}
	}
}

func (c *heatPlan) refuse(at ir.Address, help, format string, args ...any) {
	c.faults = append(c.faults, ir.Errorf(ruleImpossible, spanOf(c.graph, at), format, args...).Helpf("%s", help))
}

func (c *heatPlan) warn(span ir.Span, help, format string, args ...any) {
	c.faults = append(c.faults, ir.Warningf(ruleWarning, span, format, args...).Helpf("%s", help))
}

func (c *heatPlan) reviewKept(s *planner.Step, r *row) {
	heat := types.Of(r.Type).Heat
	switch {
	case r.onlyFailedUpdate(), r.isMarkedByHotc():
		c.marks = append(c.marks, r)
	case r.Life == state.Yielded:
		c.reviewYielded(r)
	case r.Life == state.Deleting && r.isStack():
		c.refuse(r.address, "apply without it until its delete succeeds, and then put it back; first copy out what it still holds",
			"Heat cannot take %q back, since it has begun to delete that nested stack", r.address)
	case r.Life == state.Deleting && (s.Action == runtime.Keep || s.Possible):
		c.forceUpdate(s.Node)
	}
	if n := s.Node; heat.SetsMetadata && s.Diff.Metadata != ir.No {
		c.revised[r.address] = true
		if !readsFacade(n) && (!c.edited(part{node: n, section: inMetadata}) || !c.isSteady(n.Metadata)) {
			c.forceMetadata(n)
		}
	}
	for _, name := range heat.Detaches {
		which := "Heat"
		if since, changed := heat.StaysAttached[name]; changed {
			if c.options.Target.Since(since) == ir.Yes {
				continue
			}
			which = "a Heat before " + since
		}
		if slices.Contains(s.Diff.Changed, name) && s.Action == runtime.Update && c.isAttached(r) {
			c.warn(s.Node.Place(name), "unmount it first; Nova does not let go of a root volume, and the update then fails",
				"%s detaches %q from its server to change its %s, and attaches it again", which, r.address, name)
		}
	}
	if heat.Template != "" && !r.isStack() && !r.External {
		c.reviewUnseen(s, r)
	}
}

func (c *heatPlan) isAttached(r *row) bool {
	// Without an answer there is nothing to warn of.
	attachments, _, _ := c.attribute(c.ctx, r.resource, "attachments")
	return attachments.Len() > 0
}

// isOnOthersNetwork reports whether a port is on a network that another project shares with this user.
func (c *heatPlan) isOnOthersNetwork(port *row) bool {
	login := c.cloud
	if slices.Contains(login.Roles, "admin") {
		return false
	}
	// Without an answer there is nothing to warn of.
	neutron := login.Service(cloud.Network)
	shown, _ := neutron.Show(c.ctx, cloud.Path("ports", port.ID), "port")
	if shown.IsNull() {
		return false
	}
	network, _ := neutron.Show(c.ctx, cloud.Path("networks", shown.Get("network_id").Text()), "network")
	owner := network.Get("project_id").Text()
	return owner != "" && owner != login.ProjectID
}

func (c *heatPlan) reviewRemoval(removal *planner.Removal, r *row) {
	s := c.Step(r.address)
	if server := c.serverGoneBefore(r.Record); server != nil && hasDeleteAction(r.Record) && !removal.Forgets {
		c.leaveFirst(r, server)
	}
	if r.External || !r.Life.Made() {
		return
	}
	if s != nil && s.Type == r.Type && types.Of(r.Type).Heat.Prepares == trait.Unaddressed && r.Life != state.Yielded && c.isOnOthersNetwork(r) {
		c.warn(s.Node.Resource.NameSpan, "give the resource another name in the template, so that Heat makes a new port and deletes the old one",
			"Heat frees the addresses of %q before it replaces it, which Neutron by default lets only the network's owner do", r.address)
	}
	if s != nil && s.Type == r.Type && types.Of(r.Type).Heat.Prepares == trait.Deleted && r.Life != state.Yielded {
		if removal.Record.DeletionPolicy == state.Retain {
			c.refuse(r.address, "give the resource another name in the template, which lets go of the old one; or apply without deletion_policy: Retain first",
				"Heat would delete the retained %q before it makes the new one, whatever its policy", r.address)
		}
		return
	}
	if keeper := c.Step(removal.KeptBy); removal.KeptBy != "" && c.conflicts(keeper, r) {
		return
	}
	if policy := policyFor(removal); policy != r.DeletionPolicy && policy != "" {
		c.setPolicyFirst(removal, r)
	}
}

// conflicts refuses a new resource for an object that the cloud does not make twice,
// and reports whether the old one is beyond saving.
func (c *heatPlan) conflicts(keeper *planner.Step, r *row) bool {
	traits := types.Of(keeper.Type)
	if !keeper.Makes() || keeper.External || traits.Identity == nil || traits.Heat.Adopts {
		return false
	}
	// One that has failed or was wiped may well be gone.
	if r.Due == "" && !c.renewed[r.address] && c.atRisk[r.address] == nil {
		help := "take it out in one apply, and put it back in the next"
		if keeper.Address != r.address {
			help = "put the old name back; or take it out in one apply, and put it in under the new name in the next"
		}
		c.refuse(keeper.Address, help, "Heat would make %q before it deletes %q, and the cloud refuses the same %s twice", keeper.Address, r.address, traits.Identity.Kind)
	}
	return true
}

// policyFor returns the deletion policy with which Heat does what a removal says.
func policyFor(removal *planner.Removal) string {
	if removal.Retained {
		return state.Retain
	}
	return removal.Record.DeletionPolicy
}
