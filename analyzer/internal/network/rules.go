// Package network holds the rules on what Neutron and Nova refuse once Heat has
// accepted a stack: addresses, routes, the order of creation, and security groups.
//
// The conditions follow Neutron 21 (Zed).
package network

import "github.com/hotc-project/hotc/analyzer/rule"

// Rules returns the rules of this family.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		duplicateAddress,
		fixedAddress,
		floatingRoute,
		ignoredRemote,
		networkRace,
		portReplacement,
		portSecurity,
		securityRule,
		subnetLayout,
		subnetOverlap,
	}
}
