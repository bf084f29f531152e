// Package policy turns the policies of hotc.yaml into rules. Each policy is a rule
// under its own name, so that it can be set and silenced like any other.
package policy

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

// invalid has no Run of its own: For makes a copy that has, for each policy.
var invalid = builtin.Define(rule.Rule{
	Name:     "invalid-policy",
	Summary:  "a policy that cannot be checked as it is written",
	Severity: ir.Error,
})

// For returns the rules that check and enforce the policies. With final, they
// will not be asked again, and one that is still undecided is reported.
func For(policies []*setup.Policy, final bool) (rules []*rule.Rule) {
	for _, p := range policies {
		prepared := &rule.Fact[*policy]{Compute: func(pass *rule.Pass) *policy { return prepare(p, pass.Subject) }}
		faults := *invalid
		faults.Run = func(pass *rule.Pass) {
			for _, d := range prepared.Of(pass).faults {
				pass.Report(nil, d)
			}
		}
		rules = append(rules, &faults, asRule(p, func(pass *rule.Pass) { prepared.Of(pass).enforce(pass, final) }))
	}
	return rules
}

func asRule(p *setup.Policy, run func(*rule.Pass)) *rule.Rule {
	return &rule.Rule{Name: p.Name.Value, Summary: p.Message.Value, Severity: p.Severity, Run: run}
}
