package accept

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// Stores objects to text that the usual database does not hold: MySQL, with three bytes to a character.
// It looks at the fields, and at the items and values in them.
func (c *Check) Stores(fields ...Field) {
	const lastStored = 0xFFFF
	for _, f := range fields {
		if strings.ContainsFunc(f.Text(), func(r rune) bool { return r > lastStored }) {
			c.Doubt(f, "%s has an emoji or another character that %s's database may not hold", f.Label(), c.service).Helpf("leave it out")
		}
		c.Stores(f.Elements()...)
		for _, e := range f.Entries() {
			c.Stores(f.child(e.Key, e.Value))
		}
	}
}

// Stored returns the check that calls [Check.Stores] on some properties.
func Stored(keys ...string) func(*Check) {
	return func(c *Check) {
		for _, key := range keys {
			c.Stores(c.Key(key))
		}
	}
}

// LooksUp objects to an empty string in properties whose constraint has Heat look the value up.
func (c *Check) LooksUp(properties Field, keys ...string) {
	for _, key := range keys {
		if v := properties.Get(key); v.Kind() == ir.StringKind && !v.Truthy() {
			c.Object(c.ByHeat, properties.Key(key), "%s is empty, which Heat does not take for left out", key).
				Causes("Heat looks for one with an empty name, and refuses the stack").
				Helpf("name one, or leave it out if it is optional; from version 2021-04-16 on, an if with two arguments does that")
		}
	}
}

// LookedUp returns the check that calls [Check.LooksUp] on some properties.
func LookedUp(keys ...string) func(*Check) {
	return func(c *Check) { c.LooksUp(c.Field, keys...) }
}
