// Package designate has the traits of the OS::Designate types.
package designate

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{{Name: "OS::Designate::Zone", Holds: trait.Data}}
