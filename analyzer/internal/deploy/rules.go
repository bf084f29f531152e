// Package deploy holds the rules on software configs, their deployments, and the
// servers that run them.
package deploy

const timesOut = "the stack waits for a signal until it times out"
