package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	ResourceGroup = trait.Define(&trait.Type{
		Name:       "OS::Heat::ResourceGroup",
		OwnID:      true,
		Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Numbered, Definition: "resource_def"}},
		Scales:     true,
	})
	AutoScalingGroup = trait.Define(&trait.Type{
		Name:       "OS::Heat::AutoScalingGroup",
		OwnID:      true,
		Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Scaled, Definition: "resource"}},
		Heat:       trait.Heat{NamesMembers: true, Autoscales: true}, Scales: true,
	})
	InstanceGroup = trait.Define(&trait.Type{Name: "OS::Heat::InstanceGroup", OwnID: true, Scales: true})
	ScalingPolicy = trait.Define(&trait.Type{
		Name: "OS::Heat::ScalingPolicy", OwnID: true, Heat: trait.Heat{Autoscales: true},
		Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"alarm_url": trait.URL})},
	})
)

var ResourceChain = trait.Define(&trait.Type{
	Name:       "OS::Heat::ResourceChain",
	OwnID:      true,
	Evaluation: trait.Evaluation{Group: &trait.Group{Kind: trait.Chained, Types: "resources", Shared: "resource_properties"}},
})
