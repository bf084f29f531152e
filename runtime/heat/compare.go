package heat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// The causes that only Heat has.
const (
	becauseDefinition = "(definition)"
	becauseFiles      = "(files)"
	becausePurged     = "(Heat has purged the record of its properties)"
	becauseAlways     = "(every update replaces it)"
	becauseWiped      = "(Heat deletes it when the rules of its group change)"
)

// A comparison has what Amend needs to know of Differences.
type comparison struct {
	changed   []string // before the planner has looked names up
	respelled []string // written another way, which makes an update that changes nothing
}

// converted returns properties as a type reads them.
func converted(catalog *schemas.Catalog, typeName string, given ir.Value) ir.Value {
	if kind := catalog.Type(typeName); kind != nil && !given.IsNull() {
		converted, _ := conform.Properties(kind.Properties, kind.Translations, given) // a faulty part is poisoned
		return types.WithSecret(typeName, converted)
	}
	return given
}

// Differences compares a node with the properties in its resource's last event.
func (w *world) Differences(n *ir.Node, have *state.Record) planner.Difference {
	r := w.rows[have.Mark]
	if n.Provider != nil || r.given.IsNull() {
		if n.Child != nil && w.edited(part{node: n}) {
			return planner.Difference{Changed: []string{becauseDefinition}}
		}
		return planner.Difference{Before: n.Properties, After: n.Properties}
	}
	was, given := w.reissued(n, r), n.Given
	if key := bind.MemberKey(n.Type); key != "" {
		was, given = was.With(key, w.asWritten(was.Get(key))), given.With(key, w.asWritten(given.Get(key)))
	}
	if group := types.Of(n.Type).Group; group.Is(trait.Chained) {
		was, given = was.With(group.Shared, w.unpinned(was.Get(group.Shared))), given.With(group.Shared, w.unpinned(given.Get(group.Shared)))
	}
	d := planner.Compare(converted(w.catalog, n.Type, was), converted(w.catalog, n.Type, given))
	var c comparison
	d.Changed = slices.DeleteFunc(d.Changed, func(name string) bool { return w.isAsItWas(n, r, name, d) })
	// A string that is partly known may be seen to differ.
	d.Doubtful = slices.DeleteFunc(d.Doubtful, func(name string) bool { return !fits(d.Before.Get(name), d.After.Get(name)) })
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(was.Keys(), given.Keys(), pinnable)))) {
		if len(d.Changed) == 0 && ir.Compare(was.Get(name), w.asSent(n, name, was, given)) == ir.No {
			c.respelled = append(c.respelled, name)
		}
	}
	c.changed = slices.Clone(d.Changed)
	d.Metadata, d.OldMetadata = w.compareMetadata(n, r)
	w.compared[n.Address] = c
	return d
}

// isAsItWas reports whether a property that is not wholly known is sure to turn out the same.
func (w *world) isAsItWas(n *ir.Node, r *row, name string, d planner.Difference) bool {
	before, after := d.Before.Get(name), d.After.Get(name)
	if _, given := n.Given.Lookup(name); !given { // under an old name
		name = ""
	}
	return !after.IsKnown() && w.hasMetItsText(r) && w.isSteady(after) && fits(before, after) && !w.edited(part{node: n, property: name})
}

// asSent returns a property with the default that the bundle writes in.
func (w *world) asSent(n *ir.Node, name string, was, given ir.Value) ir.Value {
	field := n.Schema.Field(name)
	if slices.Contains(pinnable, name) && field != nil && given.Get(name).IsNull() && ir.Equal(field.Default, w.pin(name)) && (!was.Get(name).IsNull() || w.note().IsNull()) {
		return field.Default
	}
	return given.Get(name)
}

// asWritten takes from the definition of a group's members what the bundle adds to it.
func (w *world) asWritten(definition ir.Value) ir.Value {
	kind := definition.Get("type")
	if kind.Kind() != ir.StringKind {
		return definition
	}
	return definition.With("type", ir.String(ir.Address(kind.Text()).Name())).With("properties", w.unpinned(definition.Get("properties")))
}

// unpinned takes from members' properties what the bundle adds to them.
func (w *world) unpinned(properties ir.Value) ir.Value {
	if properties.IsHole() {
		return properties
	}
	return ir.Map(slices.DeleteFunc(slices.Clone(properties.Entries()), func(e ir.Entry) bool {
		return slices.Contains(pinnable, e.Key) && ir.Equal(e.Value, w.pin(e.Key))
	})...).MapChildren(w.asWritten)
}

