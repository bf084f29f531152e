// Package secret holds the rules on passwords that others can read.
package secret

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		notHidden,
		secretOutput,
	}
}
