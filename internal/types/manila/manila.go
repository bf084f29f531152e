// Package manila has the traits of the OS::Manila types.
package manila

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{{Name: "OS::Manila::Share", Holds: trait.Data}}
