package engine

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

// This file has what the heat backend shares with the engine, so that all backends judge alike.

// CheckName holds a stack's name to Heat's rule.
func CheckName(stack string) error { return checkName(stack) }

// Mask hides in a message the secrets that the values hold.
func Mask(message string, values ...ir.Value) string { return secretsIn(values...).mask(message) }

// Taint marks the strings in v that repeat a secret of the values.
func Taint(v ir.Value, values ...ir.Value) ir.Value { return secretsIn(values...).taint(v) }

// Survives reports whether a node's attribute keeps its value through an update of these properties.
func Survives(n *ir.Node, attribute string, changed []string) bool {
	return survives(n.Schema, n.Type, attribute, changed)
}

// ReplacedByPolicy names the properties that another property says to replace for.
func ReplacedByPolicy(n *ir.Node, before ir.Value, changed []string) []string {
	return replacedByPolicy(n, provider.Change{Before: before, Changed: changed})
}
