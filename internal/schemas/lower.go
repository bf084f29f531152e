package schemas

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

// lower makes a type of a schema, which has the form of a row in the table of types.
func lower(name string, s ir.Value) *ResourceType {
	t := &ResourceType{
		Name: name, description: s.Get("description").Text(), Support: lowerSupport(s.Get("support")),
		Placeholder: s.Get("placeholder").Bool(), Properties: ir.MapType.Plain(), Attributes: ir.MapType.Plain(),
	}
	if t.OpenAttributes = t.Placeholder || s.Get("open_attributes").Bool(); t.Placeholder {
		return t
	}
	t.SnapshotPolicy = s.Get("snapshot_policy").Bool()
	t.Service, t.Extensions = needs(s)
	if !s.Get("open_properties").Bool() {
		t.Properties = &ir.Type{Kind: ir.MapType, Fields: lowerFields(s.Get("properties"))}
	}
	t.Attributes = &ir.Type{Kind: ir.MapType, Fields: lowerFields(s.Get("attributes"))}
	if policy := s.Get("update_policy"); !policy.IsNull() {
		t.UpdatePolicy = &ir.Type{Kind: ir.MapType, Fields: lowerFields(policy)}
	}
	for _, row := range s.Get("translation_rules").Items() {
		rule := Translation{TranslationRule(row.Get("rule").Text()), table.Texts(row.Get("path")), table.Texts(row.Get("from_path")), row.Get("value")}
		if rule.Rule == resolve {
			identify(t.Properties, rule.Path, resolved(row))
			t.Resolved = append(t.Resolved, rule.Path[0])
		} else {
			t.Translations = append(t.Translations, rule)
		}
	}
	return t
}

func lowerFields(schemas ir.Value) []*ir.Field {
	all := make([]*ir.Field, schemas.Len())
	for i, e := range schemas.Entries() {
		f := e.Value
		all[i] = &ir.Field{
			Name: e.Key, Type: lowerType(f), Required: f.Get("required").Bool(), Default: f.Get("default"),
			UpdateAllowed: f.Get("update_allowed").Bool(), Immutable: f.Get("immutable").Bool(), NotImplemented: f.Get("not_implemented").Bool(),
			Support: lowerSupport(f.Get("support")), Description: f.Get("description").Text(),
		}
	}
	slices.SortFunc(all, func(a, b *ir.Field) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func lowerType(f ir.Value) *ir.Type {
	t, word := &ir.Type{}, f.Get("type").Text()
	for kind := ir.StringType; kind <= ir.MapType; kind++ {
		if kind.String() == word {
			t.Kind = kind
		}
	}
	if items := f.Get("items"); !items.IsNull() {
		t.Elem = lowerType(items)
		if items.Get("not_implemented").Bool() {
			t.Constraints = []ir.Constraint{{Kind: ir.Length, Max: ir.Int(0), Description: "Heat does not implement the items of this list"}}
		}
	}
	if properties := f.Get("properties"); !properties.IsNull() {
		t.Fields = lowerFields(properties)
	}
	for _, c := range f.Get("constraints").Items() {
		if lowered := lowerConstraint(c); lowered.Kind != "" {
			t.Constraints = append(t.Constraints, lowered)
		}
		// The constraints that ask a cloud are those named service.entity.
		if custom := c.Get("custom_constraint").Text(); strings.Contains(custom, ".") {
			t.Identifies = custom
		}
	}
	return t
}

func lowerConstraint(c ir.Value) ir.Constraint {
	switch {
	case !c.Get("range").IsNull():
		return ir.Constraint{Kind: ir.Range, Min: c.Get("range", "min"), Max: c.Get("range", "max")}
	case !c.Get("length").IsNull():
		return ir.Constraint{Kind: ir.Length, Min: c.Get("length", "min"), Max: c.Get("length", "max")}
	case !c.Get("modulo").IsNull():
		return ir.Constraint{Kind: ir.Modulo, Step: c.Get("modulo", "step"), Offset: c.Get("modulo", "offset")}
	case !c.Get("allowed_values").IsNull():
		return ir.Constraint{Kind: ir.AllowedValues, Allowed: c.Get("allowed_values").Items()}
	case c.Get("allowed_pattern").Text() != "":
		return ir.Constraint{Kind: ir.AllowedPattern, Text: c.Get("allowed_pattern").Text()}
	case c.Get("custom_constraint").Text() != "":
		return ir.Constraint{Kind: ir.Custom, Text: c.Get("custom_constraint").Text()}
	}
	return ir.Constraint{}
}

// lowerSupport drops the version of what is supported: it only tells when that was added.
func lowerSupport(s ir.Value) ir.Support {
	status := s.Get("status").Text()
	if status == "" || status == "SUPPORTED" {
		return ir.Support{}
	}
	return ir.Support{Status: status, Since: s.Get("version").Text(), Substitute: s.Get("substitute").Text()}
}

// resolved names what a rule of the kind resolve looks up as a custom constraint would, or
// gives "" if that depends on another property.
func resolved(rule ir.Value) string {
	entity := rule.Get("entity").Text()
	if entity == "" {
		_, entity, _ = strings.Cut(rule.Get("finder").Text(), "_")
		entity = strings.TrimSuffix(strings.TrimSuffix(entity, "_id"), "_by_name_or")
	}
	switch name := rule.Get("service").Text() + "." + entity; {
	case strings.HasPrefix(entity, "$"):
		return ""
	case name == "openstack.network_ip":
		return "neutron.floatingip"
	case name == "cinder.volume_type":
		return "cinder.vtype"
	default:
		return strings.Replace(name, "openstack.network_", "neutron.", 1)
	}
}

// identify records what the strings at path name, unless a constraint has said
// so. Where a list's items are free, the list itself carries it.
func identify(t *ir.Type, path []string, what string) {
	switch {
	case t.Elem != nil:
		identify(t.Elem, path, what)
	case len(path) > 0:
		if field := t.Field(path[0]); field != nil {
			identify(field.Type, path[1:], what)
		}
	case t.Identifies == "":
		t.Identifies = what
	}
}
