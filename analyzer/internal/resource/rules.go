// Package resource holds the rules on what a resource's type demands beyond its
// schema, and on what the target cloud has to offer it.
package resource

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		combination,
		deprecated,
		imageTooLarge,
		notInCloud,
		quota,
		retired,
		shared,
		templateSize,
		wrongReference,
	}
}
