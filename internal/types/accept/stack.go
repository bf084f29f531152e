package accept

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Stack holds the resources that a check can see, those of nested stacks too. Offline
// these are all that may be made, and on sim those that exist so far. What the cloud has
// besides is never known. A Stack is not safe for concurrent use.
type Stack struct {
	Cloud
	// Name names a resource for a message.
	Name func(*Resource) string
	// Together says whether two resources are both made.
	Together func(a, b *Resource) ir.Truth
	// Partial is set if something may make resources that are not here. Otherwise a new object has only what the stack gives it.
	Partial bool
	// ByHeat says whether Heat sends the requests, which its plug-ins and clients may spoil. It is Maybe until a backend is chosen.
	ByHeat ir.Truth
	// Flavors are those of the target.
	Flavors []catalog.Item
	// Beside returns the type of what a resource's template declares under a name, which is ""
	// for a provider template. It is nil where the template is not at hand.
	Beside func(r *Resource, name string) (typeName string, declared bool)
	// Waits reports whether a is sure to be made after b. It is nil where Beside is.
	Waits func(a, b *Resource) bool

	count       int
	byType      map[string][]*Resource
	byReference map[inspect.Identity]*Resource
	indexes     map[*Index]*filing
}

// A Cloud answers from the target, and says Maybe where that is silent.
type Cloud interface {
	// Since says whether the cloud runs a release, such as 2024.2, or a later one.
	Since(release string) ir.Truth
}

// Add enters a resource, after all others.
func (s *Stack) Add(r *Resource) {
	if s.byType == nil {
		s.byType, s.byReference = map[string][]*Resource{}, map[inspect.Identity]*Resource{}
	}
	s.count++
	r.order, s.byType[r.Type] = s.count, append(s.byType[r.Type], r)
	if id := inspect.Identify(r.Reference); !id.IsZero() {
		s.byReference[id] = r
	}
	for index, filing := range s.indexes {
		if slices.Contains(index.Types, r.Type) {
			index.enter(s, r, filing.entries)
		}
	}
}

// Remove takes a resource out.
func (s *Stack) Remove(r *Resource) {
	r.removed = true
	for _, t := range r.tallies {
		t.drop(r)
	}
	maps.DeleteFunc(s.indexes, func(index *Index, _ *filing) bool { return index.Reads == r.Type })
}

// Linked returns the properties of the resource that a value refers to, if the stack makes it and it has one of the types.
func (s *Stack) Linked(reference Field, types ...string) (Field, bool) {
	if r := s.byReference[inspect.Identify(reference.Value)]; r != nil && !r.removed && slices.Contains(types, r.Type) {
		return r.Field(), true
	}
	return Field{}, false
}

// A Key is equal for values that are sure to be the same. It is "" if one of them is not known well enough.
type Key string

// ValueKey returns the key of a field's value.
func ValueKey(f Field) Key { return KeyOf(f.Value) }

// KeyOf returns the key of some scalars. A reference and a parameter with no value equal themselves.
func KeyOf(values ...ir.Value) Key {
	var key strings.Builder
	for _, v := range values {
		switch id := inspect.Identify(v); {
		case !id.IsZero():
			key.WriteString(strconv.Quote(string(id.Node)) + strconv.Quote(id.Text) + strconv.Quote(id.Parameter))
		case v.IsKnown():
			key.WriteString(v.PythonJSON() + ",")
		default:
			return ""
		}
	}
	return Key(key.String())
}

// An Index finds resources by their values, so that a check across resources need not
// look at them all. Declare it as a package variable.
type Index struct {
	Types []string
	// Enter is given a resource's properties, and files some of its fields under keys.
	Enter func(s *Stack, properties Field, file func(Key, Field))
	// Kind is the same for fields that can stand for each other in a [Stack.Sample]. If it is nil, all can.
	Kind func(s *Stack, filed Field) Key
	// Reads is a further type whose properties decide keys and kinds, and can change in place.
	Reads string
}

