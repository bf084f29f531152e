package analyzer_test

import (
	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/internal/policy"
	projects "github.com/hotc-project/hotc/compiler/project"
)

// policies returns the rules that the case's hotc.yaml makes, if it has one.
func (p project) policies(final bool) []*analyzer.Rule {
	setup, _ := projects.Open(p, "/", projects.Options{}).Setup()
	return policy.For(setup.Policies, final)
}

// rule returns the built-in rule or the policy of that name, or nil.
func (p project) rule(name string) *analyzer.Rule {
	if r := analyzer.Lookup(name); r != nil {
		return r
	}
	for _, r := range p.policies(false) {
		if r.Name == name {
			return r
		}
	}
	return nil
}
