package plan

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// An encoder numbers files and expressions as it meets them. It visits
// everything in a fixed order, which makes the bytes reproducible.
type encoder struct {
	body      body
	folder    string // of the root template
	templates map[*ir.File]bool
	concealed map[*ir.File]*concealedPart
	omitted   omissions
	files     map[*ir.File]index
	exprs     map[*ir.Expr]index
}

func encode(p *Plan) *body {
	program := p.Program
	e := &encoder{
		folder:    path.Dir(program.Root.File.Name()),
		templates: templateFiles(program),
		concealed: concealedParts(p.secrets),
		omitted:   p.omitted,
		files:     map[*ir.File]index{},
		exprs:     map[*ir.Expr]index{},
	}
	b := &e.body
	b.Stack = text(p.Stack)
	for _, m := range sorted(program.Modules, e.name) {
		b.Modules = append(b.Modules, e.module(m.Name, m.Value))
		if m.Value == program.Root {
			b.Root = m.Name
		}
	}
	kept := maps.Clone(program.Data)
	maps.DeleteFunc(kept, func(name, _ string) bool { return p.omitted.data[name] })
	for _, data := range sorted(kept, e.name) {
		b.Data = append(b.Data, named[text]{data.Name, text(data.Value)})
	}
	for _, data := range sorted(p.omitted.data, e.name) {
		b.WithheldData = append(b.WithheldData, data.Name)
	}
	if !p.omitted.isEmpty() {
		b.Folder = text(p.Folder)
	}
	env := program.Environment
	b.Environment = environment{
		Files:      collect.Map(env.Files, e.file),
		Parameters: collect.Map(env.Parameters, e.binding),
		Defaults:   collect.Map(env.Defaults, e.binding),
		Registry:   e.registry(env.Registry),
		Partial:    env.Partial,
	}
	e.setup(p.Setup)
	return b
}

func templateFiles(program *ir.Program) map[*ir.File]bool {
	files := map[*ir.File]bool{}
	for _, m := range program.Modules {
		files[m.File] = true
	}
	return files
}

