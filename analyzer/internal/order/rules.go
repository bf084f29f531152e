// Package order holds the rules on what waits for what.
package order

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		cycle,
	}
}
