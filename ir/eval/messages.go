package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// propertyFault places a fault in a node's properties. A value that breaks a
// constraint is shown where it was set, with its way down; any other fault
// belongs to the property itself.
func (n *node) propertyFault(fault conform.Fault, written *ir.Expr) ir.Diagnostic {
	if d, is := n.stack.run.missedCallAt(fault); is {
		return d
	}
	d := diagnostic(fault, n.faultPlace(fault, written))
	if origin := fault.Value.Origin(); fault.Constraint != nil && !fault.AtKey {
		d = withTrail(d, fault.Value)
	} else if !fault.AtKey && fault.Rule != rulename.MissingProperty && !d.Span.Contains(origin) && !origin.Contains(d.Span) {
		d = d.Also(origin, "the value comes from here")
	}
	if n.Provider != nil {
		d = n.withMappings(d)
	}
	switch {
	case fault.Constraint != nil:
		d = d.Also(fault.Constraint.Span, "required here")
	case fault.Field != nil:
		d = d.Also(fault.Field.Span, "declared here")
	case fault.AtKey && n.Provider != nil && len(fault.Path) == 1:
		d.Label = n.templateName() + " has no such parameter"
	}
	if fault.AtKey {
		d = d.Suggest(fault.Path[len(fault.Path)-1], fault.Candidates)
	}
	return d
}

func (n *node) faultPlace(fault conform.Fault, written *ir.Expr) ir.Span {
	if owner := n.Owner(); owner != n.Node && len(fault.Path) > 0 {
		fault.Path = append([]string{n.OwnersProperty(fault.Path[0])}, fault.Path[1:]...)
		written = owner.Resource.Properties
	}
	if fault.AtKey {
		last := len(fault.Path) - 1
		if parent, _ := written.Descend(fault.Path[:last]...); parent.Pair(fault.Path[last]) != nil {
			return parent.Pair(fault.Path[last]).KeySpan
		}
	}
	at, whole := written.Descend(fault.Path...)
	switch origin := fault.Value.Origin(); {
	case whole && len(fault.Path) > 0:
		return at.Span
	case fault.Rule != rulename.MissingProperty && at.Place().Contains(origin): // inside an if or a repeat
		return origin.Or(n.Resource.NameSpan)
	case at == written:
		return n.Resource.NameSpan
	}
	return at.Place().Or(n.Resource.NameSpan)
}

func parameterFaults(p *ir.Parameter, faults []conform.Fault) []ir.Diagnostic {
	return collect.Map(faults, func(fault conform.Fault) ir.Diagnostic {
		d := withTrail(diagnostic(fault, fault.Value.Origin().Or(p.NameSpan)), fault.Value)
		if fault.Constraint != nil {
			d = d.Also(fault.Constraint.Span, "required here")
		} else if !p.Body.Place().Contains(d.Span) && d.Span != p.NameSpan {
			d = d.Also(p.NameSpan, "declared here")
		}
		return d
	})
}

func diagnostic(fault conform.Fault, at ir.Span) ir.Diagnostic {
	return ir.Diagnostic{Rule: fault.Rule, Severity: fault.Severity, Span: at, Message: fault.Message, Help: fault.Help}
}

// withTrail moves d to where the value was set, and lists the places it passed.
func withTrail(d ir.Diagnostic, v ir.Value) ir.Diagnostic {
	places := inspect.Way(v)
	if len(places) < 2 {
		return d
	}

	if !d.Span.Contains(places[len(places)-1]) && !slices.Contains(places, d.Span) {
		places = append(places, d.Span)
	}
	d.Span, d.Label = places[0], "the value is set here"
	for _, place := range places[1:] {
		d = d.Also(place, "passed on here")
	}
	return d
}

// suggest adds "did you mean", unless that would give a secret away.
func suggest(d ir.Diagnostic, name ir.Value, candidates []string) ir.Diagnostic {
	if name.IsSecret() {
		return d
	}
	return d.Suggest(name.Text(), candidates)
}

// describe names a value's kind, and shows it where that helps.
func describe(v ir.Value) string {
	switch kind := v.Type().Kind.String(); {
	case v.IsNull():
		return "null"
	case v.IsHole() || v.IsSecret() || v.Len() > 0:
		return phrase.A(kind)
	default:
		return "the " + kind + " " + v.String()
	}
}
