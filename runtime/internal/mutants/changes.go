package mutants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A change turns a base into a mutant.
type change struct {
	what      string
	weight    float64 // among the changes of its base
	resources func() ir.Value
}

// A slot is a place in a resource's properties that has a value, or could have one.
type slot struct {
	resource string
	path     string   // as in fixed_ips[0].subnet
	name     string   // of its pools: subnet, or fixed_ips[] for an item
	schema   *ir.Type // nil for an item of a list that takes anything
	value    ir.Value
	put      func(ir.Value) ir.Value // returns the resources, with that value here
}

// A survey walks the schemas of a base's resources, and collects the changes.
type survey struct {
	*base
	catalog *schemas.Catalog
	pools   pools
	tried   map[string]bool // the values of pools.once that some base has taken, by type and path
	changes []change
}

const labRelease = "zed"

// background scales the changes to a resource that is no subject, since its own base has them too.
const background = 0.3

func (b *base) changes(pools pools, tried map[string]bool) []change {
	s := &survey{base: b, catalog: schemas.For(&catalog.Target{Release: labRelease}), pools: pools, tried: tried}
	for _, e := range b.resources.Entries() {
		root := slot{resource: e.Key, schema: s.typeOf(e.Key).Properties, value: e.Value.Get("properties"), put: func(v ir.Value) ir.Value {
			return b.resources.With(e.Key, e.Value.With("properties", v))
		}}
		s.fields(root)
		if slices.Contains(b.subjects, e.Key) {
			// The copy waits, so that the verdict does not hang on a race.
			twin := e.Value.With("depends_on", ir.String(e.Key))
			s.add(root, "is there twice", 2, func() ir.Value { return b.resources.With(e.Key+"_again", twin) })
		}
	}
	return s.changes
}

func (s *survey) typeOf(resource string) *schemas.ResourceType {
	return s.catalog.Type(s.all().Get(resource, "type").Text())
}

func (s *survey) add(at slot, what string, weight float64, resources func() ir.Value) {
	if !slices.Contains(s.subjects, at.resource) {
		weight *= background
	}
	s.changes = append(s.changes, change{fmt.Sprintf("%s%s %s", at.resource, at.path, what), weight, resources})
}

// offer adds a change for each value that Heat's schema allows. Together they weigh at most the limit.
func (s *survey) offer(at slot, values []ir.Value, each, limit float64) {
	values = slices.DeleteFunc(slices.Clone(values), func(v ir.Value) bool { return ir.Equal(v, at.value) || !within(at.schema, v) })
	for _, v := range values {
		what := "= " + strings.ReplaceAll(v.PythonJSON(), `\u00d7`, "×")
		s.add(at, what, min(each, limit/float64(len(values))), func() ir.Value { return at.put(v) })
	}
}

func (s *survey) fields(parent slot) {
	for _, f := range parent.schema.Fields {
		value, given := parent.value.Lookup(f.Name)
		at := slot{parent.resource, parent.path + "." + f.Name, f.Name, f.Type, value, func(v ir.Value) ir.Value {
			return parent.put(ir.Map(parent.value.Entries()...).With(f.Name, v))
		}}
		if pool, _, found := s.pool(at); found && len(pool) == 0 || f.Support.Status == "HIDDEN" {
			continue
		}
		if given && !f.Required {
			s.add(at, "is left out", 2, func() ir.Value { return parent.put(parent.value.Without(f.Name)) })
		}
		if !given {
			at.value = f.Default // which is no change
		}
		if given || slices.Contains(s.subjects, at.resource) {
			s.vary(at, given)
		}
	}
}

func (s *survey) vary(at slot, given bool) {
	s.replace(at, given)
	switch {
	case at.schema == nil || isLink(at.value):
	case at.schema.Kind == ir.ListType && given:
		s.items(at)
	case at.schema.Kind == ir.ListType:
		s.replace(slot{at.resource, at.path + "[0]", at.name + "[]", at.schema.Elem, ir.Null(), func(v ir.Value) ir.Value { return at.put(ir.List(v)) }}, false)
	case given:
		s.fields(at)
	}
}

func (s *survey) items(list slot) {
	items := list.value.Items()
	for i, item := range items {
		splice := func(with ...ir.Value) ir.Value {
			return list.put(ir.List(slices.Concat(items[:i], with, items[i+1:])...))
		}
		at := slot{list.resource, fmt.Sprintf("%s[%d]", list.path, i), list.name + "[]", list.schema.Elem, item, func(v ir.Value) ir.Value { return splice(v) }}
		s.add(at, "is there twice", 2, func() ir.Value { return splice(item, item) })
		s.add(at, "is left out", 0.5, func() ir.Value { return splice() })
		s.vary(at, true)
	}
}

