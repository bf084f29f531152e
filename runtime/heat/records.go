package heat

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Why Heat makes a resource again, whatever its template says.
const (
	becauseFailed    = "(it has failed)"
	becauseUnhealthy = "(it is marked unhealthy)"
	becauseOuter     = "(its stack is marked unhealthy)"
	becauseUndeleted = "(Heat does not take it back after a failed delete)"
	becauseReplacing = "(an earlier run began to replace it)"
)

// A row is one physical resource that Heat has. Heat lists only the newest at each
// address. One that it has replaced and not yet deleted shows in the events alone.
type row struct {
	*resource
	*state.Record

	unlisted bool
	inFormer bool     // it is inside a nested stack that is unlisted
	last     event    // the last that has its properties
	given    ir.Value // those as the template computed them; null if Heat has purged the event
	finished string   // when the create of an unlisted one ended
	sound    bool     // it has failed, and the cloud has it whole
	yielded  bool     // Heat has prepared it for a replacement
}

// records holds what exists, as the planner wants it.
type records struct {
	*stack

	have     *state.State
	rows     map[string]*row      // by mark
	inUse    map[ir.Address]*row  // the one that an update goes on with
	statuses map[string]string    // of each stack, by id
	held     map[stackID]ir.Value // the templates that have been read
	created  map[string]bool      // by id, whether an event shows more than a check
}

// readRecords reads what the lists lack. graph is empty for a destroy, which needs few properties.
func (s *stack) readRecords(ctx context.Context, graph *ir.Graph) (*records, error) {
	rs := &records{stack: s, have: state.New(len(s.resources) + 1), rows: map[string]*row{}, inUse: map[ir.Address]*row{}}
	if s.id == "" {
		return rs, nil
	}
	rows := rs.findRows()
	err := parallel.Each(parallelReads, rows, func(_ int, r *row) error { return rs.readRow(ctx, r, graph) })
	for _, r := range rows {
		if r.isFormerStack() && err == nil {
			var inside []*row
			inside, err = rs.readFormer(ctx, r, graph)
			rows = append(rows, inside...)
		}
	}
	rows = slices.DeleteFunc(rows, func(r *row) bool { return r.isFormerStack() && !r.isStack() })
	if err = cmp.Or(err, rs.readTemplates(ctx, rows)); err != nil {
		return nil, err
	}
	members := map[string][]*row{} // by the id of their stack
	for i, r := range rows {
		rs.describe(r, strconv.Itoa(i), graph.Node(r.address))
		members[r.holder.id] = append(members[r.holder.id], r)
	}
	root := &state.Record{Mark: state.Root, Name: s.name, ID: s.id, Life: state.Ready, Stack: &state.Stack{}}
	root.Stack.Done = s.note().done(rows)
	rs.have.Put(root)
	rs.arrange(root, members[s.id], members, graph, true)
	for _, r := range rs.rows {
		rs.have.Put(r.Record)
	}
	return rs, nil
}

// arrange puts the records of one stack's rows under its own, and so on for those that are stacks.
func (rs *records) arrange(stack *state.Record, rows []*row, members map[string][]*row, graph *ir.Graph, inUse bool) {
	byAddress := map[ir.Address][]*row{}
	for _, r := range rows {
		r.Parent, rs.rows[r.Mark], byAddress[r.address] = stack.Mark, r, append(byAddress[r.address], r)
	}
	for address, all := range byAddress {
		best := choose(all)
		if inUse {
			rs.inUse[address] = best
		}
		if stack.Due == becauseReplacing {
			best.Due = becauseReplacing
		}
		for _, r := range all {
			if r.isStack() {
				rs.arrange(r.Record, members[r.nested.id], members, graph, inUse && r == best)
				rs.describeGroup(r, slices.Clone(members[r.nested.id]), graph.Node(address))
			}
		}
	}
}

func (r *resource) mark() string { return "/" + string(r.address) }

