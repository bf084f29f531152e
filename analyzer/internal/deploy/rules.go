// Package deploy holds the rules on software configs, their deployments, and the
// servers that run them.
package deploy

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		componentActions,
		configGroup,
		deploymentInput,
		deploymentOutput,
		deploymentReference,
		missingHook,
		noSignalOutput,
		scriptEncoding,
		scriptInputType,
		userDataFormat,
		userDataIgnored,
	}
}

const timesOut = "the stack waits for a signal until it times out"
