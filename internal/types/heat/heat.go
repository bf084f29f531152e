// Package heat has the traits of the types that Heat implements itself.
package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/trait"
)

// Types lists them.
var Types = slices.Concat([]*trait.Type{
	&resourceGroup, &resourceChain, &autoScalingGroup, &instanceGroup, &none, &value, &randomString, &testResource,
	&stack, &updateHandle, &swiftHandle, &waitCondition, &swiftSignal, &deployedServer,
}, deployments("OS::Heat::SoftwareDeployment"), deployments("OS::Heat::StructuredDeployment"))
