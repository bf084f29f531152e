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
