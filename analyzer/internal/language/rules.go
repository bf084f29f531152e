// Package language lists the rules that the compiler, the evaluator and the
// plan raise. They have a name and a page like any other, and nothing to run.
package language

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return nil
}
