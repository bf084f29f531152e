package planner

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/secret"
)

// The parts of a resource that a difference can be in, beside its type and its metadata.
const (
	partPolicy   = "(deletion_policy)"
	partExternal = "(external_id)"
	partSpares   = "(temporary_members)"
)

// A describer puts a plan's values in the form in which they may be shown.
type describer struct {
	*forecast

	secrets *secret.Index
	masked  map[string]string // the members of a group have the same texts
	causes  map[ir.Address][]runtime.Cause
	calls   map[*ir.Module]map[ir.Span]*ir.Expr

	outputTexts map[string]string // see isRewritten
}

// newDescriber learns the secrets, old and new, which a value that is not marked may repeat.
func (f *forecast) newDescriber() *describer {
	t := &describer{forecast: f, secrets: &secret.Index{}, masked: map[string]string{}, causes: map[ir.Address][]runtime.Cause{}, calls: map[*ir.Module]map[ir.Span]*ir.Expr{}}
	seen := map[*ir.Stack]bool{}
	for _, s := range f.All {
		if stack := s.Node.Stack; !seen[stack] && stack.Module != nil {
			seen[stack] = true
			for _, p := range stack.Module.Parameters {
				if p.Hidden || stack.Parent == nil {
					t.secrets.Add(secret.In(stack.Parameters.Get(p.Name)))
				}
			}
		}
		if name := types.Of(s.Type).SecretProperty; name != "" {
			t.secrets.Add(secret.In(s.Node.Properties.Get(name)).OneLiners())
		}
		if old := cmp.Or(s.Have, s.Old); old != nil && (s.Action != runtime.Keep || !s.Drift.Properties.IsNull()) {
			// An earlier release, like Heat, has left a password that was written out unmarked.
			t.secrets.Add(secret.In(types.WithSecret(old.Type, old.Properties.Value)).OneLiners())
		}
	}
	return t
}

// step returns what a step changes, and why it replaces. Steps must come after those that they wait for.
func (t *describer) step(s *Step) ([]runtime.Difference, []runtime.Cause) {
	found := t.deltasOf(s)
	causes := t.trace(s, found)
	if len(causes) > 0 {
		t.causes[s.Address] = causes
	}
	if s.Action != runtime.Replace {
		causes = nil
	}
	return t.show(found), causes
}

// nested returns what changes in a nested stack itself, which is never a property.
func (t *describer) nested(s *Step) []runtime.Difference {
	if s.Node.Child == nil || s.Have == nil {
		return nil
	}
	found := append(policyDeltas(s.Have.DeletionPolicy, s.Node), t.arrangementDeltas(s)...)
	if most := t.mostSpares(s); most > 0 {
		found = append(found, delta{path: []ir.Value{ir.String(partSpares)}, after: new(ir.Int(int64(most)))})
	}
	return t.show(found)
}

func policyDeltas(old string, n *ir.Node) []delta {
	if policyName(old) == policyName(n.DeletionPolicy) {
		return nil
	}
	return deltas([]ir.Value{ir.String(partPolicy)}, nil, ir.String(policyName(old)), ir.String(policyName(n.DeletionPolicy)))
}

func (t *describer) deltasOf(s *Step) (found []delta) {
	n, d, old := s.Node, *s.Diff, cmp.Or(s.Old, s.Have)
	part := func(name string, before, after ir.Value) {
		if differs(before, after) != ir.No {
			found = append(found, deltas([]ir.Value{ir.String(name)}, nil, before, after)...)
		}
	}
	if old == nil || s.Action == runtime.Create {
		found = given(n)
		part(becauseMetadata, emptyMap, orEmpty(n.Metadata))
		part(partExternal, ir.Null(), n.ExternalID)
		if policy := policyName(n.DeletionPolicy); policy != policyName("") {
			part(partPolicy, ir.Null(), ir.String(policy))
		}
		return found
	}
	if s.Old != nil && d.After.IsNull() { // it is replaced with no look at its values
		d = Differences(n, old)
	}
	if old.Type != s.Type {
		part(becauseType, ir.String(old.Type), ir.String(s.Type))
	}
	if s.Old != nil && (old.Type != s.Type || old.Properties.IsNull()) {
		found, d.Changed = append(found, given(n)...), nil
	}
	for _, name := range collect.Union(d.Changed, s.Drift.shown) {
		found = append(found, s.withDrift(name, deltas([]ir.Value{ir.String(name)}, fieldType(n, name), d.Before.Get(name), d.After.Get(name)))...)
	}
	if d.Metadata != ir.No {
		part(becauseMetadata, orEmpty(d.OldMetadata), orEmpty(n.Metadata))
	}
	if !s.External {
		found = slices.Concat(found, policyDeltas(old.DeletionPolicy, n), t.arrangementDeltas(s))
	}
	return found
}

