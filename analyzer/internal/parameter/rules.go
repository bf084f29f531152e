// Package parameter holds the rules on values that never arrive where they are
// meant to: parameters that are not read or not passed on, settings that an
// environment loses, and comparisons that cannot hold.
package parameter

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		impossibleComparison,
		maskedDefault,
		notPassed,
		unusedDefault,
		unusedParameter,
	}
}
