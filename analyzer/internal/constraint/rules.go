// Package constraint compares what the source of a value may give with what the
// place that receives it accepts. The evaluator has checked the value at hand.
package constraint

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule { return []*rule.Rule{mismatch} }
