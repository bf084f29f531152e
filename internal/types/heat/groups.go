package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	ResourceGroup = trait.Define(trait.Type{
		Name:       "OS::Heat::ResourceGroup",
		OwnID:      true,
		Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Numbered, Definition: "resource_def"}},
		Scales:     true,
	})
	AutoScalingGroup = trait.Define(trait.Type{
		Name:       "OS::Heat::AutoScalingGroup",
		Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Scaled, Definition: "resource"}},
		Heat:       trait.Heat{NamesMembers: true}, Scales: true,
	})
	InstanceGroup = trait.Define(trait.Type{Name: "OS::Heat::InstanceGroup", Scales: true})
	ScalingPolicy = trait.Define(trait.Type{Name: "OS::Heat::ScalingPolicy"})
)

var ResourceChain = trait.Define(trait.Type{
	Name:       "OS::Heat::ResourceChain",
	Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Chained, Types: "resources", Shared: "resource_properties"}},
})
