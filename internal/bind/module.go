package bind

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// A binder gives the expressions of one module their terms.
type binder struct {
	module     *ir.Module
	version    *versions.Version
	parameters map[string]*ir.Parameter
	conditions map[string]*ir.Condition
	resources  map[string]*ir.Resource
	copies     map[*ir.Expr]*ir.Expr // of the expressions in conditions
}

// Module sets the terms, Calls and Uses of a module that is not shared yet. It goes
// by the document, so that the names in a faulty declaration are found too.
func Module(m *ir.Module) {
	b := &binder{
		module: m, version: Version(m),
		parameters: ir.ByName(m.Parameters), conditions: ir.ByName(m.Conditions), resources: ir.ByName(m.Resources),
	}
	word := b.version.Word
	for _, group := range m.Document.Get("parameter_groups").OneOrMany() {
		b.useAll(ir.ListsParameter, group.Get("parameters"))
	}
	for _, pair := range m.Document.Get(word("conditions")).Entries() {
		if bound, c := b.condition(pair.Value), b.conditions[pair.Key]; c != nil {
			replace(&c.Body, bound)
		}
	}
	for _, pair := range m.Document.Get(word("resources")).Entries() {
		b.useAll(ir.NamesResource, pair.Value.Get(word("depends_on")))
		if bound := b.declaration(pair.Value); bound != nil && b.resources[pair.Key] != nil {
			replace(&b.resources[pair.Key].Condition, bound)
		}
	}
	outputs := ir.ByName(m.Outputs)
	for _, pair := range m.Document.Get(word("outputs")).Entries() {
		if bound, o := b.declaration(pair.Value), outputs[pair.Key]; o != nil {
			replace(&o.Condition, bound)
		}
	}
}

// Expression sets the terms of an expression that is in no template.
func Expression(e *ir.Expr, version *versions.Version) *ir.Expr {
	return (&binder{module: &ir.Module{}, version: version}).value(e)
}

// Version returns a module's version, or the newest if it has none.
func Version(m *ir.Module) *versions.Version {
	if v := versions.Of(m.Version); v != nil {
		return v
	}
	return slices.MaxFunc(versions.All(), func(a, b *versions.Version) int { return cmp.Compare(a.Date, b.Date) })
}

// IsCall reports whether an expression outside a condition calls a function, even
// one that the version rejects.
func IsCall(e *ir.Expr, version *versions.Version) bool {
	return len(e.Pairs) == 1 && version.Knows(e.Pairs[0].Key)
}

// HasCall reports whether data would call a function at any depth, if it were an expression.
func HasCall(v ir.Value, version *versions.Version) bool {
	entries := v.Entries()
	return len(entries) == 1 && version.Knows(entries[0].Key) ||
		slices.ContainsFunc(entries, func(e ir.Entry) bool { return HasCall(e.Value, version) }) ||
		slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return HasCall(item, version) })
}

// IsConditionCall is like IsCall, inside a condition.
func IsConditionCall(e *ir.Expr, version *versions.Version) bool {
	return IsCall(e, version) || len(e.Pairs) == 1 && slices.Contains(version.ConditionFunctions, e.Pairs[0].Key)
}

// Link returns the file that a pair names, and whether it names it as a type. Heat's
// client follows these two keys wherever they are, even in data.
func Link(pair ir.Pair) (path string, isType, found bool) {
	if isType = pair.Key == "type"; !isType && pair.Key != "get_file" {
		return "", false, false
	}
	path, found = pair.Value.Text()
	return path, isType, found && (!isType || IsTemplate(path))
}

// replace puts a bound condition in the place of a declaration's, unless that is faulty.
func replace(declared **ir.Expr, bound *ir.Expr) {
	if *declared != nil && (*declared).Kind != ir.BadExpr && bound != nil {
		*declared = bound
	}
}

// declaration binds the body of a resource or an output, and returns its condition.
func (b *binder) declaration(body *ir.Expr) *ir.Expr {
	key := b.version.Word("condition")
	if body.Pair(key) == nil {
		b.value(body)
		return nil
	}
	for _, pair := range body.Pairs {
		if pair.Key != key {
			b.value(pair.Value)
		}
	}
	return b.condition(body.Get(key))
}

// value binds an expression outside a condition, in place.
func (b *binder) value(e *ir.Expr) *ir.Expr {
	switch {
	case e.Term != nil: // an alias of one that is bound
	case IsCall(e, b.version):
		b.call(e, false)
	default:
		for _, item := range e.Items {
			b.value(item)
		}
		for _, pair := range e.Pairs {
			b.value(pair.Value)
		}
	}
	return e
}

// condition binds an expression that must hold, where a scalar names a condition.
func (b *binder) condition(e *ir.Expr) *ir.Expr {
	if e.Kind != ir.ScalarExpr || e.IsNull() || e.Scalar.Kind() == ir.BoolKind {
		return b.inCondition(e)
	}
	named := *e
	named.Term = &ir.ConditionRef{Condition: b.conditions[e.Scalar.Text()]}
	b.use(ir.TestsCondition, &named)
	return &named
}

// inCondition binds a copy of a part of a condition. Conditions have functions of
// their own, and through an alias the same text may be data somewhere else.
func (b *binder) inCondition(e *ir.Expr) *ir.Expr {
	if bound := b.copies[e]; bound != nil || e.Kind == ir.ScalarExpr {
		return cmp.Or(bound, e)
	}
	bound := &ir.Expr{Kind: e.Kind, Span: e.Span, Pairs: slices.Clone(e.Pairs)}
	if collect.Put(&b.copies, e, bound); IsConditionCall(e, b.version) {
		b.call(bound, true)
		return bound
	}
	for _, item := range e.Items {
		bound.Items = append(bound.Items, b.inCondition(item))
	}
	for i, pair := range e.Pairs {
		bound.Pairs[i].Value = b.inCondition(pair.Value)
	}
	return bound
}

func (b *binder) use(kind ir.UseKind, name *ir.Expr, path ...*ir.Expr) {
	b.module.Uses = collect.Push(b.module.Uses, ir.Use{Kind: kind, Name: name, Path: path})
}

func (b *binder) useAll(kind ir.UseKind, names *ir.Expr) {
	for _, name := range names.OneOrMany() {
		b.use(kind, name)
	}
}
