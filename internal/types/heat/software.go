package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var DeployedServer = trait.Define(&trait.Type{
	Name: "OS::Heat::DeployedServer", Part: trait.Server, AnyID: true, Heat: trait.Heat{SetsMetadata: true},
	Evaluation: trait.Evaluation{Selectable: true, CloudDefaults: []string{"software_config_transport"}},
})

var (
	SoftwareConfig    = trait.Define(&trait.Type{Name: "OS::Heat::SoftwareConfig", Part: trait.Config, OwnID: true})
	StructuredConfig  = trait.Define(&trait.Type{Name: "OS::Heat::StructuredConfig", Part: trait.Config, OwnID: true})
	SoftwareComponent = trait.Define(&trait.Type{Name: "OS::Heat::SoftwareComponent", Part: trait.Config, OwnID: true})
	CloudConfig       = trait.Define(&trait.Type{Name: "OS::Heat::CloudConfig", Part: trait.Config, OwnID: true})
	MultipartMime     = trait.Define(&trait.Type{Name: "OS::Heat::MultipartMime", Part: trait.Config, OwnID: true})
)

var SoftwareDeployment, StructuredDeployment = deployment("OS::Heat::SoftwareDeployment"), deployment("OS::Heat::StructuredDeployment")

// deployment defines a type of deployment, and its group under both names.
func deployment(name string) string {
	one := trait.Evaluation{CloudDefaults: []string{"signal_transport"}}
	many := one
	many.Group = &trait.Group{Kind: trait.PerServer, MemberType: name}
	trait.Define(&trait.Type{Name: name + "Group", OwnID: true, Evaluation: many})
	trait.Define(&trait.Type{Name: name + "s", OwnID: true, Evaluation: many})
	return trait.Define(&trait.Type{Name: name, Part: trait.Deployment, OwnID: true, Evaluation: one, Heat: trait.Heat{Idle: withNothingToRun}})
}

// withNothingToRun drops the config too, since a component has actions of its own.
func withNothingToRun(properties ir.Value) ir.Value {
	return properties.Without("config").With("actions", ir.List())
}

// ListsAction reports whether a deployment, a config of a component or a delay has an action among its actions.
func ListsAction(properties ir.Value, action string) bool {
	return slices.ContainsFunc(properties.Get("actions").Items(), func(listed ir.Value) bool { return listed.Text() == action })
}
