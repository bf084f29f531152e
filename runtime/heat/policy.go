package heat

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Heat deletes a resource under the policy of the template that last reached it. The
// API shows only a stack's newest template, and that as it was written. So the note has
// the policies that functions give, and those that hold even if an operation fails.

// A dialect has the keys of one of the template formats.
type dialect struct{ parameters, conditions, resources, kind, properties, metadata, policy, updatePolicy, dependsOn, outputs string }

func dialectOf(template ir.Value) dialect {
	if _, isHOT := template.Lookup("heat_template_version"); isHOT {
		return dialect{"parameters", "conditions", "resources", "type", "properties", "metadata", "deletion_policy", "update_policy", "depends_on", "outputs"}
	}
	return dialect{"Parameters", "Conditions", "Resources", "Type", "Properties", "Metadata", "DeletionPolicy", "UpdatePolicy", "DependsOn", "Outputs"}
}

// put returns the maps with a value at the end of a path.
func put(into, v ir.Value, path ...string) ir.Value {
	if len(path) == 0 {
		return v
	}
	return into.With(path[0], put(into.Get(path[0]), v, path[1:]...))
}

var mentionsPolicy = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`deletion_policy|DeletionPolicy|external_id`) })

// readTemplates reads those of the nested stacks. Most stacks have no policy, and are spared the requests.
func (rs *records) readTemplates(ctx context.Context, rows []*row) error {
	rs.held = map[stackID]ir.Value{rs.stackID: rs.template}
	all := len(rs.remotes) > 0 || isDeleting(rs.status()) || mentionsPolicy().MatchString(ir.List(rs.template, rs.files, rs.environment).PythonJSON())
	stacks := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool {
		return !r.isStack() || !all && (isComplete(r.status) || !types.Of(r.typeName).Scales) // see describeGroup
	})
	templates := make([]ir.Value, len(stacks))
	err := parallel.Each(parallelReads, stacks, func(i int, r *row) (err error) {
		templates[i], err = rs.api.Get(ctx, r.nested.path()+"/template")
		return err
	})
	for i, r := range stacks {
		rs.held[r.nested] = templates[i]
	}
	return err
}

// definitionOf returns a resource's part of the template that its stack holds, or null.
func (rs *records) definitionOf(r *resource) (ir.Value, dialect) {
	d := dialectOf(rs.held[r.holder])
	return rs.held[r.holder].Get(d.resources, r.address.Name()), d
}

// isSettled reports whether every resource of a stack has met the template that it holds.
func (rs *records) isSettled(holder stackID) bool {
	status := cmp.Or(rs.statuses[holder.id], rs.status())
	return strings.HasPrefix(status, "CREATE_") || isComplete(status)
}

// policyOf returns the deletion policy that Heat is sure to use, or "" for Delete.
func (rs *records) policyOf(r *resource) string {
	definition, d := rs.definitionOf(r)
	written := definition.Get(d.policy)
	policy := written.Text()
	if !rs.isSettled(r.holder) {
		policy, _ = rs.note().policy(noteSure, r.address)
	} else if computed, noted := rs.note().policy(noteComputed, r.address); written.Kind() == ir.MapKind && noted {
		policy = computed
	} else if name := written.Get("get_param").Text(); name != "" && r.holder == rs.stackID {
		policy = cmp.Or(rs.environment.Get("parameters", name).Text(), rs.environment.Get("parameter_defaults", name).Text(), rs.template.Get("parameters", name, "default").Text())
	}
	return keeping(policy)
}

// keeping returns a policy as a record has it, in which Delete is "".
func keeping(policy string) string {
	for _, known := range []string{state.Retain, state.Snapshot} {
		if strings.EqualFold(policy, known) {
			return known
		}
	}
	return ""
}

// isExternal reports whether Heat only reads a resource. n is the node at its address, or nil.
func (rs *records) isExternal(r *resource, n *ir.Node) bool {
	definition, _ := rs.definitionOf(r)
	if written := definition.Get("external_id"); rs.isSettled(r.holder) && written.Kind() != ir.MapKind {
		return !written.IsNull()
	}
	// Heat adopts and checks such a resource in place of a create, and never updates it.
	return r.status == "CHECK_COMPLETE" && (n == nil || n.Exists == ir.No || !n.ExternalID.IsNull()) && !rs.wasCreated(r)
}

func (rs *records) wasCreated(r *resource) bool {
	if rs.created == nil {
		rs.created = map[string]bool{}
		adopted := map[string]bool{} // a stack that was adopted whole owns what it did not create
		for _, e := range rs.history {
			adopted[e.in.id] = adopted[e.in.id] || e.ofStack() && strings.HasPrefix(e.status, "ADOPT_")
			rs.created[e.physical] = rs.created[e.physical] || !strings.HasPrefix(e.status, "CHECK_") && (!strings.HasPrefix(e.status, "ADOPT_") || adopted[e.in.id])
		}
	}
	created, met := rs.created[r.id]
	return created || !met // with its events purged, it is safer to count on its loss
}

// policies returns the note's two lists for an operation that follows the plan.
func policies(plan *planner.Plan) (computed, sure ir.Value) {
	after, always := fields.Map{}, fields.Map{}
	for _, s := range plan.All {
		policy := keeping(s.Node.DeletionPolicy)
		if s.Node.Resource.DeletionPolicy.IsComputed() {
			after[string(s.Address)] = ir.String(policy)
		}
		differs := func(r *state.Record) bool { return r != nil && r.Life.Made() && r.DeletionPolicy != policy }
		if policy != "" && !differs(s.Have) && !slices.ContainsFunc(s.Others, differs) {
			always[string(s.Address)] = ir.String(policy)
		}
	}
	// What goes has these by the time that the operation starts.
	for _, r := range plan.Removals {
		if policy := policyFor(r); policy != "" && plan.Step(r.Address) == nil {
			always[string(r.Address)] = ir.String(policy)
		}
	}
	return after.Value(), always.Value()
}
