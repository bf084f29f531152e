package schemas

import (
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

// A Service is one that some of Heat's types need.
type Service struct {
	Name  string   // as a target has it
	Types []string // those by which Keystone's catalog may list it
}

// Title returns the name for a message.
func (s Service) Title() string { return strings.ToUpper(s.Name[:1]) + s.Name[1:] }

// Services lists them, but for Keystone and Heat, without which nothing runs.
var Services = []Service{
	{"aodh", []string{"alarming", "alarm"}},
	{"barbican", []string{"key-manager"}},
	{"blazar", []string{"reservation"}},
	{"cinder", []string{"block-storage"}},
	{"designate", []string{"dns"}},
	{"glance", []string{"image"}},
	{"ironic", []string{"baremetal"}},
	{"magnum", []string{"container-infra", "container-infrastructure-management"}},
	{"manila", []string{"sharev2", "shared-file-system"}},
	{"mistral", []string{"workflowv2", "workflow"}},
	{"monasca", []string{"monitoring"}},
	{"neutron", []string{"network"}},
	{"nova", []string{"compute"}},
	{"octavia", []string{"load-balancer"}},
	{"sahara", []string{"data-processing"}},
	{"senlin", []string{"clustering"}},
	{"swift", []string{"object-store"}},
	{"trove", []string{"database"}},
	{"vitrage", []string{"rca", "root-cause-analysis"}},
	{"zaqar", []string{"messaging", "message"}},
	{"zun", []string{"container", "application-container"}},
}

// needs returns the service behind a type, which may be the zero one, and the extensions that it needs of Neutron.
func needs(schema ir.Value) (service Service, extensions []string) {
	name := schema.Get("service").Text()
	if name == "openstack" { // the client that Heat uses for one of Neutron's types
		name = "neutron"
	}
	if name == "neutron" {
		extensions = table.Texts(schema.Get("required_extensions"))
	}
	return collect.First(Services, func(s Service) bool { return s.Name == name }), extensions
}
