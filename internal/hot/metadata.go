package hot

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

// Heat stores a provider template's metadata section when it makes the resource, and
// resource_facade gives that ever after. So the library's servers get theirs as a property too.
const metadataProperty = "hotc_metadata"

// ReadsFacade reports whether an expression, which may be nil, has a call of resource_facade.
func ReadsFacade(e *ir.Expr) (reads bool) {
	e.Walk(func(e *ir.Expr) bool {
		call := e.Call()
		reads = reads || call != nil && (call.Function == "resource_facade" || call.Function == "Fn::ResourceFacade")
		return !reads
	})
	return reads
}

// PassesMetadata reports whether a node of a library type gets its metadata section anew in each update.
func (b *Bundle) PassesMetadata(n *ir.Node) bool { return b.passed[n.Resource.TypeSpan] }

// takingMetadata has a template of the library read the property, where it is given.
func takingMetadata(document ir.Value) ir.Value {
	facade, given := fields.Wrap("resource_facade", ir.String("metadata")), fields.Wrap("get_param", ir.String(metadataProperty))
	var edit func(v ir.Value) ir.Value
	edit = func(v ir.Value) ir.Value {
		if ir.Equal(v, facade) {
			return fields.Wrap("if", ir.List(fields.Wrap("equals", ir.List(given, ir.List())), facade, given))
		}
		return v.MapChildren(edit)
	}
	parameter := fields.Map{"type": ir.String("json"), "default": ir.List(), "hidden": ir.Bool(true)}.Value()
	return edit(document).With("parameters", document.Get("parameters").With(metadataProperty, parameter))
}

// passingMetadata copies a definition's metadata section to the property.
func (t template) passingMetadata(s *site, v ir.Value) ir.Value {
	version, merge := bind.Version(t.module), function.MapMerge.Names[0]
	section, given, isMember := v.Get(version.Word("metadata")), v.Get(s.PropertiesKey), s.Name == ""
	if isMember {
		section = v.Get("metadata")
	}
	if section.IsNull() {
		section = ir.Map()
	}
	switch computed := s.Properties.IsComputed(); {
	// A new property would start a rolling update, which may drop members.
	case isMember && (s.inChain || strings.Contains(t.module.File.Text(), "rolling_update")) && !t.rolling[s.Type.Span] && t.heldWithout(metadataProperty),
		isMember && strings.Contains(section.PythonJSON(), "%index%"), // a group fills that in only in properties
		computed && !version.Knows(merge), !computed && !given.IsNull() && given.Kind() != ir.MapKind:
		return v
	case computed:
		given = fields.Wrap(merge, ir.List(given, fields.Wrap(metadataProperty, section)))
	default:
		given = given.With(metadataProperty, section)
	}
	t.passed[s.Type.Span] = true
	return v.With(s.PropertiesKey, given)
}

// WithoutMetadata takes that copy out of a template or of properties, at any depth.
func WithoutMetadata(v ir.Value) ir.Value {
	if !bind.HasKey(v, metadataProperty) {
		return v
	}
	var strip func(v ir.Value) ir.Value
	strip = func(v ir.Value) ir.Value {
		if merged := v.Get(function.MapMerge.Names[0]).Items(); len(merged) == 2 && slices.Equal(merged[1].Keys(), []string{metadataProperty}) {
			return merged[0]
		}
		if _, has := v.Lookup(metadataProperty); has {
			v = v.Without(metadataProperty)
		}
		return v.MapChildren(strip)
	}
	return strip(v)
}
