package eval

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

func (n *node) isGroup() bool { return n.traits().Group != nil }

// isEmptyGroup reports whether the stack is that of a group known to have no members.
func (s *Stack) isEmptyGroup() bool { return s.record.Symbolic && s.order[0].Exists == ir.No }

func (n *node) expandGroup(f frame) {
	if !n.mayNest(f) {
		return
	}
	members := n.stack.run.newStack(n, nil, n.stack.registry.Enter(n.name(), nil, nil))
	given := n.checked()
	switch n.traits().Group.Kind {
	case trait.Numbered:
		members.declareGroup(n, given)
	case trait.Scaled:
		members.declareScalingGroup(f, n)
	case trait.Chained:
		members.declareChain(n)
	default:
		members.declareDeployments(n, given)
	}
}

func (s *Stack) declareGroup(group *node, given ir.Value) {
	def := group.definition()
	if def.properties.Kind() == ir.MapKind {
		set := slices.DeleteFunc(slices.Clone(def.properties.Entries()), func(e ir.Entry) bool { return e.Value.IsNull() })
		def.properties = ir.Map(set...).Like(def.properties)
	}
	count, indexVar := group.Properties.Get("count"), group.Properties.Get("index_var")
	withIndex := func(index ir.Value) definition {
		member := def
		member.properties = replaceIndex(def.properties, indexVar, index)
		return member
	}
	known := s.retire(group)
	if !known && count.Int() > 0 {
		count = ir.Unknown(ir.IntegerType.Plain()).ComputedBy("retire", count, group.Properties.Get("removal_policies"))
	}
	s.declareCounted(group, count, given.Get("count"), withIndex)
}

// declareCounted makes members 0, 1, … or one that stands for any.
func (s *Stack) declareCounted(group *node, count, written ir.Value, member func(index ir.Value) definition) {
	s.member = member
	if count.IsHole() || count.Int() <= 0 || group.Exists == ir.No {
		exists := ir.No
		if count.IsHole() {
			exists = mayBeZero(written).Not()
		}
		s.record.Size = ir.List(count, group.Properties.Get("removal_policies"))
		s.addSymbolic(member(s.run.steady(ir.Unknown(ir.StringType.Plain(), ir.Source{Name: "%index%"}), "index")), exists)
		return
	}
	if !s.run.admit(count.Int(), count.Origin().Or(group.Resource.NameSpan)) {
		group.child, group.Child = nil, nil
		return
	}
	s.reserve(int(count.Int()))
	// A scaling group that shrinks lets its oldest members go, and a new member has the highest number.
	present := s.identity.Order
	for _, name := range present {
		if number, err := strconv.Atoi(name); err == nil {
			s.next = max(s.next, number+1)
		}
	}
	// A member that is replaced keeps its number, and so its place in the group's lists.
	numberOf := func(name string) int { number, _ := strconv.Atoi(name); return number }
	kept := slices.Values(present[max(0, len(present)-int(count.Int())):])
	for _, name := range slices.SortedStableFunc(kept, func(a, b string) int { return numberOf(a) - numberOf(b) }) {
		s.addMember(name, member(ir.String(name)), ir.Yes)
	}
	s.growTo(int(count.Int()))
}

// Member returns a member that a group of unknown size may keep, or nil if the
// group does not count its members. Like a spare, it can be resolved but is not
// among the group's nodes.
func (s *Stack) Member(name string) *ir.Node {
	if s.member == nil {
		return nil
	}
	size := len(s.order)
	n := s.addMember(name, s.member(ir.String(name)), ir.Maybe)
	s.order, s.record.Nodes = s.order[:size], s.record.Nodes[:size]
	return n.Node
}

func (s *Stack) growTo(count int) {
	for ; len(s.order) < count; s.next++ {
		if name := strconv.Itoa(s.next); !s.isRemoved(name) && s.named(name) == nil {
			s.addMember(name, s.member(ir.String(name)), ir.Yes)
		}
	}
}

// Spares returns the members that a group would have next, and at each call the ones after
// those, for an engine to keep it in service during a rolling update. They can be
// resolved, but are not among its nodes, and its attributes leave them out.
func (s *Stack) Spares(count int) (spares []*ir.Node) {
	if s.member == nil || s.record.Symbolic || count <= 0 {
		return nil
	}
	size := len(s.order)
	s.growTo(size + count)
	spares = slices.Clone(s.record.Nodes[size:])
	s.order, s.record.Nodes = s.order[:size], s.record.Nodes[:size]
	return spares
}