// pool returns the most specific pool that has the slot's name.
func (s *survey) pool(at slot) (values []ir.Value, once, found bool) {
	if pool, found := s.values.Lookup(at.name); found {
		return pool.Items(), false, true
	}
	for _, key := range []string{strings.TrimPrefix(s.typeOf(at.resource).Name, "OS::") + "." + at.name, at.name} {
		if pool, found := s.pools.always.Lookup(key); found {
			return pool.Items(), false, true
		}
		if pool, found := s.pools.once.Lookup(key); found {
			return pool.Items(), true, true
		}
	}
	return nil, false, false
}

// replace offers other values for a slot as a whole.
func (s *survey) replace(at slot, given bool) {
	pool, once, found := s.pool(at)
	allowed, custom := constraint(at.schema, ir.AllowedValues).Allowed, constraint(at.schema, ir.Custom).Text
	namesAnObject := isLink(at.value) || strings.Contains(custom, ".") // as neutron.port does, and ip_addr does not
	switch {
	case once:
		s.offerOnce(at, pool, 0.5, 6)
	case found:
		s.offer(at, pool, 1, 10)
	case at.schema == nil || at.schema.Kind == ir.ListType:
	case len(allowed) > 0:
		s.offer(at, allowed, 1.2, 5)
	case custom != "":
		s.offer(at, s.pools.always.Get(custom).Items(), 1, 7)
	case !namesAnObject:
		s.offer(at, s.pools.always.Get(at.schema.Kind.String()).Items(), 0.6, 1)
		s.offerOnce(at, s.pools.once.Get(at.schema.Kind.String()).Items(), 0.5, 3)
	}
	switch {
	case namesAnObject:
		s.relink(at, given)
	case custom == "ip_addr" && given:
		s.offer(at, s.links(at, func(string) bool { return true }), 0.3, 0.6)
	case given && custom == "" && len(allowed) == 0:
		s.offer(at, slips(at.value), 0.4, 1.5)
	}
}

func (s *survey) offerOnce(at slot, values []ir.Value, each, limit float64) {
	if key := s.typeOf(at.resource).Name + at.path; !s.tried[key] && slices.Contains(s.subjects, at.resource) {
		s.tried[key] = true
		s.offer(at, values, each, limit)
	}
}

// relink points a slot at other resources: mostly at those that look right, by their type or their name.
func (s *survey) relink(at slot, given bool) {
	present := needs(at.value)
	looksRight := func(name string) bool {
		if len(present) > 0 {
			return s.typeOf(name) == s.typeOf(present[0])
		}
		return strings.HasPrefix(name, strings.TrimSuffix(at.name, "_id"))
	}
	s.offer(at, s.links(at, looksRight), 2, 4)
	wrong := s.links(at, func(name string) bool { return !looksRight(name) })
	if !given {
		s.offer(at, wrong, 0.1, 0.2)
		return
	}
	s.offer(at, append(wrong, ir.String("")), 0.4, 1)
	for _, name := range present {
		var attributes []ir.Value
		for _, attribute := range s.typeOf(name).Attributes.FieldNames() {
			attributes = append(attributes, ir.Map().With("get_attr", ir.List(ir.String(name), ir.String(attribute))))
		}
		s.offer(at, attributes, 0.2, 0.6)
	}
}

// links returns references to the chosen resources, but none that would make a cycle.
func (s *survey) links(at slot, chosen func(name string) bool) (links []ir.Value) {
	for _, name := range s.all().Keys() {
		if chosen(name) && !s.waitsFor(name, at.resource) {
			links = append(links, ir.Map().With("get_resource", ir.String(name)))
		}
	}
	return links
}

func isLink(v ir.Value) bool {
	return v.Kind() == ir.MapKind && v.Len() == 1 && strings.HasPrefix(v.Keys()[0], "get_")
}

// slips returns what a slip of the hand makes of a value.
func slips(v ir.Value) []ir.Value {
	if v.IsNumber() {
		return []ir.Value{ir.Int(v.Int() - 1), ir.Int(v.Int() + 1), ir.Int(v.Int() * 10)}
	}
	text := v.Text()
	if text == "" || text == serialMark || strings.Contains(text, "×") {
		return nil
	}
	slipped := []ir.Value{ir.String(text + " "), ir.String(" " + text), ir.String(text + "\n"), ir.String(text + ".")}
	if !strings.HasSuffix(text, "UNIQUE") {
		slipped = append(slipped, ir.String(text[:len(text)-1]))
	}
	return slipped
}

// constraint is [conform.First] for a slot's schema, which may be nil.
func constraint(t *ir.Type, kind ir.ConstraintKind) ir.Constraint {
	return conform.First(cmp.Or(t, ir.AnyType.Plain()), kind)
}

// within reports whether a value keeps to its range and its length. Heat refuses one that does not, and asks no service.
func within(t *ir.Type, v ir.Value) bool {
	var size float64
	var c ir.Constraint
	switch {
	case v.IsNumber():
		size, c = v.Float(), constraint(t, ir.Range)
	case v.Kind() == ir.StringKind:
		size, c = float64(len([]rune(lengthen(v.Text())))), constraint(t, ir.Length)
	}
	return (c.Min.IsNull() || size >= c.Min.Float()) && (c.Max.IsNull() || size <= c.Max.Float())
}