// given returns the properties of a new resource, but for the defaults that its template does not name.
func given(n *ir.Node) (found []delta) {
	if n.Properties.IsHole() {
		return []delta{{path: []ir.Value{}, after: &n.Properties}}
	}
	for _, name := range collect.Union(n.Properties.Keys(), nil) {
		v, field := n.Properties.Get(name), n.Schema.Field(name)
		isDefault := field != nil && n.Given.Get(name).IsNull() && ir.Equal(v, field.Default)
		if !v.IsNull() && !isDefault {
			found = append(found, delta{path: []ir.Value{ir.String(name)}, after: side(fieldType(n, name), v)})
		}
	}
	return found
}

func fieldType(n *ir.Node, property string) *ir.Type {
	return cmp.Or(n.Schema.Field(property), &ir.Field{}).Type
}

var emptyMap = ir.Map()

func orEmpty(v ir.Value) ir.Value {
	if v.IsNull() {
		return emptyMap
	}
	return v
}

func policyName(policy string) string { return cmp.Or(saferPolicy(policy, ""), "Delete") }

// show masks the secrets, and names what is not known.
func (t *describer) show(found []delta) (shown []runtime.Difference) {
	for _, d := range found {
		entry := runtime.Difference{Path: slices.Clone(d.path), OldIndex: d.oldIndex, Drift: d.drift}
		for i := 1; i < len(d.path); i++ { // a key may be computed, but not a property's name
			entry.Path[i] = t.printable(d.path[i])
		}
		if d.before != nil {
			entry.Before = new(t.printable(*d.before))
		}
		if d.after != nil && d.after.IsKnown() {
			entry.After = new(t.printable(*d.after))
		} else if d.after != nil {
			entry.Unknown, entry.Sketch = true, new(t.printable(*d.after))
		}
		shown = append(shown, entry)
	}
	return shown
}

// printable returns a value that is known and holds no secret.
func (t *describer) printable(v ir.Value) ir.Value {
	switch {
	case v.IsWhollySecret():
		return ir.String(ir.Mask)
	case v.IsHole():
		var text strings.Builder
		for _, part := range v.Parts() {
			if text.WriteString(part.Text()); part.IsHole() {
				text.WriteString(ir.Gap(part.Sources()...))
			}
		}
		return t.printable(ir.String(text.String()))
	case v.Kind() == ir.StringKind:
		return ir.String(t.mask(v.Text()))
	case v.Kind() == ir.MapKind:
		entries := make([]ir.Entry, v.Len())
		for i, e := range v.Entries() {
			entries[i] = ir.Entry{Key: t.mask(e.Key), Value: t.printable(e.Value)}
		}
		return ir.Map(entries...)
	case v.Kind() == ir.ListKind:
		items := make([]ir.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = t.printable(item)
		}
		return ir.List(items...)
	}
	return v
}

func (t *describer) mask(text string) string {
	if t.secrets.IsEmpty() && utf8.ValidString(text) {
		return text
	}
	masked, met := t.masked[text]
	if !met {
		masked = strings.ToValidUTF8(t.secrets.Mask(text), "\uFFFD")
		t.masked[text] = masked
	}
	return masked
}
