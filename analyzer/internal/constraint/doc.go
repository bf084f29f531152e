// Package constraint compares what the source of a value may give with what the
// place that receives it accepts. The evaluator has checked the value at hand.
package constraint
