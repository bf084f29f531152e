// Package network holds the rules on what Neutron and Nova refuse once Heat has
// accepted a stack: addresses, routes, the order of creation, and security groups.
//
// The conditions follow Neutron 21 (Zed).
package network
