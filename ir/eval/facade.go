package eval

import (
	"fmt"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// checkFacade holds a provider template to the interface of the type whose name
// it has taken.
func (n *node) checkFacade(f frame, name string) {
	r, mapping := n.stack.run, n.Mappings[len(n.Mappings)-1]
	if n.Provider == nil || r.module(n.Provider).isIncomplete() {
		return
	}
	var properties *ir.Type
	var attributes []string
	switch facade := n.stack.registry.Facade(name, n.name(), mapping); {
	case facade.Type != nil:
		properties, attributes = facade.Type.Properties, facade.Type.Attributes.FieldNames()
	case r.lookup(facade.File) != nil && library.TypeOf(facade.File) == "":
		other := r.module(r.program.Modules[facade.File])
		properties, attributes = r.providerSchema(other), names(other.outputs)
	}
	if properties == nil {
		return
	}
	for _, gap := range facadeGaps(r.module(n.Provider), r.providerSchema(r.module(n.Provider)), properties, attributes) {
		d := ir.Errorf(ruleFacade, mapping.TargetSpan, "%s cannot stand in for %s: %s", n.templateName(), name, gap.Message)
		d = d.Also(gap.Span, "it is declared here").Also(n.Resource.TypeSpan, "the type is used here")
		f.fail(function.Validated, d.Helpf("give the template the type's whole interface, or map it under a name of its own"))
	}
}

func facadeGaps(provider *module, own, facade *ir.Type, attributes []string) []ir.Related {
	var gaps []ir.Related
	gap := func(at ir.Span, format string, args ...any) {
		gaps = append(gaps, ir.Related{Span: at, Message: fmt.Sprintf(format, args...)})
	}
	for _, want := range facade.Fields {
		kind := want.Type.Kind
		if kind == ir.IntegerType {
			kind = ir.NumberType
		}
		switch have := own.Field(want.Name); {
		case have == nil && want.Required:
			gap(ir.Span{}, "it lacks a parameter for the required property %q", want.Name)
		case have != nil && have.Type.Kind != ir.AnyType && asProperty(have.Type.Kind) != asProperty(kind):
			gap(have.Span, "its parameter %q is a %s, but the property is a %s", want.Name, have.Type.Kind, want.Type.Kind)
		}
	}
	for _, have := range own.Fields {
		if have.Required && facade.Field(have.Name) == nil {
			gap(have.Span, "its parameter %q has no default, and the type has no such property", have.Name)
		}
	}
	missing := collect.Where(attributes, func(name string) bool { return name != "show" && provider.outputs[name] == nil })
	if len(missing) > 0 {
		gap(ir.Span{}, "it lacks an output for %s", phrase.List(missing))
	}
	return gaps
}

func asProperty(kind ir.TypeKind) ir.TypeKind {
	if kind == ir.JSONType {
		return ir.MapType
	}
	return kind
}
