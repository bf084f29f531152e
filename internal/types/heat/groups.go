package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	resourceGroup    = trait.Type{Name: "OS::Heat::ResourceGroup", Scales: true}
	autoScalingGroup = trait.Type{Name: "OS::Heat::AutoScalingGroup", Heat: trait.Heat{NamesMembers: true}, Scales: true}
	instanceGroup    = trait.Type{Name: "OS::Heat::InstanceGroup", Scales: true}
)
