package neutron

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

type field = accept.Field

// The analyzer's rules that report some of Neutron's refusals.
const (
	RuleSubnetLayout  = "subnet-layout"
	RuleSubnetOverlap = "subnet-overlap"
	RuleFixedAddress  = "fixed-address"
	RulePortSecurity  = "port-security"
	RuleFilter        = "security-group-rule"
	// RuleDuplicate finds its clashes by itself, in members that a group has yet to make too. So only sim hears the objections under it.
	RuleDuplicate = "duplicate-address"
)

// defineChecks holds a type's request to Neutron's API definitions, and then to the checks.
func defineChecks(typeName string, request *trait.Request, checks ...func(*accept.Check)) bool {
	return accept.Define("Neutron", typeName, append([]func(*accept.Check){func(c *accept.Check) { checkRequest(c, request) }}, checks...)...)
}

func checkRequest(c *accept.Check, request *trait.Request) {
	specs := c.Get("value_specs")
	for _, e := range c.Sent(request).Entries() {
		_, isSpec := specs.Lookup(e.Key)
		if !isSpec && (e.Value.Kind() == ir.BoolKind || e.Value.IsHole() && e.Value.Parts() == nil) {
			continue // there is nothing to find, so the row need not be read
		}
		switch key, m := request.Key+"."+e.Key, request.Fields[e.Key]; {
		case isSpec && (m.Apart || m.Names != "" || m.Within != nil || e.Key == "no_fixed_ips"): // Heat takes it for the property
		case slices.Contains(laterAttributes, key):
		case facts.Has(key):
			for _, fault := range facts.Check(key, e.Value) {
				c.Breaks(ir.Yes, c.Source(request, append([]string{e.Key}, fault.Path...)), fault)
			}
		case isSpec && !specs.IsWhollySecret():
			doubtAttribute(c, request.Key, e.Key)
		}
	}
	if tags := c.Key("tags"); tags.Len() > 0 {
		checkValue(c, "tags", tags)
	}
	c.Stores(c.Key("tags"), c.Key("name"), Setting(c.Field, "description"))
}

// checkValue holds a field that is sent as it is to a row, and refuses its first fault.
func checkValue(c *accept.Check, row string, at field) {
	if faults := facts.Check(row, at.Value); faults != nil {
		c.Breaks(ir.Yes, at.At(faults[0].Path), faults[0])
	}
}

// doubtAttribute never refuses, since a vendor's extension may add any attribute. Theirs mostly have a prefix with a colon.
func doubtAttribute(c *accept.Check, object, name string) {
	var known []string
	for _, key := range facts.Table.Keys() {
		if attribute, has := strings.CutPrefix(key, object+"."); has {
			known = append(known, attribute)
		}
	}
	near, certain := spelling.Nearest(name, known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, ":"+name) || strings.ReplaceAll(k, ":", "_") == name }); i >= 0 {
		near, certain = known[i], true
	}
	if strings.Contains(name, ":") && !certain {
		return
	}
	o := c.Doubt(c.Key("value_specs").Key(name), "a %s has no attribute %q in Neutron or in its own extensions", object, name).
		Causes("Neutron refuses the request, unless a vendor's extension adds the attribute")
	if o.OfKey = true; near != "" {
		o.Helpf("did you mean %q?", near)
	}
}

// Setting returns what Neutron is told for a property, which a key of value_specs outranks. Such a key is not converted.
func Setting(properties accept.Field, key string) accept.Field {
	specs := properties.Get("value_specs")
	if _, has := specs.Lookup(key); has || specs.IsHole() {
		return properties.Key("value_specs").Key(key)
	}
	return properties.Key(key)
}

// whole reads a number as Neutron does.
func whole(f field) (n int64, known bool) {
	if f.IsNull() || f.IsHole() {
		return 0, false
	}
	v, known := python.Int(f.Value)
	return v.Int(), known
}

func filled(f field) ir.Truth { return python.Truth(f.Value) }

// keyOf is "" for a field that is left out.
func keyOf(f field, more ...ir.Value) accept.Key {
	if filled(f) == ir.No {
		return ""
	}
	return accept.KeyOf(append([]ir.Value{f.Value}, more...)...)
}

// self returns the reference to a resource, as a field of it.
func self(properties field) field {
	return field{Value: properties.Resource.Reference, Resource: properties.Resource}
}

// describe names what a field refers to: a resource of one of the types as the stack does, and anything else by its text.
func describe(s *accept.Stack, f field, types ...string) string {
	if p, isOwn := s.Linked(f, types...); isOwn {
		return s.Name(p.Resource)
	}
	if f.IsHole() {
		return "in " + f.Label()
	}
	return f.String()
}

// doubtLength doubts a list that is longer than an operator's setting allows by default.
func doubtLength(c *accept.Check, list field, limit int, option string) {
	if list.Kind() == ir.ListKind && list.Len() > limit {
		c.Doubt(list, "%s has %d items, and by default the limit is %d", list.Label(), list.Len(), limit).
			Helpf("list fewer, unless the cloud has raised %s", option)
	}
}
