package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// groupAttribute answers get_attr on a group, a chain or a deployment group.
func (f frame) groupAttribute(n *node, q request) ir.Value {
	if f.mode == noValues || n.child == nil {
		return n.unknown(q.name.Text())
	}
	switch n.traits().Group.Kind {
	case trait.PerServer:
		return f.deploymentGroupAttribute(n, q)
	case trait.Scaled:
		return f.scalingGroupAttribute(n, q)
	default:
		return f.resourceGroupAttribute(n, q)
	}
}

func (f frame) resourceGroupAttribute(n *node, q request) ir.Value {
	members, isChain := n.child, n.traits().Group.Is(trait.Chained)
	switch name := q.name.Text(); {
	case name == "refs":
		return f.pathInMembers(members, ir.ListType, q, frame.reference)
	case name == "refs_map" && !isChain: // Heat ignores a path here
		return f.eachMember(members, ir.MapType, frame.reference)
	case name == "removed_rsrc_list" && !isChain:
		return members.removedList()
	case name == "attributes":
		return f.memberAttributes(members, ir.MapType, q)
	case strings.HasPrefix(name, "resource."):
		return f.oneMember(n, q, members.named)
	}
	return f.eachMember(members, ir.ListType, func(f frame, m *node) ir.Value { return f.ofMember(m, q) })
}

func (f frame) scalingGroupAttribute(n *node, q request) ir.Value {
	members := n.child
	switch name := q.name.Text(); {
	case name == "current_size" && members.record.Symbolic && !members.isEmptyGroup():
		return ir.Unknown(ir.IntegerType.Plain(), ir.Source{Node: n.Address, Name: name}).ComputedBy(name, members.record.Size)
	case name == "current_size":
		return ir.Int(int64(len(members.Nodes())))
	case name == "refs":
		return f.eachMember(members, ir.ListType, frame.reference)
	case name == "refs_map":
		return f.eachMember(members, ir.MapType, frame.reference)
	case name == "outputs":
		return f.memberAttributes(members, ir.MapType, q)
	case name == "outputs_list":
		return f.memberAttributes(members, ir.ListType, q)
	case strings.HasPrefix(name, "resource."):
		return f.oneMember(n, q, func(position string) *node {
			i, err := strconv.Atoi(position)
			if member, _ := python.At(members.order, i); err == nil {
				return member
			}
			return nil
		})
	}
	return f.fail(function.Evaluated, unknownAttribute(n, q, n.kind.Attributes.FieldNames()))
}

func (f frame) deploymentGroupAttribute(n *node, q request) ir.Value {
	name := q.name
	if slices.Contains([]string{"deploy_stdouts", "deploy_stderrs", "deploy_status_codes"}, name.Text()) {
		name = ir.String(strings.TrimSuffix(name.Text(), "s")).Like(name)
	}
	return f.pathInMembers(n.child, ir.MapType, q, func(f frame, m *node) ir.Value { return f.ofMember(m, q.inner(name)) })
}

// pathInMembers follows a path into what eachMember gives. Of many members, it asks only the one that the path leads to.
func (f frame) pathInMembers(members *Stack, shape ir.TypeKind, q request, get func(frame, *node) ir.Value) ir.Value {
	if len(members.order) >= collect.Long && len(q.path) > 0 && !q.path[0].IsSecret() {
		var member *node
		if key := q.path[0]; shape == ir.MapType {
			member = members.named(key.Text())
		} else if key.Kind() == ir.IntKind {
			member, _ = python.At(members.order, int(key.Int()))
		}
		if member != nil {
			return f.attributePath(get(f, member), q.path[1:], q.call)
		}
	}
	return f.attributePath(f.eachMember(members, shape, get), q.path, q.call)
}

// memberAttributes asks each member for the attribute that the path names.
func (f frame) memberAttributes(members *Stack, shape ir.TypeKind, q request) ir.Value {
	if len(q.path) == 0 {
		d := ir.Errorf(rulename.UnknownAttribute, q.at, "%s of a group must be followed by the name of a member's attribute", q.name)
		return f.fail(function.Evaluated, d)
	}
	return f.eachMember(members, shape, func(f frame, m *node) ir.Value { return f.ofMember(m, q.inner(q.path...)) })
}

// oneMember answers resource.N. While the members are not known, any N may be one.
func (f frame) oneMember(n *node, q request, find func(string) *node) ir.Value {
	if !n.child.record.Symbolic {
		return f.reachInside(n, q, find)
	}
	anyMember := func(string) *node { return n.child.order[0] }
	switch wantsAttribute := len(q.path) > 0 || strings.Count(q.name.Text(), ".") > 1; {
	case !n.child.isEmptyGroup():
		return f.reachInside(n, q, anyMember)
	case wantsAttribute && n.traits().Group.Is(trait.Numbered): // Heat gives null while there is no member at all
		f.unused().reachInside(n, q, anyMember)
		return ir.Null()
	}
	return f.reachInside(n, q, func(string) *node { return nil })
}

// eachMember gathers a value from every member, as a list or as a map by name.
func (f frame) eachMember(members *Stack, shape ir.TypeKind, get func(frame, *node) ir.Value) ir.Value {
	nodes := members.order
	switch {
	case members.isEmptyGroup():
		if f.checksUnused() {
			get(f.unused(), nodes[0])
		}
		nodes = nil
	case members.record.Symbolic:
		if nodes[0].Exists != ir.Yes {
			f.reach = function.Ignored
		}
		each, t := get(f, nodes[0]), shape.Plain()
		if inspect.IsDetailed(each.Type()) {
			t = &ir.Type{Kind: shape, Elem: each.Type()}
		}
		return ir.Derived(t, each).ComputedBy("members", ir.Int(int64(shape)), each, members.record.Size)
	}
	items, entries := make([]ir.Value, 0, len(nodes)), []ir.Entry(nil)
	for _, m := range nodes {
		if !f.stack.run.step(m.Resource.NameSpan) {
			return ir.Poison()
		}
		v := get(f, m)
		if shape == ir.MapType {
			entries = append(entries, ir.Entry{Key: m.name(), Value: v})
		} else {
			items = append(items, v)
		}
	}
	if shape == ir.MapType {
		return ir.Map(entries...)
	}
	return ir.List(items...)
}

func (s *Stack) removedList() ir.Value {
	if s.record.Symbolic && !s.isEmptyGroup() {
		return ir.Unknown(ir.ListType.Plain(), ir.Source{Node: s.address(), Name: "removed_rsrc_list"}).ComputedBy("removed", s.record.Size)
	}
	return fields.Strings(s.removed...)
}
