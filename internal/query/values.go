package query

import (
	"errors"
	"reflect"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/ir"
)

// A reading is one evaluation. It hands values to CEL only as they are asked
// for, and so learns what the answer rests on.
type reading struct {
	node       *ir.Node
	scope      *Scope
	properties *ir.Type
	described  *part // the node, once it is asked for
	// An assertion has no node, but these, and while it is explained the variables of its loops.
	given map[string]part
	bound map[string]ref.Val

	cost, limit uint64
	recalled    bool // it has used a result that was worked out earlier, perhaps for another node
	notes
	memo
}

// notes say what an evaluation has met.
type notes struct {
	last      part // of the node's own properties and metadata
	metHole   bool
	metSecret bool
	// metOptional is set by a hole of no type, which an if may yet leave out.
	metOptional bool
}

func (n *notes) add(later notes) {
	if later.last.path != nil {
		n.last = later.last
	}
	n.metHole, n.metSecret, n.metOptional = n.metHole || later.metHole, n.metSecret || later.metSecret, n.metOptional || later.metOptional
}

// A part is a value that CEL has not seen yet.
type part struct {
	value ir.Value
	typ   *ir.Type // nil if it is free
	path  *trail   // nil outside the node that is asked about
}

// A trail is a path from a node, last step first. The node's own has no parent.
type trail struct {
	parent *trail
	step   string
}

func (t *trail) steps() (path []string) {
	for ; t != nil && t.parent != nil; t = t.parent {
		path = append(path, t.step)
	}
	slices.Reverse(path)
	return path
}

func (p part) child(step string, value ir.Value, t *ir.Type) part {
	switch {
	case p.path == nil, p.path.parent == nil && step != "properties" && step != "metadata":
		return part{value, t, nil}
	case p.value.IsWhollySecret(): // its keys are secret too
		return part{value.Secret(), t, p.path}
	}
	return part{value, t, &trail{p.path, step}}
}

// Parent implements interpreter.Activation.
func (r *reading) Parent() interpreter.Activation { return nil }

// ResolveName implements interpreter.Activation.
func (r *reading) ResolveName(name string) (any, bool) {
	if v, ok := r.bound[name]; ok {
		return v, true
	}
	if p, ok := r.given[name]; ok {
		if p.value.Kind() == ir.ListKind && !p.value.IsWhollySecret() {
			return r.shared(name, p.value.Len(), func() ref.Val { return r.list(p) }), true
		}
		return r.convert(p), true
	}
	switch name {
	case readingName:
		return r, true
	case "resource":
		return r.own(), true
	case "properties":
		return r.own().Get(types.String(name)), true
	case "resources":
		resources, settled := r.scope.resources()
		if !settled {
			return r.convert(part{value: ir.Unknown(ir.ListType.Plain())}), true
		}
		return r.shared(name, len(resources), func() ref.Val { return types.NewDynamicList(r, resources) }), true
	}
	return nil, false
}

// shared returns the list in a variable that is the same for all nodes. The longer it is, the more steps are allowed.
func (r *reading) shared(name string, length int, list func() ref.Val) ref.Val {
	r.limit = max(r.limit, costLimit+StepsPerResource*uint64(length))
	return collect.Cached(&r.lists, name, func() *sharedList { return &sharedList{Lister: list().(traits.Lister)} })
}

func (r *reading) own() object {
	if r.described != nil {
		return object{r, r.described}
	}
	schema := r.properties
	if schema == nil || schema.Fields == nil {
		schema = r.node.Schema
	}
	r.described = &part{describe(r.node), resourceType(schema), &trail{}}
	return object{r, r.described}
}

// NativeToValue implements types.Adapter, for the items of lists and maps.
func (r *reading) NativeToValue(item any) ref.Val {
	r.spend(1)
	switch item := item.(type) {
	case part:
		return r.convert(item)
	case *part:
		return object{r, item}
	}
	return types.DefaultTypeAdapter.NativeToValue(item)
}

func (r *reading) convert(p part) ref.Val {
	if p.path != nil {
		r.last = p
	}
	v := p.value
	r.spend(v.Len())
	r.metSecret = r.metSecret || v.IsWhollySecret()
	if v.IsNull() && p.typ != nil {
		v = conform.Empty(p.typ.Kind)
	}
	switch v.Kind() {
	case ir.NullKind:
		return types.NullValue
	case ir.BoolKind:
		return types.Bool(v.Bool())
	case ir.IntKind:
		return types.Int(v.Int())
	case ir.FloatKind:
		return types.Double(v.Float())
	case ir.StringKind:
		return types.String(v.Text())
	case ir.ListKind:
		return r.list(p)
	case ir.MapKind:
		if p.typ != nil && p.typ.Fields != nil {
			return object{r, new(p)}
		}
		return r.freeMap(p)
	default:
		r.meet(v)
		return types.NewUnknown(0, nil)
	}
}

func (r *reading) meet(hole ir.Value) {
	r.metHole = true
	r.metOptional = r.metOptional || hole.Type().Kind == ir.AnyType
}

func (r *reading) list(p part) ref.Val {
	var elem *ir.Type
	if p.typ != nil {
		elem = p.typ.Elem
	}
	items := make([]part, p.value.Len())
	for i, item := range p.value.Items() {
		items[i] = p.child(strconv.Itoa(i), item, elem)
	}
	return types.NewDynamicList(r, items)
}

func (r *reading) freeMap(p part) ref.Val {
	entries := make(map[string]any, p.value.Len())
	for _, e := range p.value.Entries() {
		entries[e.Key] = p.child(e.Key, e.Value, nil)
	}
	return orderedMap{types.NewStringInterfaceMap(r, entries), p}
}

// An orderedMap is gone through as it was written, so that the same key is to
// blame in every run.
type orderedMap struct {
	traits.Mapper

	part part
}

func (m orderedMap) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, m.part.value.Keys()).Iterator()
}

// An object is a map with known keys, as a CEL value.
type object struct {
	reading *reading
	*part
}

func (o object) field(name ref.Val) (part, bool) {
	key, _ := name.(types.String)
	f := o.typ.Field(string(key))
	if f == nil {
		return part{}, false
	}
	return o.child(f.Name, o.value.Get(f.Name), f.Type), true
}

func (o object) Get(name ref.Val) ref.Val {
	p, declared := o.field(name)
	if !declared {
		return types.NewErr("no such key: %v", name)
	}
	return o.reading.convert(p)
}

func (o object) IsSet(name ref.Val) ref.Val {
	p, _ := o.field(name)
	if p.path != nil {
		o.reading.last = p
	}
	if p.value.IsHole() && p.value.Type().Kind == ir.AnyType {
		o.reading.meet(p.value)
	}
	return types.Bool(!p.value.IsNull())
}

func (o object) Equal(other ref.Val) ref.Val {
	that, isObject := other.(object)
	if !isObject {
		return types.False
	}
	answer := ir.Compare(o.value, that.value)
	if answer == ir.Maybe {
		o.reading.metHole = true
	}
	return types.Bool(answer == ir.Yes)
}

func (o object) ConvertToNative(reflect.Type) (any, error) {
	return nil, errors.New("a resource or its properties cannot be converted")
}

func (o object) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return types.NewObjectType("object")
	}
	return types.NewErr("a resource or its properties cannot be converted to %s", to.TypeName())
}

func (o object) Type() ref.Type { return types.NewObjectType("object") }

func (o object) Value() any { return o }
