package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var deployedServer = trait.Type{
	Name: "OS::Heat::DeployedServer", Heat: trait.Heat{SetsMetadata: true},
	Evaluation: trait.Evaluation{IsServer: true, CloudDefaults: []string{"software_config_transport"}},
}

// deployments returns a type of deployment, and its group under both names.
func deployments(name string) []*trait.Type {
	one := trait.Evaluation{CloudDefaults: []string{"signal_transport"}}
	many := one
	many.Group = &trait.Group{Kind: trait.PerServer, MemberType: name}
	return []*trait.Type{{Name: name, Evaluation: one}, {Name: name + "Group", Evaluation: many}, {Name: name + "s", Evaluation: many}}
}
