package accept

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Resource is one that a stack makes.
type Resource struct {
	Type    string
	Address ir.Address
	// Reference is what get_resource gives for it, as far as that is known.
	Reference ir.Value
	// Properties are translated and converted, with their defaults.
	Properties ir.Value
	// Given names the properties that the template itself sets.
	Given []string

	order   int
	removed bool
	tallies []*tally // those that count it
}

// A Field is a value in a resource's properties.
type Field struct {
	ir.Value
	Resource *Resource
	Path     []string // keys and list indexes
}

// Field returns all of the properties.
func (r *Resource) Field() Field { return Field{Value: r.Properties, Resource: r} }

// Key returns the value of a map's key, which is null if the map lacks it, and unknown if the map is.
func (f Field) Key(key string) Field { return f.child(key, f.Get(key)) }

// FirstOf returns the first of the keys that is set, as for a property with an older name.
func (f Field) FirstOf(keys ...string) Field {
	for _, key := range keys {
		if v := f.Get(key); trait.IsSet(v) {
			return f.child(key, v)
		}
	}
	return f.Key(keys[0])
}

// Elements returns a list's items. An unknown list has none.
func (f Field) Elements() []Field {
	elements := make([]Field, len(f.Items()))
	for i, item := range f.Items() {
		elements[i] = f.child(strconv.Itoa(i), item)
	}
	return elements
}

// At returns the value at a path of keys and list indexes.
func (f Field) At(path []string) Field {
	return Field{inspect.At(f.Value, path), f.Resource, slices.Concat(f.Path, path)}
}

func (f Field) child(step string, v ir.Value) Field {
	return Field{v, f.Resource, append(slices.Clip(f.Path), step)}
}

// Label returns the last key of the path, for a message.
func (f Field) Label() string {
	label, v := "the resource", f.Resource.Properties
	for _, step := range f.Path {
		if v.IsWhollySecret() {
			break // its keys are secret too
		}
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(v.Items()) {
			v = v.Items()[index]
		} else {
			label, v = step, v.Get(step)
		}
	}
	return label
}
