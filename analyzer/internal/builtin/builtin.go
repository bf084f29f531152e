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

// A Batch is some rules that run on a goroutine of their own. They take a good part of a
// check's time, and share no costly fact with the others.
type Batch uint8

// The batches, which start in this order: the longest in a large stack first.
const (
	Rest Batch = iota
	Parameters
	Objections // they read the types' own checks
	Text
	Batches // their number
)

// BatchOf has the rules that are not among the rest.
var BatchOf = map[*rule.Rule]Batch{}

// Define adds a rule to the batch.
func (b Batch) Define(r rule.Rule) *rule.Rule {
	defined := Define(r)
	BatchOf[defined] = b
	return defined
}
