package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	UpdateWaitConditionHandle = trait.Define(trait.Type{Name: "OS::Heat::UpdateWaitConditionHandle", Heat: trait.Heat{AlwaysReplaces: true, HidesReference: true}})
	SwiftSignalHandle         = trait.Define(trait.Type{
		Name:       "OS::Heat::SwiftSignalHandle",
		Evaluation: trait.Evaluation{EarlyID: trait.NullID},
		Heat:       trait.Heat{Reference: "endpoint"},
	})
)

var (
	WaitCondition = trait.Define(trait.Type{Name: "OS::Heat::WaitCondition", Evaluation: signalled})
	SwiftSignal   = trait.Define(trait.Type{Name: "OS::Heat::SwiftSignal", Evaluation: signalled})
	signalled     = trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"data": trait.Text})}
)
