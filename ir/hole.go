package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
)

// A Source is something that is not known yet: a node's attribute, a node's
// reference (Name is empty), or a root parameter (Node is empty).
type Source struct {
	Node Address
	Name string
}

// Gap returns the mark that stands, in what is shown, for what these sources will give.
func Gap(sources ...Source) string {
	names := make([]string, len(sources))
	for i, s := range sources {
		switch {
		case s.Name == "":
			names[i] = "id of " + string(s.Node)
		case s.Node == "":
			names[i] = "parameter " + s.Name
		default:
			names[i] = string(s.Node) + "." + s.Name
		}
	}
	return "«" + cmp.Or(strings.Join(names, ", "), "unknown") + "»"
}

// Unknown returns a value of type t that will come from the sources.
func Unknown(t *Type, sources ...Source) Value {
	return Value{kind: UnknownKind, traits: hasHole, files: t.files(), body: &body{typ: t, sources: sources}}
}

// Reference returns what get_resource gives for a node that does not exist yet.
func Reference(node Address) Value {
	return Value{kind: ReferenceKind, traits: hasHole, text: string(node)}
}

// TypedReference is like Reference, for a node of whose id more is known than that it is a string.
func TypedReference(node Address, t *Type) Value {
	v := Reference(node)
	v.body = &body{typ: t}
	return v
}

// Poison returns the value of something whose mistake has been reported.
func Poison() Value { return Value{kind: PoisonKind, traits: hasHole | hasPoison} }

// Derived returns an unknown of type t that is computed from the inputs. It has
// their sources and their secrecy, and is poisoned if one of them is.
func Derived(t *Type, inputs ...Value) Value {
	all := List(inputs...)
	if all.IsPoisoned() {
		return Poison()
	}
	return Unknown(t, all.Sources()...).Signed(inheritedSignature(all)).SecretIf(all.IsSecret())
}

// Concat joins strings and holes. With a hole among them the result is an
// unknown string that remembers its Parts.
func Concat(parts ...Value) Value {
	all := List(parts...)
	if all.IsKnown() {
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part.Text())
		}
		return String(text.String()).SecretIf(all.IsSecret())
	}
	v := Derived(StringType.Plain(), parts...)
	if v.kind == UnknownKind {
		v.bits, v.files = all.bits, all.files
		v.body.items = make([]Value, 0, len(parts))
		for _, part := range parts {
			v.body.items = append(v.body.items, part.Parts()...)
		}
		if v.body.signature != "" {
			v = v.Signed(textSignature(v.body.items))
		}
	}
	return v
}

// Parts returns the known strings and the holes that a string is made of, in
// order. Any other value is its own single part.
func (v Value) Parts() []Value {
	if v.kind == UnknownKind && v.body.items != nil {
		return slices.Clip(v.body.items)
	}
	return []Value{v}
}

// IsHole reports whether v itself is an unknown, a reference or poison.
func (v Value) IsHole() bool { return v.kind >= UnknownKind }

// IsKnown reports whether v has no hole at any depth.
func (v Value) IsKnown() bool { return v.traits&hasHole == 0 }

// IsPoisoned reports whether v has poison at any depth.
func (v Value) IsPoisoned() bool { return v.traits&hasPoison != 0 }

// Referent returns the node that a reference stands for, or "".
func (v Value) Referent() Address {
	if v.kind != ReferenceKind {
		return ""
	}
	return Address(v.text)
}

// Type returns the type that v has or will have. Null and poison fit any type.
func (v Value) Type() *Type {
	if v.IsHole() && v.body != nil {
		return v.body.typ
	}
	return [...]TypeKind{
		BoolKind: BooleanType, IntKind: IntegerType, FloatKind: NumberType, StringKind: StringType,
		ListKind: ListType, MapKind: MapType, ReferenceKind: StringType, PoisonKind: AnyType,
	}[v.kind].Plain()
}

// Sources returns what the holes in v wait for, each once.
func (v Value) Sources() []Source {
	if v.kind == UnknownKind {
		return slices.Clip(v.body.sources)
	}
	var found sourceSet
	found.addAll(v)
	return slices.Clip(found.list)
}

type sourceSet struct {
	list []Source
	seen map[Source]bool // only for many
}

func (set *sourceSet) addAll(v Value) {
	switch {
	case v.IsKnown():
	case v.kind == ReferenceKind:
		set.add([]Source{{Node: v.Referent()}})
	case v.kind == UnknownKind && set.list == nil:
		set.list = slices.Clip(v.body.sources)
	case v.kind == UnknownKind:
		set.add(v.body.sources)
	default:
		for _, item := range v.Items() {
			set.addAll(item)
		}
		for _, e := range v.Entries() {
			set.addAll(e.Value)
		}
	}
}

// add takes sources that differ from each other.
func (set *sourceSet) add(sources []Source) {
	earlier := set.list
	if len(earlier) > indexedMapSize {
		for _, s := range earlier[len(set.seen):] {
			collect.Put(&set.seen, s, true)
		}
		earlier = nil
	}
	for i, s := range sources {
		if !set.seen[s] && !slices.Contains(earlier, s) {
			set.list = append(slices.Grow(set.list, len(sources)-i), s)
		}
	}
}
