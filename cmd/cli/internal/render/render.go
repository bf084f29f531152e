// Package render gives a stack's resources and outputs with their final values, in a
// form that may be shown: unknowns are marked, and secrets are masked.
package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

// A Stack holds two maps: by address, and by name.
type Stack struct {
	Resources ir.Value `json:"resources"`
	Outputs   ir.Value `json:"outputs"`
}

// Value returns both as one map.
func (s Stack) Value() ir.Value {
	return ir.Map(ir.Entry{Key: "resources", Value: s.Resources}, ir.Entry{Key: "outputs", Value: s.Outputs})
}

// New renders the resources that wanted is true of. A nested stack appears through its resources.
func New(graph *ir.Graph, wanted func(ir.Address) bool) Stack {
	var resources []ir.Entry
	assembler := &userdata.Assembler{Graph: graph}
	for n := range graph.Nodes() {
		if n.Child == nil && wanted(n.Address) {
			resources = append(resources, ir.Entry{Key: string(n.Address), Value: resource(n, assembler)})
		}
	}
	return Stack{ir.Map(resources...), shown(ir.Map(slices.Clone(graph.Root.Outputs.Entries())...))}
}

func resource(n *ir.Node, assembler *userdata.Assembler) ir.Value {
	properties := shown(inspect.WithoutUnset(n.Schema, n.Properties))
	if part := types.Of(n.Type).Part; (part == trait.Server || part == trait.Launcher) && properties.Kind() == ir.MapKind {
		if text, assembled := userData(assembler, n); assembled {
			properties = properties.With(userdata.Property(n.Properties), ir.String(text))
		}
	}
	if properties.IsNull() {
		properties = ir.Map()
	}
	entries := []ir.Entry{{Key: "type", Value: ir.String(cmp.Or(n.Type, n.Resource.Type))}}
	add := func(applies bool, key string, v ir.Value) {
		if applies {
			entries = append(entries, ir.Entry{Key: key, Value: v})
		}
	}
	add(n.Exists == ir.Maybe, "possible", ir.Bool(true))
	add(inspect.IsOneOfMany(n), "any_member", ir.Bool(true))
	add(!n.ExternalID.IsNull(), "external_id", shown(n.ExternalID))
	add(n.ExternalID.IsNull() && n.DeletionPolicy != "Delete", "deletion_policy", ir.String(n.DeletionPolicy))
	add(true, "properties", properties)
	add(!n.Metadata.IsNull(), "metadata", shown(n.Metadata))
	return ir.Map(entries...)
}

// shown returns a value that is known and holds no secret.
func shown(v ir.Value) ir.Value {
	switch {
	case v.IsWhollySecret():
		return ir.String(aroundSecrets(v))
	case v.IsPoisoned() && v.IsHole():
		return ir.String("«invalid»")
	case v.IsHole():
		var text strings.Builder
		for _, part := range v.Parts() {
			if part.IsHole() {
				text.WriteString(ir.Gap(part.Sources()...))
			} else {
				text.WriteString(shown(part).Text())
			}
		}
		return ir.String(text.String())
	}
	return v.MapChildren(shown)
}

// aroundSecrets puts a text that is secret only for what went into it together again, with
// masks in those places. Any other secret is one mask.
func aroundSecrets(v ir.Value) string {
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Parameter != nil && step.Parameter.Hidden {
			return ir.Mask
		}
	}
	if !v.Inputs().IsSecret() {
		return ir.Mask
	}
	inserted := func(part ir.Value) string { return function.Inserted(shown(part)).Text() }
	if template, params, ok := function.Replaced(v); ok {
		var result strings.Builder
		text, done := inserted(template), 0
		function.Placeholders(text, params, func(start int, key string) {
			result.WriteString(text[done:start] + inserted(params.Get(key)))
			done = start + len(key)
		})
		return result.String() + text[done:]
	}
	if delimiter, items, ok := function.Joined(v); ok && !slices.ContainsFunc(v.Inputs().Items()[1:], isOpaque) {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = inserted(item)
		}
		return strings.Join(texts, inserted(delimiter))
	}
	return ir.Mask
}

// isOpaque reports whether not even the length of a list may be told.
func isOpaque(list ir.Value) bool { return list.IsHole() || list.IsWhollySecret() }
