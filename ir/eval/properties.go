package eval

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// conform checks the node's properties against its schema and converts them.
func (n *node) conform(f frame) {
	n.Given = types.WithSecret(n.Type, n.Given)
	n.Properties = n.Given
	var translations []schemas.Translation
	switch {
	case n.opaque():
		return
	case n.kind != nil && n.kind.Placeholder || n.external: // Heat never reads them
		n.Properties = ir.Map()
		return
	case n.Provider != nil:
		n.Schema = n.stack.run.providerSchema(n.stack.run.module(n.Provider))
	default:
		n.Schema, translations = n.kind.Properties, n.kind.Translations
	}
	if narrow := n.traits().Schema; narrow != nil {
		n.Schema = narrow(n.Schema, n.Given)
	}
	if n.Schema == nil {
		return
	}
	if n.Provider != nil {
		n.hideArguments()
	}
	if n.isHostable() {
		n.checkHosting(f)
	}
	if call := n.Resource.Properties.Call(); call != nil && !n.member {
		d := ir.Errorf(ruleDefinition, call.NameSpan, "properties must be a map that is written out, not the result of %s", call.Function)
		n.Properties = f.fail(function.Validated, d.Helpf("use the function for each property"))
		n.Given = n.Properties
		return
	}
	n.Properties = n.check(f, n.Schema, translations, n.Given, n.Resource.Properties)
	n.inheritDescription()
	if f.unit.sawIf && f.checksUnused() {
		n.checkBranches(f, translations)
	}
	if !n.UpdatePolicy.IsNull() {
		schema := &ir.Type{Kind: ir.MapType, Fields: []*ir.Field{}}
		if n.kind != nil && n.kind.UpdatePolicy != nil {
			schema = n.kind.UpdatePolicy
		}
		n.UpdatePolicy = n.check(f, schema, nil, n.UpdatePolicy, n.Resource.UpdatePolicy)
	}
}

func (n *node) check(f frame, schema *ir.Type, translations []schemas.Translation, given ir.Value, written *ir.Expr) ir.Value {
	converted, faults := conform.Properties(schema, translations, given)
	for _, fault := range faults {
		// A group of none is often given empty values for what it does not need.
		if n.member && n.Exists == ir.No && fault.Constraint != nil {
			continue
		}
		d := n.propertyFault(fault, written)
		if fault.Rule == rulename.MissingProperty && n.Provider != nil && !n.IsLibrary() && fault.Field != nil {
			d.Help += ", or give it to every user of the template under parameter_defaults"
			d.Cause = ir.Cause{Text: "that leave it out", Span: fault.Field.Span}
			if n.mayComeLater(fault.Field) {
				d = d.AtMost(ir.Warning).Helpf("pass it, or give it under parameter_defaults when you apply")
			}
		}
		if fault.Rule == rulename.MissingProperty && n.Resource.ExternalID != nil && len(fault.Path) == 0 {
			d = n.emptyExternalID()
		}
		f.fail(function.Evaluated, d)
	}
	return converted
}

// emptyExternalID is the cause when a resource that was meant to exist already lacks its properties.
func (n *node) emptyExternalID() ir.Diagnostic {
	e := n.Resource.ExternalID
	d := ir.Errorf(rulename.MissingProperty, e.Span, "external_id is empty, so Heat makes %q itself, and it lacks a required property", n.name())
	if origin := n.stack.early(e).Origin(); !e.Span.Contains(origin) {
		d = d.Also(origin, "the value comes from here")
	}
	return d.Helpf("give the id of an object that exists, or add the properties for making one")
}

// inheritDescription gives a description property that is left out the
// resource's own description, where Heat does.
func (n *node) inheritDescription() {
	const key = "description"
	text := n.Resource.Body.Get(key).Data()
	if text.Kind() != ir.StringKind || n.Provider != nil || n.Properties.Kind() != ir.MapKind {
		return
	}
	if field := n.Schema.Field(key); field != nil && field.UpdateAllowed && n.Properties.Get(key).IsNull() {
		n.Properties = n.Properties.With(key, text)
	}
}

// checkBranches checks what each side of an if would give the properties.
func (n *node) checkBranches(f frame, translations []schemas.Translation) {
	for _, side := range []ir.Truth{ir.Yes, ir.No} {
		trial := f.unused()
		trial.prefer, trial.unit.quiet = side, true
		_, faults := conform.Properties(n.Schema, translations, n.tried(trial, translations))
		for _, fault := range faults {
			// Taking one side of every if may join values that never meet.
			if fault.Rule != rulename.PropertyConflict && fault.Rule != rulename.MissingProperty {
				f.warn(n.propertyFault(fault, n.Resource.Properties))
			}
		}
	}
}

// tried evaluates the properties for checkBranches, but for those that fit whatever is in them.
func (n *node) tried(f frame, translations []schemas.Translation) ir.Value {
	written := n.Resource.Properties
	if written == nil || written.Kind != ir.MapExpr || len(translations) > 0 {
		return f.value(written)
	}
	var entries []ir.Entry
	for _, pair := range written.Pairs {
		if field := n.Schema.Field(pair.Key); field != nil && alwaysFits(pair.Value, field) {
			entries = append(entries, ir.Entry{Key: pair.Key, Value: ir.Unknown(field.Type)})
		} else if v, there := f.item(pair.Value); there != ir.No {
			entries = append(entries, ir.Entry{Key: pair.Key, Value: v})
		}
	}
	return ir.Map(entries...).At(written.Span)
}

func alwaysFits(e *ir.Expr, field *ir.Field) bool {
	t, kind := field.Type, ir.AnyType
	switch call, isCall := e.Term.(*ir.Call); {
	case t.Fields != nil || t.Elem != nil || len(t.Constraints) > 0 || field.NotImplemented:
		return false
	case isCall:
		kind = call.Result.Kind
	case e.Term == nil && e.Kind == ir.MapExpr:
		kind = ir.MapType
	case e.Term == nil && e.Kind == ir.ListExpr:
		kind = ir.ListType
	}
	return t.Kind == ir.AnyType || (kind == ir.MapType || kind == ir.ListType) && (t.Kind == kind || t.Kind == ir.JSONType)
}

// checked returns the given properties, with poison for those found faulty, so
// that the nested stack does not report them again.
func (n *node) checked() ir.Value {
	given := n.Given
	if !n.Properties.IsPoisoned() || n.Schema == nil {
		return given
	}
	faulty := collect.Where(given.Entries(), func(e ir.Entry) bool { return n.Properties.Get(e.Key).IsPoisoned() || n.Schema.Field(e.Key) == nil })
	return given.WithAll(collect.Map(faulty, func(e ir.Entry) ir.Entry { return ir.Entry{Key: e.Key, Value: ir.Poison()} }))
}
