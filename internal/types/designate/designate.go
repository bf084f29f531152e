// Package designate has the traits of the OS::Designate types.
package designate

import "github.com/hotc-project/hotc/internal/types/trait"

var Zone = trait.Define(trait.Type{Name: "OS::Designate::Zone", Holds: trait.Data})
