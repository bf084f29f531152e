package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var DeployedServer = trait.Define(trait.Type{
	Name: "OS::Heat::DeployedServer", Heat: trait.Heat{SetsMetadata: true},
	Evaluation: trait.Evaluation{IsServer: true, CloudDefaults: []string{"software_config_transport"}},
})

var SoftwareDeployment, StructuredDeployment = deployment("OS::Heat::SoftwareDeployment"), deployment("OS::Heat::StructuredDeployment")

// deployment defines a type of deployment, and its group under both names.
func deployment(name string) string {
	one := trait.Evaluation{CloudDefaults: []string{"signal_transport"}}
	many := one
	many.Group = &trait.Group{Kind: trait.PerServer, MemberType: name}
	trait.Define(trait.Type{Name: name + "Group", Evaluation: many})
	trait.Define(trait.Type{Name: name + "s", Evaluation: many})
	return trait.Define(trait.Type{Name: name, Evaluation: one})
}
