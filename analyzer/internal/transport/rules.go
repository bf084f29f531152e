// Package transport holds the rules on how a guest and the cloud reach each
// other, checked against the target and the backend.
package transport

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		cfnHup,
		transport,
	}
}
