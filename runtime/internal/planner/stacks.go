package planner

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Nest is Decide for a provider template or a group. Its step is not listed: the
// resources in it are. Its action says whether the stack's own properties change.
func (p *Planner) Nest(parent string, n *ir.Node) *Step {
	all, s := p.recordsAt(parent, n.Address), newStep(n, runtime.Create)
	list := all.list()
	if i := slices.IndexFunc(list, func(record *state.Record) bool { return record.Stack != nil && record.Type == n.Type }); i >= 0 {
		s.Have, s.Action = list[i], runtime.Keep
	}
	switch {
	case s.Have == nil:
		s.Gates = []runtime.Hook{{Address: n.Address, Name: HookIn(n.Hooks, PreCreate)}}
		if all.holder != nil && slices.Contains(n.RestrictedActions, string(runtime.Replace)) {
			s.Faults = append(s.Faults, restricted(runtime.Change{Address: n.Address, Action: runtime.Replace, Because: []string{becauseType}}, n.Resource.NameSpan, n.Address))
		}
	case p.built[s.Have.Mark]:
		s.Gates = []runtime.Hook{{Address: n.Address, Name: HookIn(n.Hooks, PreCreate)}}
	case s.Have.Life.Made():
		if s.Diff = new(p.World.Differences(n, s.Have)); len(s.Diff.Changed) > 0 {
			s.Action = runtime.Update
		}
		if s.Action == runtime.Update && s.Have.Life == state.Ready {
			s.Gates = []runtime.Hook{{Address: n.Address, Name: HookIn(n.Hooks, PreUpdate)}}
		}
	}
	p.noteRollout(s)
	p.settle(s, all)
	return s
}

// Nested tells the evaluator of a nested stack that exists.
func (p *Planner) Nested(n *ir.Node, stack *state.Record) eval.Nested {
	nested := eval.Nested{Name: ir.String(stack.Name), ID: ir.String(stack.ID), Removed: stack.Stack.Removed, Order: p.order(stack)}
	if !types.Of(n.Type).Scales || p.Have.Get(stack.Mark) == nil {
		return nested
	}
	nested.Members = map[string]ir.Value{}
	for _, member := range p.Have.Children(stack.Mark) {
		if !member.Superseded() && !member.Spare {
			nested.Members[member.Address.Name()] = p.Reference(member)
		}
	}
	// A removal policy may name a provider template by the id of a resource inside
	// it, which is what its OS::stack_id would give.
	for listed := range n.Properties.Get("removal_policies").Scalars() {
		for record := p.Have.Find(listed.Text()); record != nil; record = p.Have.Get(record.Parent) {
			if record.Parent == stack.Mark {
				nested.Members[record.Address.Name()] = listed
			}
		}
	}
	return nested
}

// Reference returns what get_resource gives for a record.
func (p *Planner) Reference(record *state.Record) ir.Value {
	return Reference(record, p.Options.ProjectID)
}

// Reference is [Planner.Reference] in the project that has this id.
func Reference(record *state.Record, project string) ir.Value {
	switch {
	case !record.Reference.IsNull():
		return record.Reference.Value
	case record.Stack != nil:
		return ir.String(fmt.Sprintf("arn:openstack:heat::%s:stacks/%s/%s", project, record.Name, record.ID))
	case record.ID != "":
		return ir.String(record.ID)
	}
	return ir.String(record.FirstAddress().Name())
}

// referenceAfter returns what get_resource will give once a step is taken, as far as that is known.
func (p *Planner) referenceAfter(s *Step) ir.Value {
	n := s.Node
	if !s.Makes() && p.Delegate != nil {
		if v, own := p.Delegate.Reference(n, s.Have); own {
			return v
		}
	}
	if !s.Makes() {
		return p.Reference(s.Have)
	}
	if n.ExternalID.Kind() == ir.StringKind {
		return n.ExternalID
	}
	if identity := types.Of(n.Type).Identity; identity != nil && identity.Named {
		if name := n.Properties.Get(identity.Properties[0]); name.IsKnown() && name.Text() != "" {
			return name
		}
	}
	return ir.Reference(n.Address)
}
