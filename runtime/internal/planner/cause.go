package planner

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// longestChain is the most resources that a cause is told through.
const longestChain = 3

// trace follows each cause of a step back to where it starts.
func (t *teller) trace(s *Step, found []delta) (causes []runtime.Cause) {
	for _, because := range s.Because {
		cause := runtime.Cause{Because: because}
		for _, d := range found {
			if len(d.path) == 0 || d.path[0].Text() != because {
				continue
			}
			// An edit here is a cause by itself, whatever else follows from elsewhere.
			if cause = t.causeOf(s.Node, d); len(cause.Through) == 0 {
				break
			}
		}
		if !slices.ContainsFunc(causes, func(other runtime.Cause) bool {
			return len(cause.Through) > 0 && slices.Equal(other.Through, cause.Through)
		}) {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (t *teller) causeOf(n *ir.Node, d delta) runtime.Cause {
	cause := runtime.Cause{Because: d.path[0].Text()}
	if cause.Span = n.Place(cause.Because); cause.Because == becauseType {
		cause.Span = n.Resource.TypeSpan
		if len(n.Mappings) > 0 {
			cause.Span = n.Mappings[len(n.Mappings)-1].TargetSpan.Or(cause.Span)
		}
	}
	if d.after == nil {
		return cause
	}
	for _, source := range d.after.Sources() {
		if earlier := t.causes[source.Node]; len(earlier) > 0 {
			cause = earlier[0]
			cause.Through = append([]ir.Address{source.Node}, cause.Through[max(0, len(cause.Through)-longestChain+1):]...)
			return cause
		}
	}
	cause.Span = d.after.Origin().Or(cause.Span)
	// A flag's value has no place of its own, so its trail starts where it is read.
	for step := d.after.Trail(); step != nil; step = step.Previous {
		if step.Span == cause.Span && step.Parameter != nil {
			cause.Span, cause.Parameter = ir.Span{}, step.Parameter.Name
		}
	}
	return cause
}
