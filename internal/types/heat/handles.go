package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	WaitConditionHandle = trait.Define(&trait.Type{Name: "OS::Heat::WaitConditionHandle", Part: trait.Handle})
	SwiftSignalHandle   = trait.Define(&trait.Type{
		Name: "OS::Heat::SwiftSignalHandle", Part: trait.Handle,
		Evaluation: trait.Evaluation{EarlyID: trait.NullID},
		Heat:       trait.Heat{Reference: "endpoint"},
		Sim:        trait.Sim{Reference: "$url", Attributes: map[string]string{"curl_cli": `"curl -i -X PUT '$url'"`, "token": `""`}},
	})
	UpdateWaitConditionHandle = trait.Define(&trait.Type{
		Name: "OS::Heat::UpdateWaitConditionHandle", Part: trait.Handle, Heat: trait.Heat{AlwaysReplaces: true, HidesReference: true},
	})
	AWSWaitConditionHandle = trait.Define(&trait.Type{
		Name: "AWS::CloudFormation::WaitConditionHandle", Part: trait.Handle, Heat: trait.Heat{HidesReference: true}, Sim: trait.Sim{Reference: "$url"},
	})

	WaitCondition    = condition("OS::Heat::WaitCondition", "data", WaitConditionHandle, AWSWaitConditionHandle, UpdateWaitConditionHandle)
	SwiftSignal      = condition("OS::Heat::SwiftSignal", "data", SwiftSignalHandle)
	AWSWaitCondition = condition("AWS::CloudFormation::WaitCondition", "Data", AWSWaitConditionHandle, UpdateWaitConditionHandle)
)

// condition defines a wait condition, which gives its signals in an attribute.
func condition(name, attribute string, handles ...string) string {
	return trait.Define(&trait.Type{
		Name: name, Part: trait.Condition, Handles: handles, Capitalised: attribute == "Data",
		Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{attribute: trait.Text})},
	})
}
