// Package heat has the traits of the types that Heat implements itself.
package heat

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{
	&resourceGroup, &autoScalingGroup, &instanceGroup, &none, &randomString, &testResource,
	&stack, &updateHandle, &swiftHandle,
}
