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
