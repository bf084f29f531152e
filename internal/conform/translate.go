package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// A move records that a property's value was written under other keys.
type move struct {
	name    string
	written []string
}

// keyOf returns the key that a rule of this kind acts on, if it is one of the current map.
func (c *checker) keyOf(rule *schemas.Translation, kind schemas.TranslationRule) (key string, ok bool) {
	if rule.Rule != kind {
		return "", false
	}
	rest := rule.Path
	for _, s := range c.path {
		if s.item {
			continue
		}
		if len(rest) == 1 || rest[0] != s.key {
			return "", false
		}
		rest = rest[1:]
	}
	return rest[0], len(rest) == 1
}

// translate applies the rules that replace and delete keys of the current map.
func (c *checker) translate(t *ir.Type, given ir.Value) (ir.Value, []move) {
	var moves []move
	for i := range c.rules {
		rule := &c.rules[i]
		key, ok := c.keyOf(rule, schemas.Replace)
		if !ok {
			continue
		}
		from := rule.From[len(rule.Path)-1:]
		if _, found := given.Lookup(from[0]); !found {
			continue
		}
		if v, moved := c.replace(t, given, from, key); moved {
			given, moves = given.With(key, v), append(moves, move{key, from})
		}
		if len(from) == 1 {
			given = given.Without(from[0])
		}
	}
	for i := range c.rules {
		// The old property of an add rule is checked first, and add deletes it.
		if key, ok := c.keyOf(&c.rules[i], schemas.Delete); ok && !c.isAdded(key) {
			if _, found := given.Lookup(key); found {
				given = given.Without(key)
			}
		}
	}
	return given, moves
}

// replace returns the value that key takes from an old property, if it takes one.
func (c *checker) replace(t *ir.Type, given ir.Value, from []string, key string) (ir.Value, bool) {
	old := given.Get(from...)
	current, found := given.Lookup(key)
	switch {
	case old.IsNull():
		// At the top, Heat converts the null first, so it satisfies required.
		return old, !found && len(c.path) == 0
	case python.Truth(current) != ir.Yes:
		return old, true
	case python.Truth(old) != ir.Yes:
		// Even an empty old value wins in Heat.
		return old, python.Truth(old) == ir.No
	}
	return c.conflict(t, old, from, key), true
}

func (c *checker) conflict(t *ir.Type, old ir.Value, from []string, key string) ir.Value {
	name := c.name(key)
	c.enterKeys(from...)
	defer c.leave(len(from))
	fault := c.report(rulename.PropertyConflict, old, "%s was replaced by %q, and both are set", c.subject(), name)
	fault.AtKey, fault.Field = true, t.Field(from[0])
	fault.Help = fmt.Sprintf("keep only %s", key)
	return ir.Poison()
}

// addedFrom returns the name of the property whose value an add rule appends.
func addedFrom(template ir.Value) string {
	for v := range template.Scalars() {
		if name, ok := strings.CutPrefix(v.Text(), "$"); ok {
			return name
		}
	}
	return ""
}

func (c *checker) isAdded(key string) bool {
	return slices.ContainsFunc(c.rules, func(rule schemas.Translation) bool {
		return rule.Rule == schemas.Add && addedFrom(rule.Value) == key
	})
}

// add applies the add rules to the converted form of the given map. Heat makes
// such a rule only if the old property is set and not empty. It means to append,
// but Translation.add fails on the items of a list that was given too.
func (c *checker) add(t *ir.Type, given, result ir.Value) ir.Value {
	for i := range c.rules {
		key, ok := c.keyOf(&c.rules[i], schemas.Add)
		if !ok {
			continue
		}
		source := addedFrom(c.rules[i].Value)
		old := result.Get(source)
		if python.Truth(old) == ir.No {
			continue
		}
		list := substitute(c.rules[i].Value, old).Like(old)
		if _, both := given.Lookup(key); both {
			list = result.Get(key)
			if python.Truth(old) == ir.Yes && list.Kind() != ir.PoisonKind {
				list = c.conflict(t, old, []string{source}, key)
			}
		}
		result = result.Without(source).With(key, list)
	}
	return result
}

func substitute(template, old ir.Value) ir.Value {
	if strings.HasPrefix(template.Text(), "$") {
		return old
	}
	return template.MapChildren(func(v ir.Value) ir.Value { return substitute(v, old) })
}