// A filing is what one stack has in an index.
type filing struct {
	entries map[Key][]Field
	samples map[Key]*sample
	tallies map[Key]*tally
}

// By returns the index of resources by what a property names, under the first of its names that is set.
func By(typeName string, names ...string) *Index {
	return &Index{Types: []string{typeName}, Enter: func(_ *Stack, properties Field, file func(Key, Field)) {
		if f := properties.FirstOf(names...); !f.IsNull() {
			file(KeyOf(f.Value), f)
		}
	}}
}

func (x *Index) enter(s *Stack, r *Resource, entries map[Key][]Field) {
	x.Enter(s, r.Field(), func(key Key, f Field) { entries[key] = append(entries[key], f) })
}

func (s *Stack) filing(index *Index) *filing {
	if built := s.indexes[index]; built != nil {
		return built
	}
	var all []*Resource
	for _, name := range index.Types {
		all = append(all, s.byType[name]...)
	}
	slices.SortFunc(all, func(a, b *Resource) int { return a.order - b.order })
	entries := map[Key][]Field{}
	for _, r := range all {
		index.enter(s, r, entries)
	}
	collect.Put(&s.indexes, index, &filing{entries: entries})
	return s.indexes[index]
}

// Filed yields the fields under a key. Under "" are those whose key is not known, which may turn out to have any.
func (s *Stack) Filed(index *Index, key Key) iter.Seq[Field] {
	entries := s.filing(index).entries
	return func(yield func(Field) bool) {
		for _, f := range entries[key] {
			if !f.Resource.removed && !yield(f) {
				return
			}
		}
	}
}

// IsFiled reports whether anything is filed under one of the keys.
func (s *Stack) IsFiled(index *Index, keys ...Key) bool {
	for _, key := range keys {
		for range s.Filed(index, key) {
			return true
		}
	}
	return false
}

// rivals bounds the search among resources whose conditions exclude each other, to keep it linear.
const rivals = 32

// Taken returns the field of an earlier resource that has the same key, for what the cloud gives to one alone.
func (c *Check) Taken(index *Index, key Key) (holder Field, taken bool) {
	if key == "" {
		return Field{}, false
	}
	tried := 0
	for f := range c.Filed(index, key) {
		if tried++; f.Resource == c.Resource || tried > rivals {
			break
		}
		if f.Resource.Address == c.Resource.Address {
			continue // what it is about to replace
		}
		switch together := c.Together(f.Resource, c.Resource); {
		case together == ir.Yes:
			return f, true
		case together == ir.Maybe && !taken:
			holder, taken = f, true
		}
	}
	return holder, taken
}

// Follows reports whether another resource was entered before this one. On sim, all were.
func (c *Check) Follows(other *Resource) bool {
	return c.Resource.order == 0 || other.order < c.Resource.order
}

// After says whether the resource is made when another exists. That is Maybe if they race.
func (c *Check) After(other *Resource) ir.Truth {
	return max(ir.Maybe, ir.TruthOf(c.Waits != nil && c.Waits(c.Resource, other)))
}

// Exceeds reports whether the resource is the first under a key beyond a limit on their number.
func (c *Check) Exceeds(index *Index, key Key, limit int) bool {
	var earlier []*Resource
	for f := range c.Filed(index, key) {
		if f.Resource == c.Resource || len(earlier) > limit {
			break
		}
		if f.Resource.Address != c.Resource.Address {
			earlier = append(earlier, f.Resource)
		}
	}
	return key != "" && len(earlier) == limit && !slices.ContainsFunc(earlier, func(r *Resource) bool { return c.Together(r, c.Resource) != ir.Yes })
}

// Repeats yields each of the fields whose key an earlier one has, with that one.
func Repeats(fields []Field, key func(Field) Key) iter.Seq2[Field, Field] {
	return func(yield func(again, first Field) bool) {
		seen := map[Key]Field{}
		for _, f := range fields {
			k := key(f)
			if first, has := seen[k]; !has {
				seen[k] = f
			} else if k != "" && !yield(f, first) {
				return
			}
		}
	}
}
