package analyzer

import (
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// suppress drops the findings that a comment silences, at their own place or at a
// related one, and returns the suppressions that did so.
func suppress(found []ir.Diagnostic, suppressions []check.Suppression) ([]ir.Diagnostic, map[place]bool) {
	if len(suppressions) == 0 || len(found) == 0 {
		return found, nil
	}
	type line struct {
		file, rule string
		number     int
	}
	lineOf := func(rule string, s ir.Span) line { return line{s.File.Name(), rule, s.File.Position(s.Start).Line} }
	index := map[line][]place{}
	for _, s := range suppressions {
		for at, last := lineOf(s.Rule, s.Span), s.Lines.File.Position(s.Lines.End).Line; at.number <= last; at.number++ {
			index[at] = append(index[at], placeOf(s.Span))
		}
	}
	used := map[place]bool{}
	return slices.DeleteFunc(found, func(d ir.Diagnostic) bool {
		silenced := false
		for _, r := range append([]ir.Related{{Span: d.Span}}, d.Related...) {
			if !r.Span.IsValid() {
				continue
			}
			for _, by := range index[lineOf(d.Rule, r.Span)] {
				used[by], silenced = true, true
			}
		}
		return silenced
	}), used
}

// unusedSuppressions reports the comments that served none of the results.
func unusedSuppressions(results []Result, complete func(file string) bool) []ir.Diagnostic {
	settled := map[place]bool{}
	for _, r := range results {
		for at := range r.used {
			settled[at] = true
		}
		// A stack that does not compile hides the findings that its comments are for.
		if ir.HasErrors(r.Unit.Findings) || r.Unit.Program.Root.Partial {
			for _, s := range r.Unit.Suppressions {
				settled[placeOf(s.Span)] = true
			}
		}
	}
	// A build without -o, or without a run, never meets these.
	elsewhere := []string{rulename.UnusedSuppression, rulename.HiddenDefault, rulename.MissingParameter}
	var all []ir.Diagnostic
	for _, r := range results {
		levels := levelsOf(r.Unit.Setup)
		var found []ir.Diagnostic
		for _, s := range r.Unit.Suppressions {
			// A policy may be decided only during a run.
			isPolicy := slices.ContainsFunc(r.Unit.Policies, func(p *check.Policy) bool { return p.Name.Value == s.Rule })
			if at := placeOf(s.Span); !settled[at] && !isPolicy && !slices.Contains(elsewhere, s.Rule) && levels[s.Rule] != check.Off {
				settled[at] = true
				found = append(found, unused(s, ruleNames(r.Unit, r.extra), complete == nil || complete(at.file)))
			}
		}
		found, _ = suppress(levels.apply(found), r.Unit.Suppressions)
		all = append(all, found...)
	}
	return all
}

func unused(s check.Suppression, rules []string, certain bool) ir.Diagnostic {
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

// A place is a span by its file's name, which holds across programs.
type place struct {
	file  string
	start int
}

func placeOf(s ir.Span) place {
	if !s.IsValid() {
		return place{}
	}
	return place{s.File.Name(), s.Start}
}
