package engine

import (
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/secret"
)

// This file has what the heat backend shares with the engine, so that all backends judge alike.

// Mask hides in a message the secrets that the values hold.
func Mask(message string, values ...ir.Value) string { return secret.In(values...).Mask(message) }

// Taint marks the strings in v that repeat a secret of the values.
func Taint(v ir.Value, values ...ir.Value) ir.Value { return secret.In(values...).Taint(v) }

// Survives reports whether a node's attribute keeps its value through an update of these properties.
func Survives(n *ir.Node, attribute string, changed []string) bool {
	return types.Survives(n, attribute, changed)
}

// ReplacedByPolicy names the properties that another property says to replace for.
func ReplacedByPolicy(n *ir.Node, before ir.Value, changed []string) []string {
	if update := types.Of(n.Type).Update; update != nil {
		return update(trait.Change{Before: before, After: n.Properties, Changed: changed}).Replaces
	}
	return nil
}

// ImmutableProperty refuses a change to a property, or warns of one that is in doubt.
func ImmutableProperty(n *ir.Node, name string, doubtful bool) ir.Diagnostic {
	if doubtful {
		return ir.Warningf("immutable", n.Place(name), "%s of %q may change, and it is immutable", name, n.Address)
	}
	return ir.Errorf("immutable", n.Place(name), "%s of %q is immutable, so it cannot change", name, n.Address).
		Helpf("restore the value, or give the resource another name to have a new one made")
}

// Forbidden refuses a change of a kind that the run forbids.
func Forbidden(c runtime.Change, span ir.Span) ir.Diagnostic {
	return ir.Errorf("forbidden-change", span, "%s, and this run forbids %s", fate(c), c.Action)
}

// Restricted refuses a change that the restricted_actions of a resource, or of a stack around it, do not allow.
func Restricted(c runtime.Change, span ir.Span, by ir.Address) ir.Diagnostic {
	return ir.Errorf("restricted-action", span, "%s, which the restricted_actions of %q do not allow", fate(c), by).
		Helpf("undo the change, or lift the restriction in the resource_registry")
}

func fate(c runtime.Change) string {
	verb := "would be"
	if c.Possible {
		verb = "may be"
	}
	text := fmt.Sprintf("%q %s %sed", c.Address, verb, strings.TrimSuffix(string(c.Action), "e"))
	if len(c.Because) > 0 {
		text += " because of " + strings.Join(c.Because, ", ")
	}
	return text
}
