// Package builtin collects the rules that the families define.
package builtin

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules has them all, once the families' packages are initialised.
var Rules []*rule.Rule

// Define adds a rule. It is meant for a package variable.
func Define(r rule.Rule) *rule.Rule {
	Rules = append(Rules, &r)
	return &r
}

// Aside has the rules that run on a goroutine of their own, beside the rest.
var Aside = map[*rule.Rule]bool{}

// DefineAside adds a rule that reads the types' own checks, or the templates' text. Those take
// about as long as all other rules together, and share no costly fact with them.
func DefineAside(r rule.Rule) *rule.Rule {
	defined := Define(r)
	Aside[defined] = true
	return defined
}
