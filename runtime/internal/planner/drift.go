package planner

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Drift is kept apart from a step's Diff, which alone decides what is replaced or erased, and
// which attributes change. So nothing that was done outside hotc reaches beyond its resource.

const (
	ruleDrift    = "drift"
	ruleInError  = "in-error"
	becauseDrift = "(it was changed outside hotc)"
)

// A Finding is what is amiss with a resource that the cloud has.
type Finding struct {
	Properties ir.Value // as the cloud has them, or null if they are as they were applied
	Fault      string   // why it is not sound
}

// or returns the properties as the cloud has them.
func (f Finding) or(applied ir.Value) ir.Value {
	if f.Properties.IsNull() {
		return applied
	}
	return f.Properties
}

// drifted names the properties in which the cloud differs from those that were applied.
func (f Finding) drifted(applied ir.Value) []string {
	if f.Properties.IsNull() {
		return nil
	}
	return Compare(f.Properties, applied).Changed
}

// Drift is what a step does about a [Finding].
type Drift struct {
	Finding

	Undo []string // the properties that it sets again
	// Only is set if the step would otherwise do nothing.
	Only bool

	shown []string // those of Undo and of the step's Diff that the cloud has otherwise
	stuck []string // those that no update in place can set again
}

// addDrift has a step undo what can be undone in place.
func (p *Planner) addDrift(s *Step) {
	have := s.Have
	if s.Action == runtime.Replace && s.Possible {
		have = s.Old
	}
	if have == nil || have.External || !have.Life.Made() || s.Action == runtime.Create {
		return
	}
	d := Drift{Finding: p.Found[have.Mark]}
	if !s.observed.IsNull() {
		d.Properties = s.observed
	}
	drifted := d.drifted(have.Properties.Value)
	for _, name := range collect.Union(drifted, have.Undoing) {
		edited, differs := slices.Contains(s.Diff.Changed, name), slices.Contains(drifted, name)
		switch {
		case edited && !slices.Contains(s.Diff.Doubtful, name):
		case s.Node.Given.Get(name).IsNull() || p.KeepDrift || p.IgnoreDrift.Covers(s.Address, name) || slices.Contains(p.splitOff[have.Mark], name):
			differs = differs && edited
		case d.Fault == "" && p.restores(s.Node, have, name):
			d.Undo = append(d.Undo, name)
		case differs:
			d.stuck, differs = append(d.stuck, name), edited
		}
		if differs {
			d.shown = append(d.shown, name)
		}
	}
	if s.Drift = new(d); s.Action == runtime.Replace || len(d.Undo)+len(have.Undoing) == 0 {
		return
	}
	s.Drift.Only, s.Action, s.Possible = s.Action == runtime.Keep, runtime.Update, false
	if slices.ContainsFunc(d.Undo, func(name string) bool { return slices.Contains(drifted, name) }) {
		s.Because = append(slices.Clip(s.Because), becauseDrift)
	} else if len(s.Because) == 0 {
		s.Because = []string{becauseUpdating}
	}
}

// restores reports whether an update sets a property again in place, with nothing erased.
func (p *Planner) restores(n *ir.Node, have *state.Record, name string) bool {
	traits, field := types.Of(have.Type), n.Schema.Field(name)
	if inPlace, says := traits.Restores[name]; says {
		return inPlace
	}
	d := Difference{Before: p.Found[have.Mark].Properties, After: n.Properties, Changed: []string{name}}
	effect := effectOf(traits, trait.Change{Before: d.Before, After: d.After, Changed: d.Changed})
	return field != nil && field.UpdateAllowed && !field.Immutable && !effect.Ignored && !slices.Contains(effect.Replaces, name) &&
		len(effect.Erases)+len(effect.Refusals) == 0 && !slices.Contains(p.World.Amend(n, have, d, p.Step).Replace, name)
}

// acceptsDrift reports whether the template now has the value that the cloud has drifted to, where
// a change would cost more than an update. That is how such drift is accepted.
func (p *Planner) acceptsDrift(n *ir.Node, have *state.Record, name string) bool {
	found, wanted := p.Found[have.Mark].Properties, n.Properties.Get(name)
	if found.IsNull() || !ir.Equal(found.Get(name), wanted) && !p.namesTheSame(n, name, found.Get(name), wanted) {
		return false
	}
	_, special := types.Of(have.Type).Restores[name]
	return special || !p.restores(n, have, name)
}

