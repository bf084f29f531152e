package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	updateHandle = trait.Type{Name: "OS::Heat::UpdateWaitConditionHandle", Heat: trait.Heat{AlwaysReplaces: true, HidesReference: true}}
	swiftHandle  = trait.Type{Name: "OS::Heat::SwiftSignalHandle", Heat: trait.Heat{Reference: "endpoint"}}
)