// sorted returns a map's entries in the order of the names that they are stored by.
func sorted[T any](m map[string]T, name func(string) text) []named[T] {
	list := make([]named[T], 0, len(m))
	for key, v := range m {
		list = append(list, named[T]{name(key), v})
	}
	slices.SortFunc(list, func(a, b named[T]) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// name makes a file's name relative to the root template.
func (e *encoder) name(name string) text {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		name = paths.Relative(e.folder, name)
	}
	return text(name)
}

func (e *encoder) file(f *ir.File) index {
	if f != nil && e.files[f] == 0 {
		stored := file{Name: e.name(f.Name())}
		if e.templates[f] {
			stored.Text = new(text(e.omitted.cuts[f].abridge(f.Text())))
		}
		e.body.Files = append(e.body.Files, stored)
		e.files[f] = index(len(e.body.Files))
	}
	return e.files[f]
}

func (e *encoder) span(s ir.Span) span {
	switch {
	case !s.IsValid():
		return span{}
	case e.templates[s.File]:
		start, end := e.omitted.cuts[s.File].move(s)
		return span{int(e.file(s.File)), start, end}
	case e.concealed[s.File].covers(s.File, s.Start) || e.concealed[s.File].covers(s.File, s.End):
		return span{}
	}
	i := e.file(s.File)
	f := &e.body.Files[i-1]
	start, end := s.File.Position(s.Start), s.File.Position(s.End)
	f.Places = append(f.Places, [2]int{start.Line, start.Column}, [2]int{end.Line, end.Column})
	return span{int(i), len(f.Places) - 2, len(f.Places) - 1}
}

func (e *encoder) expr(x *ir.Expr) index {
	if x == nil || e.exprs[x] != 0 {
		return e.exprs[x]
	}
	stored := expr{Span: e.span(x.Span), Kind: exprKinds[x.Kind]}
	if c := e.omitted.cutAt(x); c != nil {
		stored.Withheld, stored.Rest = true, c.rest
	} else {
		stored.Items = collect.Map(x.Items, e.expr)
		stored.Pairs = collect.Map(x.Pairs, func(p ir.Pair) pair { return pair{text(p.Key), e.span(p.KeySpan), e.expr(p.Value)} })
		if !x.Scalar.IsNull() {
			stored.Scalar = new(e.value(x.Scalar))
		}
	}
	e.body.Exprs = append(e.body.Exprs, stored)
	e.exprs[x] = index(len(e.body.Exprs))
	return e.exprs[x]
}

func (e *encoder) value(v ir.Value) value {
	if v.IsHole() {
		return value{Withheld: true}
	}
	stored := value{Origin: e.span(v.Origin()), Secret: v.IsWhollySecret()}
	switch v.Kind() {
	case ir.BoolKind:
		stored.Bool = new(v.Bool())
	case ir.IntKind:
		stored.Int = v.PythonText()
	case ir.FloatKind:
		stored.Float = strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case ir.StringKind:
		stored.String = new(text(v.Text()))
	case ir.ListKind:
		stored.List = new(append([]value{}, collect.Map(v.Items(), e.value)...))
	case ir.MapKind:
		entries := collect.Map(v.Entries(), func(entry ir.Entry) named[value] { return named[value]{text(entry.Key), e.value(entry.Value)} })
		stored.Map = new(append([]named[value]{}, entries...))
	default:
	}
	return stored
}

func (e *encoder) module(key text, m *ir.Module) module {
	asWritten := func(name string) text { return text(name) }
	return module{
		Key: key, File: e.file(m.File), Document: e.expr(m.Document), Version: m.Version,
		Broken: m.Broken, Partial: m.Partial, Abridged: m.Abridged || e.omitted.cuts[m.File] != nil,
		Faults: collect.Map(m.Faults, e.fault), Description: text(m.Description),
		Parameters: collect.Map(m.Parameters, e.parameter),
		Conditions: collect.Map(m.Conditions, func(c *ir.Condition) declaration { return e.declaration(c.Declaration) }),
		Resources:  collect.Map(m.Resources, e.resource),
		Outputs: collect.Map(m.Outputs, func(o *ir.Output) output {
			return output{e.declaration(o.Declaration), e.expr(o.Value), e.expr(o.Condition), text(o.Description)}
		}),
		Mappings: e.expr(m.Mappings),
		Links:    collect.Map(sorted(m.Links, asWritten), func(l named[string]) named[text] { return named[text]{l.Name, e.name(l.Value)} }),
	}
}

func (e *encoder) declaration(d ir.Declaration) declaration {
	return declaration{text(d.Name), e.span(d.NameSpan), e.expr(d.Body)}
}

func (e *encoder) parameter(p *ir.Parameter) parameter {
	stored := parameter{
		declaration: e.declaration(p.Declaration),
		Kind:        typeKinds[p.Type.Kind], Constraints: collect.Map(p.Type.Constraints, e.constraint), Identifies: text(p.Type.Identifies),
		Default: e.expr(p.Default), Spare: e.omitted.spare[p], Hidden: p.Hidden, Immutable: p.Immutable, Description: text(p.Description),
	}
	if p.Type.Elem != nil {
		stored.Elem = typeKinds[p.Type.Elem.Kind]
	}
	return stored
}

func (e *encoder) constraint(c ir.Constraint) constraint {
	return constraint{
		Kind: string(c.Kind), Min: e.value(c.Min), Max: e.value(c.Max), Step: e.value(c.Step), Offset: e.value(c.Offset),
		Allowed: collect.Map(c.Allowed, e.value), Text: text(c.Text), Description: text(c.Description), Span: e.span(c.Span),
	}
}

func (e *encoder) resource(r *ir.Resource) resource {
	return resource{
		declaration: e.declaration(r.Declaration), Type: text(r.Type), TypeSpan: e.span(r.TypeSpan),
		Properties: e.expr(r.Properties), Metadata: e.expr(r.Metadata), DependsOn: collect.Map(r.DependsOn, e.expr),
		Condition: e.expr(r.Condition), DeletionPolicy: e.expr(r.DeletionPolicy), UpdatePolicy: e.expr(r.UpdatePolicy),
		ExternalID: e.expr(r.ExternalID), Faults: collect.Map(r.Faults, e.fault),
	}
}

func (e *encoder) fault(d ir.Diagnostic) fault {
	return fault{
		Rule: d.Rule, Severity: severities[d.Severity], Message: text(d.Message), Span: e.span(d.Span),
		Label: text(d.Label), Effect: text(d.Effect), Help: text(d.Help),
		Related: collect.Map(d.Related, func(r ir.Related) placed { return placed{e.span(r.Span), text(r.Message)} }),
		Edits:   collect.Map(d.Edits, func(edit ir.Edit) placed { return placed{e.span(edit.Span), text(edit.Text)} }),
	}
}

func (e *encoder) binding(b *ir.Binding) binding {
	at := e.span(b.NameSpan)
	if at == (span{}) { // a name that follows a secret keeps its file, since one that is nowhere is a flag's
		at = e.span(ir.Span{File: b.NameSpan.File})
	}
	return binding{text(b.Name), at, e.value(b.Value)}
}

func (e *encoder) registry(r ir.Registry) registry {
	return registry{
		Mappings: collect.Map(r.Mappings, func(m *ir.Mapping) mapping {
			return mapping{text(m.Name), e.span(m.NameSpan), text(m.Target), e.span(m.TargetSpan), e.name(m.File)}
		}),
		Resources: collect.Map(r.Resources, func(r *ir.ResourceEntry) entry {
			return entry{e.registry(r.Registry), text(r.Name), e.span(r.NameSpan), r.Hooks, r.RestrictedActions}
		}),
	}
}