// findRows returns the listed resources, and after them the unlisted ones, oldest first.
func (rs *records) findRows() (rows []*row) {
	type key struct {
		address ir.Address
		id      string
	}
	var made []*row
	alive, latest, begun := map[key]*row{}, map[key]event{}, map[ir.Address]string{}
	newest := map[ir.Address]event{}
	rs.statuses = map[string]string{}
	for _, e := range rs.history {
		at, known := rs.addresses[e.in.id]
		k := key{at.Child(e.name), e.physical}
		switch {
		case e.ofStack():
			rs.statuses[e.in.id] = e.status
			continue
		case !known:
			continue
		case e.status == "DELETE_COMPLETE":
			delete(alive, k)
		case e.status == "CREATE_IN_PROGRESS":
			begun[k.address] = e.time
		case e.status == "CREATE_COMPLETE":
			alive[k] = &row{resource: &resource{address: k.address, id: k.id, holder: e.in, created: begun[k.address]}, unlisted: true, finished: e.time}
			made = append(made, alive[k])
		}
		// A create that has not made anything has the name in place of an id, which a named container has too.
		if r := alive[k]; r != nil && !isUnmade(e.status) {
			r.status, r.yielded = e.status, r.yielded || strings.HasSuffix(e.text, " requires replacement.")
			if !isDeleting(e.status) {
				r.last = e
			}
		}
		// A container and its replacement have the same id, and the delete of the first comes last.
		if !isDeleting(e.status) {
			latest[k], newest[k.address] = e, e
		} else if latest[k].id == "" {
			latest[k] = e
		}
	}
	rs.statuses[rs.id] = rs.status()
	for _, listed := range rs.sorted() {
		k := key{listed.address, listed.id}
		// The events of a deployment that has not run have its name, also once its DELETE action has given it an id.
		if listed.id == "" || alive[k] == nil && isDeleting(listed.status) && software.IsDeployment(listed.typeName) {
			k.id = newest[k.address].physical
		}
		if listed.id != "" || !isUnmade(listed.status) {
			delete(alive, k)
		}
		rows = append(rows, &row{resource: listed, last: latest[k]})
	}
	for _, r := range made {
		k := key{r.address, r.id}
		if alive[k] == r && !isComplete(rs.statuses[r.holder.id]) && rs.lists(r.holder, r.address.Parent()) {
			rows = append(rows, r)
		}
	}
	return rows
}

func isUnmade(status string) bool { return strings.HasPrefix(status, "CREATE_") && !isComplete(status) }

// lists reports whether a stack is the one that Heat lists at an address.
func (rs *records) lists(stack stackID, at ir.Address) bool {
	return at == "" || rs.resources[at] != nil && rs.resources[at].nested.id == stack.id
}

func (rs *records) readRow(ctx context.Context, r *row, graph *ir.Graph) (err error) {
	traits := types.Of(r.typeName)
	matters := graph.Program != nil && r.typeName != "" || r.unlisted || software.IsDeployment(r.typeName) || traits.TakesAlong != nil
	if kind := ""; r.last.id != "" && matters {
		if kind, r.given, err = rs.details(ctx, r.last); r.unlisted && kind != "" {
			r.kind = kind
			r.typeName, _ = rs.resolve(r.address, kind)
		}
	}
	if r.isStack() {
		r.given = hot.WithoutMetadata(r.given)
	}
	if err != nil || !isFailed(r.status) || r.id == "" || r.isStack() || !types.HeatSpares(r.typeName) && traits.Holds != trait.Data {
		return err
	}
	if r.sound = r.unlisted; r.unlisted { // the API cannot be asked, and a guard must take it for whole
		return nil
	}
	// The attributes are the object as its service shows it, if that can be read.
	body, err := rs.api.Show(ctx, r.path(), "resource")
	status := strings.ToLower(body.Get("attributes", "status").Text())
	r.sound = body.Get("attributes", "id").Truthy() && !slices.Contains([]string{"error", "deleting", "deleted", "soft_deleted"}, status)
	return err
}

// describe gives a row its record. n is the node at its address, or nil.
func (rs *records) describe(r *row, number string, n *ir.Node) {
	r.Record = &state.Record{Mark: r.mark(), Address: r.address, Type: r.typeName, ID: r.id, Life: state.Ready}
	if r.unlisted || r.inFormer {
		r.Mark = number
	}
	kind := rs.catalog.Type(r.typeName)
	switch {
	case r.isStack():
		r.Stack, r.Name = &state.Stack{}, r.nested.name
		if r.typeName != "" { // only a template's stack is known by its ARN
			r.Reference = state.Of(ir.String(r.id))
		}
	case r.typeName == "":
		r.Type = r.kind
	}
	// Heat takes a retired type's successor for the same type.
	if n != nil && n.Type != "" && kind != nil && kind.Support.Substitute == n.Type {
		r.Type = n.Type
	}
	r.Properties = state.Of(converted(rs.catalog, r.Type, r.given))
	r.DeletionPolicy, r.External = rs.policyOf(r.resource), rs.isExternal(r.resource, n)
	r.setLife()
	for outer := r.resource; outer != nil && r.Life.Made(); outer = rs.resources[outer.address.Parent()] {
		// Heat replaces a nested stack that is marked, but not one in which a check has failed.
		if outer.isStack() && outer.status == "CHECK_FAILED" && (rs.statuses[outer.nested.id] != outer.status || slices.Contains(rs.remotes, outer.nested)) {
			r.Due = becauseOuter
		}
	}
}

