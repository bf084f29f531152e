// Package service reports what the services behind Heat refuse. The checks are with the
// types, under internal/types, since sim runs them too.
package service

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/internal/resource"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/schemas"
	_ "github.com/hotc-project/hotc/internal/types" // they define the checks
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Objections.Define(rule.Rule{
	Name:     accept.Rule,
	Summary:  "a value that Heat passes on, and that the service behind it refuses",
	Severity: ir.Error,
	Run:      Report(accept.Rule),
})

// Report returns the function of a rule that reports the objections under its name.
func Report(name string) func(*rule.Pass) {
	return func(pass *rule.Pass) {
		for _, f := range findings.Of(pass)[name] {
			property.Report(pass, f.node, f.sure, f.Diagnostic)
		}
	}
}

type finding struct {
	ir.Diagnostic
	node *ir.Node
	sure ir.Truth
}

var findings = rule.Fact[map[string][]finding]{Compute: func(pass *rule.Pass) map[string][]finding {
	byRule := map[string][]finding{}
	stack, checked := stackOf(pass)
	for _, r := range checked {
		for _, o := range stack.Objections(r) {
			byRule[o.Rule] = append(byRule[o.Rule], describe(pass.Graph, r, o))
		}
	}
	return byRule
}}

// stackOf returns what the checks can see, and the resources to check.
func stackOf(pass *rule.Pass) (stack *accept.Stack, checked []*accept.Resource) {
	g := pass.Graph
	stack = &accept.Stack{
		Cloud:    pass.Target,
		Partial:  property.HasHiddenParts.Of(pass),
		Name:     func(r *accept.Resource) string { return property.Name(g.Node(r.Address)) },
		Together: func(a, b *accept.Resource) ir.Truth { return property.Together(g.Node(a.Address), g.Node(b.Address)) },
		Beside: func(r *accept.Resource, name string) (string, bool) {
			if sibling := g.Node(r.Address.Parent().Child(name)); sibling != nil {
				return sibling.Type, true
			}
			return "", false
		},
		Waits: func(a, b *accept.Resource) bool {
			later, earlier := property.Branches(g.Node(a.Address), g.Node(b.Address))
			return slices.ContainsFunc(later.Edges, func(e ir.Edge) bool { return e.To == earlier && e.Guard == nil })
		},
	}
	if stack.ByHeat = ir.Maybe; pass.Backend != nil {
		stack.ByHeat = ir.TruthOf(pass.Backend.UsesHeat)
	}
	if pass.Target != nil {
		stack.Flavors = pass.Target.Flavors
	}
	for n := range g.Nodes() {
		base := schemas.Base(n.Type)
		if !property.IsMade(n) || !accept.Sees(base) {
			continue
		}
		r := &accept.Resource{Type: base, Address: n.Address, Reference: ir.Reference(n.Address), Properties: n.Properties, Given: n.Given.Keys()}
		stack.Add(r)
		if property.IsSound(n) && !resource.HasBadCombination(pass, n) { // the service never hears of what Heat refuses
			checked = append(checked, r)
		}
	}
	return stack, checked
}

func describe(g *ir.Graph, r *accept.Resource, o *accept.Objection) finding {
	field := func(f accept.Field) property.Field {
		return property.FieldOf(g.Node(f.Resource.Address), f)
	}
	f := finding{Diagnostic: field(o.At).Findingf("%s", o.Message), node: g.Node(r.Address), sure: ir.Maybe}
	if o.Certain {
		f.sure = ir.Yes
	}
	if o.OfKey {
		f.Span = field(o.At).KeyPlace()
	}
	if o.Was != "" && f.Span.Text() == o.Was {
		f.Edits = []ir.Edit{{Span: f.Span, Text: o.Becomes}}
	}
	for _, note := range o.Notes {
		f.Diagnostic = annotate(f.Diagnostic, field(o.At).Node, field(note.At), note.Message)
		f.sure = min(f.sure, property.Together(f.node, g.Node(note.At.Resource.Address)))
	}
	f.Effect, f.Help = o.Effect, o.Help
	return f
}

// annotate adds a note to a finding at a node. Where one line makes both resources, it shows what repeats that line.
func annotate(d ir.Diagnostic, at *ir.Node, note property.Field, message string) ir.Diagnostic {
	if note.Node == at || note.Place() != d.Span {
		return note.Note(d, "%s", message)
	}
	other, _ := property.Branches(note.Node, at)
	if other.Stack.Module == nil {
		return d.Also(other.Stack.Parent.Resource.NameSpan, "each member of this group has one")
	}
	return d.Also(other.Resource.NameSpan, "%s has the other", property.Name(other))
}