// mayBeZero says whether an unknown count is declared to allow an empty group.
// Without such a word, a group is taken to be there for its members.
func mayBeZero(count ir.Value) ir.Truth {
	t := count.Type()
	refuses := func(c ir.Constraint) bool { return conform.Satisfies(c, t, ir.Int(0)) == ir.No }
	if count.IsPoisoned() || len(t.Constraints) == 0 || slices.ContainsFunc(t.Constraints, refuses) {
		return ir.No
	}
	return ir.Maybe
}

func (s *Stack) isRemoved(name string) bool {
	_, found := slices.BinarySearch(s.removed, name)
	return found
}

// retire works out the names that removal policies have taken out of use, and
// reports whether they are all known. A new group retires every name that is
// listed; one that exists, only its members, by name or by reference.
func (s *Stack) retire(group *node) bool {
	policies, before := group.Properties.Get("removal_policies"), s.identity
	if group.Properties.Get("removal_policies_mode").Text() != "update" {
		s.removed = slices.Clone(before.Removed)
	}
	for _, policy := range policies.Items() {
		for _, listed := range policy.Get("resource_list").Items() {
			if name, retired := before.retired(listed); retired {
				s.removed = append(s.removed, name)
			}
		}
	}
	slices.Sort(s.removed)
	s.removed = slices.Compact(s.removed)
	return policies.IsKnown()
}

func (before *Nested) retired(listed ir.Value) (string, bool) {
	name := listed.PythonText()
	if _, present := before.Members[name]; present || before.Members == nil || slices.Contains(before.Removed, name) {
		return name, listed.IsKnown()
	}
	for member, reference := range before.Members {
		if ir.Equal(reference, listed) {
			return member, true
		}
	}
	return "", false
}

func (s *Stack) declareScalingGroup(f frame, group *node) {
	def := group.definition()
	key := group.traits().Group.Definition
	if body := group.Properties.Get(key); body.Kind() == ir.MapKind && def.typeName.IsNull() {
		d := ir.Errorf(ruleDefinition, group.Place(key), "the group's resource has no type")
		f.fail(function.Evaluated, d)
	}
	size := "desired_capacity"
	if desired := group.Properties.Get(size); desired.IsKnown() && desired.Int() == 0 { // Heat takes 0 for none
		size = "min_size"
	}
	count := group.Properties.Get(size)
	if present := int64(len(s.identity.Members)); size == "min_size" && count.IsKnown() && present > count.Int() {
		// A group that exists keeps its size, as far as its bounds allow.
		if count = group.Properties.Get("max_size"); count.IsKnown() {
			count = ir.Int(min(present, count.Int()))
		}
	}
	s.declareCounted(group, count, group.Given.Get(size), func(ir.Value) definition { return def })
}

func (s *Stack) declareChain(group *node) {
	keys := group.traits().Group
	names := group.Properties.Get(keys.Types)
	def := definition{
		typeName: ir.Unknown(ir.StringType.Plain()), properties: group.Properties.Get(keys.Shared),
		written: group.Resource.Properties.Get(keys.Shared), at: group.keyPlace(keys.Shared),
	}
	if names.IsHole() {
		s.record.Size = names
		s.addSymbolic(def, ir.Yes)
		return
	}
	if !s.run.admit(int64(names.Len()), group.Resource.NameSpan) {
		return
	}
	concurrent := group.Properties.Get("concurrent")
	for i, typeName := range names.Items() {
		def.typeName, def.typeAt = typeName, group.Place(keys.Types, strconv.Itoa(i))
		m := s.addMember(strconv.Itoa(i), def, ir.Yes)
		if i > 0 && !concurrent.Bool() {
			m.Edges = []ir.Edge{{To: s.order[i-1].Node, Reason: ir.DependsOn, Span: m.Resource.TypeSpan}}
		}
	}
}

func (s *Stack) declareDeployments(group *node, given ir.Value) {
	on := func(server ir.Value) definition {
		shared := slices.DeleteFunc(slices.Clone(given.Entries()), func(e ir.Entry) bool {
			return e.Key == "servers" || group.Schema.Field(e.Key) == nil
		})
		return definition{
			typeName: ir.String(group.traits().Group.MemberType), typeAt: group.Resource.TypeSpan,
			properties: ir.Map(append(shared, ir.Entry{Key: "server", Value: server})...),
			written:    group.Resource.Properties, at: group.Resource.NameSpan,
		}
	}
	switch servers := group.Properties.Get("servers"); {
	case servers.IsHole():
		s.record.Size = servers
		s.addSymbolic(on(ir.Derived(ir.StringType.Plain(), servers).Like(servers)), ir.Yes)
	case servers.Len() == 0:
		s.addSymbolic(on(ir.Unknown(ir.StringType.Plain())), ir.No)
	case s.run.admit(int64(servers.Len()), group.Resource.NameSpan):
		for _, server := range servers.Entries() {
			s.addMember(server.Key, on(server.Value), ir.Yes)
		}
	}
}