// setLife follows Heat's _needs_update: a resource that has failed is replaced,
// unless its type asks the cloud and finds it sound.
func (r *row) setLife() {
	action, _, _ := strings.Cut(r.status, "_")
	spared := r.sound && types.HeatSpares(r.typeName) || r.isStack()
	switch {
	case isComplete(r.status), r.External, r.onlyFailedUpdate():
	case action == "CHECK":
		if isFailed(r.status) && !r.isStack() && !r.isMarkedByHotc() {
			r.Due = becauseUnhealthy
		}
	case spared && action == "DELETE":
		r.Life = state.Deleting
	case spared && action == "CREATE":
	case action == "CREATE":
		r.Life = state.CreateFailed
	case spared || isRunning(r.status):
		r.Life, r.Unfinished = state.Updating, r.Properties
	case action == "DELETE" && r.last.status == "CREATE_FAILED", r.id == "":
		r.Life = state.Discarding
	case action == "DELETE":
		r.Due = becauseUndeleted
	default:
		r.Due = becauseFailed
	}
}

// onlyFailedUpdate reports whether Heat would replace a sound store only since an update of it failed.
func (r *row) onlyFailedUpdate() bool {
	return r.sound && !r.unlisted && (r.status == "UPDATE_FAILED" && !types.HeatSpares(r.typeName) || r.status == "CHECK_FAILED" && r.reason == markedForKeeping)
}

// choose returns the row that Heat's _get_best_existing_rsrc_db does, of those at one
// address, and supersedes the others. It goes back to an older one only from one that has failed.
func choose(all []*row) *row {
	best := all[len(all)-1]
	if listed := all[0]; !listed.unlisted {
		best = listed
		for _, r := range all[1:] {
			if (isFailed(listed.status) || isDeleting(listed.status)) && isComplete(r.status) {
				best = r
			}
		}
	} else { // its replacement is listed, and not begun
		best.Due = becauseReplacing
	}
	for _, r := range all {
		if r != best {
			r.ReplacedBy, r.Due = best.Mark, becauseReplacing
		}
	}
	if handover := types.Of(best.Type).Handover; best.yielded && handover != nil && types.Of(best.Type).Heat.Prepares != trait.Untouched {
		best.Life = state.Yielded
		best.Touch(handover.Property)
	}
	return best
}

// describeGroup says which members a group has, and which names it has retired.
func (rs *records) describeGroup(group *row, members []*row, n *ir.Node) {
	traits := types.Of(group.Type)
	members = slices.DeleteFunc(members, func(r *row) bool { return r.Superseded() })
	if traits.Heat.NamesMembers {
		orderMembers(group, members, n)
		return
	}
	for _, policy := range group.given.Get("removal_policies").Items() {
		for _, name := range policy.Get("resource_list").Items() {
			group.Stack.Removed = append(group.Stack.Removed, name.PythonText())
		}
	}
	if !traits.Scales {
		return
	}
	// Heat does not show the names that earlier policies retired, but they are the gaps among the members.
	// An operation that has failed may not have made them all, but has left their names in the group's template.
	names := rs.held[group.nested].Get("resources").Keys()
	if isComplete(group.status) {
		names = collect.Map(members, func(r *row) string { return r.address.Name() })
	}
	present, highest := map[int]bool{}, 0
	for _, name := range names {
		number, _ := strconv.Atoi(name)
		present[number], highest = true, max(highest, number)
	}
	for i := range highest {
		if !present[i] {
			group.Stack.Removed = append(group.Stack.Removed, strconv.Itoa(i))
		}
	}
}

// orderMembers lists a scaling group's members as Heat lets them go: the failed first, and
// then the oldest. It supersedes those that Heat does not count. n is the group's node, or nil.
func orderMembers(group *row, members []*row, n *ir.Node) {
	slices.SortFunc(members, func(a, b *row) int {
		return cmp.Or(cmp.Compare(ir.TruthOf(isFailed(b.status)), ir.TruthOf(isFailed(a.status))), cmp.Compare(a.created, b.created), cmp.Compare(a.address, b.address))
	})
	size := len(members)
	if n != nil && n.Properties.Get("desired_capacity").IsNull() { // it keeps its size, to which the failed do not add
		sound := slices.DeleteFunc(slices.Clone(members), func(r *row) bool { return isFailed(r.status) })
		size = max(len(sound), int(n.Properties.Get("min_size").Int()))
	}
	for _, r := range slices.Backward(members) {
		if isDeleting(r.status) || len(group.Stack.Order) == size {
			r.ReplacedBy = group.Mark
		} else {
			group.Stack.Order = append(group.Stack.Order, r.address.Name())
		}
	}
	slices.Reverse(group.Stack.Order)
}

// inService returns the resources that were made, one for each address.
func (rs *records) inService() map[ir.Address]*resource {
	found := make(map[ir.Address]*resource, len(rs.inUse))
	for address, r := range rs.inUse {
		if r.Life.Made() {
			found[address] = r.resource
		}
	}
	return found
}

// readGiven reads the rows' properties from their last events, where Heat still has those.
func (s *stack) readGiven(ctx context.Context, rows []*row) error {
	return parallel.Each(parallelReads, rows, func(_ int, r *row) (err error) {
		if r.last.id != "" {
			_, r.given, err = s.details(ctx, r.last)
		}
		return err
	})
}