// withDrift returns the deltas of one property, from the cloud's value if that has drifted.
func (s *Step) withDrift(name string, edits []delta) []delta {
	if !slices.Contains(s.Drift.shown, name) {
		return edits
	}
	// Edits are to be found among these, so with any the items must be paired as theirs are.
	c := comparison{ofDrift: len(edits) == 0}
	found := c.deltas([]ir.Value{ir.String(name)}, fieldType(s.Node, name), s.Drift.Properties.Get(name), s.Node.Properties.Get(name))
	if len(found) == 0 {
		return edits
	}
	sides := func(d delta) string {
		var sides []ir.Value
		for _, side := range []*ir.Value{d.before, d.after} {
			if sides = append(sides, ir.Bool(side == nil)); side != nil {
				sides = append(sides, side.Sorted())
			}
		}
		return ir.List(sides...).PythonJSON()
	}
	edited := map[string]bool{}
	for _, d := range edits {
		edited[sides(d)] = true
	}
	for i, d := range found {
		found[i].drift = !edited[sides(d)]
	}
	return found
}

// warnings tells of what is amiss with a resource, and stays so.
func (t *describer) warnings(s *Step) (found []ir.Diagnostic) {
	n, d, orReplace := s.Node, *s.Drift, ""
	if d.Fault == "" && len(d.stuck) == 0 {
		return nil
	}
	if types.Of(n.Type).Holds != trait.Data {
		orReplace = "; or have it made again with --replace " + string(n.Address)
	}
	if d.Fault != "" {
		found = append(found, ir.Warningf(ruleInError, n.Resource.NameSpan, "%q is in error: %s", n.Address, t.secrets.Mask(d.Fault)).
			Helpf("mend it in the cloud%s", orReplace))
	}
	for _, name := range d.stuck {
		var values []string
		for _, e := range t.show(driftDeltas(name, fieldType(n, name), d.Properties, n.Properties)) {
			values = append(values, e.AsDrift())
		}
		w := ir.Warningf(ruleDrift, n.Place(name), "%q was changed outside hotc: %s", n.Address, strings.Join(values, "; "))
		if w.Effect = "it stays so, since no update in place can undo that"; d.Fault != "" {
			w.Effect = "it stays so while it is in error"
		}
		found = append(found, w.Helpf("give the template the cloud's value, or list %s under ignore_drift%s", name, orReplace))
	}
	return found
}

// checkIgnored warns of entries of ignore_drift that must be mistakes, since the drift that they were to spare is undone.
func (f *forecast) checkIgnored() {
	if f.Program == nil || len(f.IgnoreDrift) == 0 {
		return
	}
	within := map[ir.Address][]*Step{}
	for _, s := range f.Steps {
		for address := s.Address; address != ""; address = address.Parent() {
			within[address] = append(within[address], s)
		}
	}
	for _, ignored := range f.IgnoreDrift {
		first, _, _ := strings.Cut(string(ignored.Address), "/")
		isNamed := func(r *ir.Resource) bool { return ir.Address(first).Covers(ir.Address(r.Name)) }
		if root := f.Program.Root; root.Resource(first) == nil && !slices.ContainsFunc(root.Resources, isNamed) {
			f.Add(ir.Warningf(ruleDrift, ignored.Span, "ignore_drift names %q, and the template has no such resource", first))
		}
		covered := within[ignored.Address]
		if bind.IsPattern(string(ignored.Address)) {
			covered = collect.Where(f.Steps, func(s *Step) bool { return ignored.Address.Covers(s.Address) })
		}
		for _, name := range ignored.Properties {
			if len(covered) > 0 && !slices.ContainsFunc(covered, func(s *Step) bool { return s.Node.Schema.Field(name) != nil }) {
				f.Add(ir.Warningf(ruleDrift, ignored.Span, "ignore_drift names the property %q, which nothing at %q has", name, ignored.Address))
			}
		}
	}
}

// Report puts a finding in the status of a resource. applied are its properties, and schema is their type, or nil.
func (f Finding) Report(shown *runtime.Resource, applied ir.Value, schema *ir.Type, ignored runtime.IgnoreDrift, secrets *secret.Index) {
	t := describer{secrets: secrets, masked: map[string]string{}}
	if f.Fault != "" {
		shown.Faulty, shown.Condition, shown.Reason = true, runtime.Broken, t.secrets.Mask(f.Fault)
	}
	for _, name := range f.drifted(applied) {
		if ignored.Covers(shown.Address, name) {
			continue
		}
		var field *ir.Type
		if known := schema.Field(name); known != nil {
			field = known.Type
		}
		shown.Drift = append(shown.Drift, name)
		for _, d := range t.show(driftDeltas(name, field, f.Properties, applied)) {
			d.Drift = true
			shown.Diff = append(shown.Diff, d)
		}
	}
}
