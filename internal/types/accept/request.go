package accept

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Schema returns the check that holds what a request would send to one of the service's schemas.
func Schema(request *trait.Request, facts *jsonschema.Set, key string) func(*Check) {
	return func(c *Check) {
		for _, fault := range facts.Check(key, c.Sent(request)) {
			c.Breaks(ir.Yes, c.Source(request, fault.Path), fault)
		}
	}
}

// Sent returns the fields of the object that the service is asked for. Names
// that are looked up first, and the physical name, are unknown in it.
func (c *Check) Sent(request *trait.Request) ir.Value {
	const physical = "\x00"
	sent := request.Create(trait.Input{
		Properties: c.Value, Given: c.Resource.Given, Name: physical,
		ID: func(_ string, name ir.Value, _ ...string) ir.Value { return ir.Derived(trait.Text, name) },
	})
	for key, v := range sent {
		if v.Text() == physical {
			sent[key] = ir.Unknown(trait.Text)
		}
	}
	return sent.Value()
}

// Source returns the property that a place in a request comes from, or the nearest around it.
func (c *Check) Source(request *trait.Request, path []string) Field {
	f, mappings := c.Field, request.Fields
	for _, step := range path {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(f.Items()) {
			f = f.child(step, f.Items()[index])
			continue
		}
		next, within, found := sourceOf(f, mappings, step)
		if !found {
			break
		}
		f, mappings = next, within
	}
	return f
}

func sourceOf(f Field, mappings trait.Mappings, sent string) (source Field, within trait.Mappings, found bool) {
	for _, e := range f.Entries() {
		m := mappings[e.Key]
		if _, has := e.Value.Lookup(sent); has && m.Spread {
			return f.Key(e.Key).Key(sent), nil, true
		}
		if cmp.Or(m.As, e.Key) == sent && (!found || source.IsNull()) {
			source, within, found = f.Key(e.Key), m.Within, true
		}
	}
	return source, within, found
}

// Breaks objects to a field for a fault that a schema has found in it.
func (c *Check) Breaks(refused ir.Truth, at Field, fault jsonschema.Fault) *Objection {
	var o *Objection
	switch inMap := len(at.Path) > 0 && fault.OfKey && at.Path[len(at.Path)-1] == fault.Value.Text(); {
	case inMap:
		around := Field{Resource: at.Resource, Path: at.Path[:len(at.Path)-1]}
		o = c.Object(refused, at, "the key %s in %s %s", fault.Value, around.Label(), fault.Problem)
		o.OfKey = true
	case len(at.Path) == 0 && len(fault.Path) > 0:
		o = c.Object(refused, at, "%s is sent as %s, which %s", fault.Path[0], fault.Value, fault.Problem)
	case len(at.Path) == 0:
		o = c.Object(refused, at, "the request for %s %s", c.Name(at.Resource), fault.Problem)
	default:
		o = c.Object(refused, at, "%s has the value %s, which %s", at.Label(), fault.Value, fault.Problem)
	}
	if near, _ := spelling.Nearest(fault.Value.Text(), fault.Choices); near != "" && !fault.Value.IsSecret() {
		o.Helpf("did you mean %q?", near)
	} else if kind := fault.Value.Kind(); strings.HasPrefix(fault.Problem, "is not a string") && (kind == ir.BoolKind || fault.Value.IsNumber()) {
		o.Helpf("put it in quotes, or declare its parameter as a string")
	}
	return o
}
