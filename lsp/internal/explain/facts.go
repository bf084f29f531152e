package explain

import (
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// This file puts a schema into words, as the items of a list.

func typeName(t *ir.Type) string {
	if t.Elem != nil && t.Elem.Kind != ir.AnyType {
		return "list of " + typeName(t.Elem)
	}
	return t.Kind.String()
}

func propertyFacts(field *ir.Field) (facts []string) {
	if field.Required {
		facts = append(facts, "Required")
	}
	if !field.Default.IsNull() {
		facts = append(facts, "Default: "+code(field.Default.String()))
	}
	return append(facts, constraints(field.Type)...)
}

func effectOfChange(typeName string, field *ir.Field) string {
	policy := types.Of(typeName).Policies[field.Name]
	switch {
	case field.Immutable:
		return "A change is refused"
	case policy != "":
		return fmt.Sprintf("A change **%s** the server, unless %s says otherwise", policy, code(field.Name+"_update_policy"))
	case field.UpdateAllowed:
		return "A change is made in place"
	}
	return "A change **replaces** the resource"
}

func support(s ir.Support) []string {
	if s.Status == "" {
		return nil
	}
	fact := "Status in Heat: " + text(strings.ToLower(s.Status))
	if s.Substitute != "" {
		fact += "; use " + code(s.Substitute)
	}
	return []string{fact}
}

func constraints(t *ir.Type) (facts []string) {
	for _, c := range t.Constraints {
		switch c.Kind {
		case ir.Range:
			facts = append(facts, "Range: "+text(conform.Bounds(&c)))
		case ir.Length:
			facts = append(facts, "Length: "+text(conform.Bounds(&c)))
		case ir.Modulo:
			facts = append(facts, fmt.Sprintf("A multiple of %s, plus %s", code(c.Step.String()), code(c.Offset.String())))
		case ir.AllowedValues:
			values := collect.Map(c.Allowed, func(v ir.Value) string { return code(v.String()) })
			facts = append(facts, "One of "+strings.Join(values, ", "))
		case ir.AllowedPattern:
			facts = append(facts, "Matches "+code(c.Text))
		case ir.Custom:
			facts = append(facts, "Must be a valid "+code(c.Text))
		}
	}
	if t.Elem != nil {
		for _, fact := range constraints(t.Elem) {
			facts = append(facts, "Each item: "+strings.ToLower(fact[:1])+fact[1:])
		}
	}
	return facts
}
