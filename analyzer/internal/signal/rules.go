// Package signal holds the rules on wait conditions and their handles.
//
// A handle is given to guests, directly or inside carriers such as configs. A
// node that gets it and may act on it is a sender. A condition completes when
// enough signals have reached its handle.
package signal

// maxShown is how many uses of one handle a message looks at.
const maxShown = 16

const timesOut = "the condition waits until it times out, and the stack fails"
