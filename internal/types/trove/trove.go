// Package trove has the traits of the OS::Trove types.
package trove

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{&instance, {Name: "OS::Trove::Cluster", Holds: trait.Data}}