// compareMetadata looks at the keys of the templates, since Heat adds others.
func (w *world) compareMetadata(n *ir.Node, r *row) (differs ir.Truth, old ir.Value) {
	edited := w.edited(part{node: w.authorOf(n), section: inMetadata})
	definition, d := w.definitionOf(r.resource)
	written := definition.Get(d.metadata)
	if n.Metadata.Len() == 0 || r.unlisted || !types.Of(n.Type).Heat.SetsMetadata {
		return ir.TruthOf(edited && written.Len()+n.Metadata.Len() > 0), w.conceal(r, metadataPart, written, n.Metadata)
	}
	held, err := w.api.Show(w.ctx, r.path()+"/metadata", "metadata")
	w.err = cmp.Or(w.err, err)
	own := slices.DeleteFunc(slices.Clone(held.Entries()), func(e ir.Entry) bool { return written.Get(e.Key).IsNull() && n.Metadata.Get(e.Key).IsNull() })
	if w.authorOf(n) != n { // all is the section's, but what Heat adds
		all := usersKeys(held)
		if slices.ContainsFunc(all.Keys(), func(key string) bool { return !slices.Contains(n.Metadata.Keys(), key) }) {
			return ir.Yes, w.conceal(r, metadataPart, all, n.Metadata)
		}
	}
	return w.metadataDiffers(n, held, edited), w.conceal(r, metadataPart, ir.Map(own...), n.Metadata)
}

func (w *world) metadataDiffers(n *ir.Node, held ir.Value, edited bool) ir.Truth {
	differs, author := ir.No, w.authorOf(n)
	for _, e := range n.Metadata.Entries() {
		switch {
		case !fits(held.Get(e.Key), e.Value) && readsFacade(author) && (!edited || author.Owner() != author):
			outer := author.Stack.Parent
			w.faults = append(w.faults, ir.Warningf(ruleWarning, outer.Resource.NameSpan, "Heat does not pass the new metadata of %q on to %q in an update", outer.Address, author.Address).
				Helpf("give what changes to a deployment, or to a parameter of the nested template"))
			return ir.No
		case !fits(held.Get(e.Key), e.Value):
			return ir.Yes
		case !e.Value.IsKnown() && (edited || !w.isSteady(e.Value)):
			differs = ir.Maybe
		}
	}
	return differs
}

// readsFacade reports whether a node's metadata reads that of its stack, which Heat stored when it made that.
func readsFacade(n *ir.Node) bool {
	return n.Stack.Parent != nil && hot.ReadsFacade(n.Resource.Metadata)
}

// authorOf returns the node in whose section a node's metadata is written, as Heat is sent it.
func (w *world) authorOf(n *ir.Node) *ir.Node {
	if readsFacade(n) && w.bundle.PassesMetadata(n.Owner()) {
		return n.Owner()
	}
	return n
}

// Amend adds what Heat does beyond a type's schema.
func (w *world) Amend(n *ir.Node, have *state.Record, d planner.Difference, _ planner.Decided) planner.Difference {
	r, traits := w.rows[have.Mark], types.Of(n.Type)
	if kind := w.catalog.Type(n.Type); kind != nil && kind.Placeholder {
		return d
	}
	switch wipes := w.wipes(n, have); {
	case traits.Heat.AlwaysReplaces:
		d.Replace = []string{becauseAlways}
	case r.given.IsNull() && !w.isUntouched(n, r):
		d.Replace, d.Doubtful = []string{becausePurged}, []string{becausePurged}
	case len(d.Replace) > 0:
	case software.IsDeployment(n.Type) && w.replacesOnChange(d):
		d.Replace = []string{"input_values"}
	case wipes == ir.Yes, (r.reason == markedForRenewal || w.ownerIsNewer(r)) && w.isWiped(r):
		d.Replace, w.renewed[n.Address] = []string{becauseWiped}, true
	case wipes == ir.Maybe:
		d.Replace, d.Doubtful, w.atRisk[n.Address] = []string{becauseWiped}, append(d.Doubtful, becauseWiped), r
	}
	if len(d.Replace) > 0 {
		return d
	}
	d.Changed = slices.Concat(d.Changed, w.comparedAsText(n, d), w.compared[n.Address].respelled)
	if r.isStack() && !traits.Scales && !w.sameSurroundings() {
		d.Changed, d.Doubtful = append(d.Changed, becauseFiles), append(d.Doubtful, becauseFiles)
	}
	if len(d.Changed) == 0 && w.redefines(n, r) {
		// Any update has a deployment run its UPDATE action.
		if w.quiet[n.Address] = true; software.IsDeployment(n.Type) {
			d.Changed = []string{becauseDefinition}
		}
	}
	return d
}

