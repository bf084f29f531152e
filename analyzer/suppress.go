package analyzer

import (
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

// unusedSuppressions reports the comments that served none of the results.
func unusedSuppressions(results []Result, complete func(file string) bool) []ir.Diagnostic {
	settled := map[setup.Place]bool{}
	for _, r := range results {
		for at := range r.used {
			settled[at] = true
		}
		// A stack that does not compile hides the findings that its comments are for.
		if ir.HasErrors(r.Unit.Findings) || r.Unit.Program.Root.Partial {
			for _, s := range r.Unit.Suppressions {
				settled[setup.PlaceOf(s.Span)] = true
			}
		}
	}
	// A build without -o, or without a run, never meets these.
	elsewhere := []string{rulename.UnusedSuppression, rulename.HiddenDefault, rulename.MissingParameter}
	var all []ir.Diagnostic
	for _, r := range results {
		levels := setup.Levels(r.Unit.Directives)
		var found []ir.Diagnostic
		for _, s := range r.Unit.Suppressions {
			// A policy may be decided only during a run.
			isPolicy := slices.ContainsFunc(r.Unit.Policies, func(p *setup.Policy) bool { return p.Name.Value == s.Rule })
			if at := setup.PlaceOf(s.Span); !settled[at] && !isPolicy && !slices.Contains(elsewhere, s.Rule) && levels[s.Rule] != setup.Off {
				settled[at] = true
				found = append(found, unused(s, ruleNames(r.Unit, r.extra), complete == nil || complete(at.File)))
			}
		}
		found, _ = setup.Apply(r.Unit.Directives, found)
		all = append(all, found...)
	}
	return all
}

func unused(s setup.Suppression, rules []string, certain bool) ir.Diagnostic {
	switch {
	case s.Rule == "":
		return ir.Warningf(rulename.UnusedSuppression, s.Span, "this comment names no rule, so it silences nothing").
			Helpf("write the rule's name after hotc:ignore")
	case !slices.Contains(rules, s.Rule):
		return ir.Warningf(rulename.UnusedSuppression, s.Span, "there is no rule %q, so this silences nothing", s.Rule).Suggest(s.Rule, rules)
	}
	d := ir.Warningf(rulename.UnusedSuppression, s.Span, "rule %q finds nothing here to silence", s.Rule).
		Helpf("remove the comment, or move it to the finding's line or the line above")
	if !certain {
		d = d.AtMost(ir.Info)
	}
	return d
}
