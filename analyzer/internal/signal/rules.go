// Package signal holds the rules on wait conditions and their handles.
//
// A handle is given to guests, directly or inside carriers such as configs. A
// node that gets it and may act on it is a sender. A condition completes when
// enough signals have reached its handle.
package signal

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		handleAttribute,
		notAHandle,
		signalBody,
		signalCount,
		signalDeadlock,
		signalNeverSent,
		staleWaitCondition,
		wrongHandle,
	}
}

// maxShown is how many uses of one handle a message looks at.
const maxShown = 16

const timesOut = "the condition waits until it times out, and the stack fails"
