// Package other has the traits of the services of which hotc knows little, and for which it has no providers.
package other

import (
	"github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/trait"
)

var ports = []trait.Claim{{Kind: "neutron.port", List: "networks", Key: "port"}}

var (
	_                           = trait.Define(&trait.Type{Name: "OS::Keystone::Domain", Kind: "keystone.domain", Noun: "domain", Unique: true})
	KeystoneGroup               = trait.Define(&trait.Type{Name: "OS::Keystone::Group", Kind: "keystone.group", Noun: "group", Unique: true, Within: "domain"})
	_                           = trait.Define(&trait.Type{Name: "OS::Keystone::Project", Kind: "keystone.project", Noun: "project", Unique: true, Within: "domain"})
	_                           = trait.Define(&trait.Type{Name: "OS::Keystone::Role", Kind: "keystone.role", Noun: "role", Unique: true, Within: "domain"})
	KeystoneUser                = trait.Define(&trait.Type{Name: "OS::Keystone::User", Kind: "keystone.user", Noun: "user", Unique: true, Within: "domain", Evaluation: secret("password", "")})
	KeystoneGroupRoleAssignment = trait.Define(&trait.Type{Name: "OS::Keystone::GroupRoleAssignment"})
	KeystoneUserRoleAssignment  = trait.Define(&trait.Type{Name: "OS::Keystone::UserRoleAssignment"})

	MagnumClusterTemplate = trait.Define(&trait.Type{Name: "OS::Magnum::ClusterTemplate"})
	MagnumBayModel        = trait.Define(&trait.Type{Name: "OS::Magnum::BayModel", Successor: MagnumClusterTemplate})
	_                     = trait.Define(&trait.Type{Name: "OS::Magnum::Bay", Successor: "OS::Magnum::Cluster"})

	MistralCronTrigger    = trait.Define(&trait.Type{Name: "OS::Mistral::CronTrigger"})
	MistralWorkflow       = trait.Define(&trait.Type{Name: "OS::Mistral::Workflow"})
	MonascaNotification   = trait.Define(&trait.Type{Name: "OS::Monasca::Notification"})
	SaharaClusterTemplate = trait.Define(&trait.Type{Name: "OS::Sahara::ClusterTemplate"})
	SaharaJobBinary       = trait.Define(&trait.Type{Name: "OS::Sahara::JobBinary", Evaluation: secret("credentials", "password")})
	_                     = trait.Define(&trait.Type{Name: "OS::Sahara::DataSource", Evaluation: secret("credentials", "password")})
	_                     = trait.Define(&trait.Type{Name: "OS::Neutron::IPsecSiteConnection", Evaluation: secret("psk", "")})
	_                     = trait.Define(&trait.Type{Name: "OS::Sahara::ImageRegistry", As: glance.WebImage})
	SenlinCluster         = trait.Define(&trait.Type{Name: "OS::Senlin::Cluster"})
	_                     = trait.Define(&trait.Type{Name: "OS::Senlin::Receiver", Sim: sample("channel", `{"alarm_url": "$url"}`)})
	_                     = trait.Define(&trait.Type{Name: "OS::Zaqar::Queue", Sim: trait.Sim{ID: "$name"}})
	ZaqarSubscription     = trait.Define(&trait.Type{Name: "OS::Zaqar::Subscription"})

	ZunContainer = trait.Define(&trait.Type{
		Name: "OS::Zun::Container", Claims: ports, Sim: sample("addresses", `{"private": [{"addr": "$address", "version": 4, "port": "$port"}]}`),
	})
)

func sample(attribute, json string) trait.Sim {
	return trait.Sim{Attributes: map[string]string{attribute: json}}
}

func secret(property, key string) trait.Evaluation {
	return trait.Evaluation{SecretProperty: property, SecretKey: key}
}