// replacesOnChange reports whether an input of a deployment asks for a new one.
func (w *world) replacesOnChange(d planner.Difference) bool {
	inputsOf := func(config ir.Value) ir.Value {
		if s := w.decided(config.Referent()); s != nil {
			return s.Node.Properties.Get("inputs")
		}
		return cmp.Or(w.have.Find(config.Text()), &state.Record{}).Properties.Get("inputs")
	}
	after := d.After
	if !slices.Contains(d.Changed, "input_values") { // though it may not be known
		after = after.With("input_values", d.Before.Get("input_values"))
	}
	return len(d.Changed) > 0 && software.AsksForReplacement(inputsOf(d.Before.Get("config")), inputsOf(after.Get("config")), d.Before, after)
}

// isUntouched reports whether nothing that a node is made from can have changed.
func (w *world) isUntouched(n *ir.Node, r *row) bool {
	return w.hasMetItsText(r) && w.isSteady(n.Given) && !w.edited(part{node: n}) && !holdsKnownSecret(n.Given)
}

// holdsKnownSecret reports whether a value has a secret that is given anew, and so may be another.
func holdsKnownSecret(v ir.Value) bool {
	for scalar := range v.Scalars() {
		if slices.ContainsFunc(scalar.Parts(), func(part ir.Value) bool { return part.IsKnown() && part.IsSecret() }) {
			return true
		}
	}
	return false
}

// redefines reports whether Heat updates a resource for something other than its properties.
func (w *world) redefines(n *ir.Node, r *row) bool {
	if !isComplete(r.status) || r.DeletionPolicy != keeping(n.DeletionPolicy) {
		return true
	}
	if n.Stack.Module == nil {
		return false
	}
	t := w.templatesOf(n.Stack.Module)
	return !t.held.IsNull() && slices.ContainsFunc([]string{t.policy, t.dependsOn, t.updatePolicy}, func(key string) bool {
		return t.differs(t.resources, n.Address.Name(), key)
	})
}

// comparedAsText returns the properties that name the same objects in another way,
// and for which Heat sees a change all the same, since it looks up only some names.
func (w *world) comparedAsText(n *ir.Node, d planner.Difference) (changed []string) {
	for _, name := range w.compared[n.Address].changed {
		switch field := n.Schema.Field(name); {
		case slices.Contains(d.Changed, name) || field == nil:
		case slices.Contains(w.catalog.Type(n.Type).Resolved, name):
			w.quiet[n.Address] = true
		case field.UpdateAllowed:
			changed = append(changed, name)
		default:
			fault := ir.Errorf(ruleImpossible, n.Place(name), "%s of %q names the same object in another way, for which Heat would replace it", name, n.Address)
			w.faults = append(w.faults, fault.Helpf("write it as the stack has it: %s", d.Before.Get(name).SecretIf(d.After.Get(name).IsSecret() || w.note().Get(noteSecretInputs).Truthy())))
		}
	}
	return changed
}

// wipes says whether the update of another resource deletes this one from the cloud.
func (w *world) wipes(n *ir.Node, have *state.Record) ir.Truth {
	by := types.Of(n.Type).Heat.WipedBy
	if by == nil {
		return ir.No
	}
	owner := w.have.Find(have.Properties.Get(by.Owner).Text())
	if owner == nil {
		return ir.No
	}
	switch s := w.decided(owner.Address); {
	case s == nil || s.Action != runtime.Update || !slices.Contains(w.compared[s.Address].changed, by.Property):
		return ir.No
	case slices.Contains(s.Diff.Doubtful, by.Property):
		return ir.Maybe
	}
	return ir.Yes
}

// ownerIsNewer reports whether such an update has come since the resource was made.
func (w *world) ownerIsNewer(r *row) bool {
	by := types.Of(r.Type).Heat.WipedBy
	if by == nil || r.unlisted {
		return false
	}
	owner := w.have.Find(r.Properties.Get(by.Owner).Text())
	return owner != nil && strings.HasPrefix(w.rows[owner.Mark].last.status, "UPDATE_") && w.rows[owner.Mark].last.time >= r.last.time
}

// isWiped looks for the resource in the cloud.
func (w *world) isWiped(r *row) bool {
	id, _, err := w.attribute(w.ctx, r.resource, "id")
	w.err = cmp.Or(w.err, err)
	return !id.Truthy()
}
