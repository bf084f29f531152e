// Package backend holds the rules on what the chosen backend can run.
package backend

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		unsupported,
	}
}
