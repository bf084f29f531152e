package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	updateHandle = trait.Type{Name: "OS::Heat::UpdateWaitConditionHandle", Heat: trait.Heat{AlwaysReplaces: true, HidesReference: true}}
	swiftHandle  = trait.Type{
		Name:       "OS::Heat::SwiftSignalHandle",
		Evaluation: trait.Evaluation{EarlyID: trait.NullID},
		Heat:       trait.Heat{Reference: "endpoint"},
	}
)

var (
	waitCondition = trait.Type{Name: "OS::Heat::WaitCondition", Evaluation: signalled}
	swiftSignal   = trait.Type{Name: "OS::Heat::SwiftSignal", Evaluation: signalled}
	signalled     = trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"data": trait.Text})}
)
