package plan

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// decode returns a program that is not bound yet, and what it lacks.
func decode(b *body) (*ir.Program, check.Setup, gaps, error) {
	d := &decoder{gaps: gaps{exprs: map[*ir.Expr]gap{}, data: b.WithheldData}}
	for _, f := range b.Files {
		d.addFile(f)
	}
	for _, x := range b.Exprs {
		d.addExpr(x)
	}
	program := &ir.Program{
		Modules: make(map[string]*ir.Module, len(b.Modules)),
		Data:    textsByName(b.Data),
		Environment: ir.Environment{
			Files:      collect.Map(b.Environment.Files, d.file),
			Parameters: collect.Map(b.Environment.Parameters, d.binding),
			Defaults:   collect.Map(b.Environment.Defaults, d.binding),
			Registry:   d.registry(b.Environment.Registry),
			Partial:    b.Environment.Partial,
		},
	}
	for _, m := range b.Modules {
		program.Modules[string(m.Key)] = d.module(m)
	}
	if program.Root = program.Modules[string(b.Root)]; program.Root == nil {
		d.failf("it has no root template")
	}
	setup := d.setup(b)
	return program, setup, d.gaps, d.err
}

func textsByName(list []named[text]) map[string]string {
	m := make(map[string]string, len(list))
	for _, entry := range list {
		m[string(entry.Name)] = string(entry.Value)
	}
	return m
}

func (d *decoder) module(m module) *ir.Module {
	if !m.Broken && versions.Of(m.Version) == nil {
		d.failf("template version %q is not known", m.Version)
	}
	resources := collect.Map(m.Resources, d.resource)
	for i, r := range resources {
		r.Position = i
	}
	return &ir.Module{
		File: d.file(m.File), Document: d.optional(m.Document), Version: m.Version,
		Broken: m.Broken, Partial: m.Partial, Abridged: m.Abridged, Faults: collect.Map(m.Faults, d.fault), Description: string(m.Description),
		Parameters: collect.Map(m.Parameters, d.parameter),
		Conditions: collect.Map(m.Conditions, func(c declaration) *ir.Condition {
			d.expr(c.Body) // must be there
			return &ir.Condition{Declaration: d.declaration(c)}
		}),
		Resources: resources,
		Outputs:   collect.Map(m.Outputs, d.output),
		Mappings:  d.optional(m.Mappings),
		Links:     textsByName(m.Links),
	}
}

func (d *decoder) declaration(stored declaration) ir.Declaration {
	return ir.Declaration{Name: string(stored.Name), NameSpan: d.span(stored.Span), Body: d.optional(stored.Body)}
}

func (d *decoder) parameter(p parameter) *ir.Parameter {
	t := &ir.Type{Kind: d.typeKind(p.Kind), Constraints: collect.Map(p.Constraints, d.constraint), Identifies: string(p.Identifies)}
	if p.Elem != "" {
		t.Elem = d.typeKind(p.Elem).Plain()
	}
	read := &ir.Parameter{
		Declaration: d.declaration(p.declaration), Type: t, Default: d.optional(p.Default),
		Hidden: p.Hidden, Immutable: p.Immutable, Description: string(p.Description),
	}
	if p.Spare {
		d.expr(p.Body) // must be there
		collect.Put(&d.gaps.spare, read, true)
	}
	return read
}

func (d *decoder) constraint(c constraint) ir.Constraint {
	return ir.Constraint{
		Kind: ir.ConstraintKind(c.Kind), Min: d.value(c.Min), Max: d.value(c.Max), Step: d.value(c.Step), Offset: d.value(c.Offset),
		Allowed: collect.Map(c.Allowed, d.value), Text: string(c.Text), Description: string(c.Description), Span: d.span(c.Span),
	}
}

func (d *decoder) resource(r resource) *ir.Resource {
	return &ir.Resource{
		Declaration: d.declaration(r.declaration), Type: string(r.Type), TypeSpan: d.span(r.TypeSpan),
		Properties: d.optional(r.Properties), Metadata: d.optional(r.Metadata), DependsOn: collect.Map(r.DependsOn, d.expr),
		Condition: d.optional(r.Condition), DeletionPolicy: d.optional(r.DeletionPolicy), UpdatePolicy: d.optional(r.UpdatePolicy),
		ExternalID: d.optional(r.ExternalID), Faults: collect.Map(r.Faults, d.fault),
	}
}

func (d *decoder) output(o output) *ir.Output {
	return &ir.Output{
		Declaration: d.declaration(o.declaration),
		Value:       d.optional(o.Value), Condition: d.optional(o.Condition), Description: string(o.Description),
	}
}

func (d *decoder) fault(f fault) ir.Diagnostic {
	return ir.Diagnostic{
		Rule: f.Rule, Severity: d.severity(f.Severity), Message: string(f.Message), Span: d.span(f.Span),
		Label: string(f.Label), Effect: string(f.Effect), Help: string(f.Help),
		Related: collect.Map(f.Related, func(p placed) ir.Related { return ir.Related{Span: d.span(p.Span), Message: string(p.Text)} }),
		Edits:   collect.Map(f.Edits, func(p placed) ir.Edit { return ir.Edit{Span: d.span(p.Span), Text: string(p.Text)} }),
	}
}

func (d *decoder) binding(b binding) *ir.Binding {
	v := d.value(b.Value)
	if b.Value.Withheld {
		v = withheld(string(b.Name))
	}
	return &ir.Binding{Name: string(b.Name), NameSpan: d.span(b.Span), Value: v}
}

func (d *decoder) registry(r registry) ir.Registry {
	return ir.Registry{
		Mappings: collect.Map(r.Mappings, func(m mapping) *ir.Mapping {
			return &ir.Mapping{
				Name: string(m.Name), NameSpan: d.span(m.Span),
				Target: string(m.Target), TargetSpan: d.span(m.TargetSpan), File: string(m.File),
			}
		}),
		Resources: collect.Map(r.Resources, func(e entry) *ir.ResourceEntry {
			return &ir.ResourceEntry{
				Name: string(e.Name), NameSpan: d.span(e.Span),
				Hooks: e.Hooks, RestrictedActions: e.RestrictedActions, Registry: d.registry(e.registry),
			}
		}),
	}
}
