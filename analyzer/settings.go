package analyzer

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// Settle applies a setup's settings and suppressions to findings that come from
// outside [Check], such as those of [rule.Apply] or of making a plan. It returns
// them in the order of their places, each once.
func Settle(setup check.Setup, found []ir.Diagnostic) []ir.Diagnostic {
	found, _ = suppress(levelsOf(setup).apply(ir.Merge(found)), setup.Suppressions)
	return found
}

// levels are a setup's settings, by the rule's name.
type levels map[string]check.Level

func levelsOf(setup check.Setup) levels {
	l := make(levels, len(setup.Settings))
	for _, s := range setup.Settings {
		l[s.Rule] = s.Level
	}
	return l
}

var severities = map[check.Level]ir.Severity{check.Info: ir.Info, check.Warning: ir.Warning, check.Error: ir.Error}

// apply reuses the list's memory.
func (l levels) apply(list []ir.Diagnostic) []ir.Diagnostic {
	kept := list[:0]
	for _, d := range list {
		if severity, isSet := severities[l[d.Rule]]; isSet {
			d.Severity = severity
		}
		if l[d.Rule] != check.Off {
			kept = append(kept, d)
		}
	}
	return kept
}

// ruleNames returns all that a setting or a comment may name.
func ruleNames(u *check.Unit, extra []*rule.Rule) []string {
	names := collect.Map(slices.Concat(builtin.Rules, extra), func(r *rule.Rule) string { return r.Name })
	for _, p := range u.Policies {
		names = append(names, p.Name.Value)
	}
	return names
}

func unknownSettings(u *check.Unit, extra []*rule.Rule) []ir.Diagnostic {
	var found []ir.Diagnostic
	for _, s := range u.Settings {
		if names := ruleNames(u, extra); s.Span.IsValid() && !slices.Contains(names, s.Rule) {
			found = append(found, ir.Errorf(rulename.Config, s.Span, "there is no rule %q", s.Rule).Suggest(s.Rule, names))
		}
	}
	return found
}
