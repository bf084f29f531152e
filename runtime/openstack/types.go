package openstack

import (
	"maps"
	"slices"

	novatypes "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/openstack/internal/cinder"
	"github.com/hotc-project/hotc/runtime/openstack/internal/glance"
	"github.com/hotc-project/hotc/runtime/openstack/internal/neutron"
	"github.com/hotc-project/hotc/runtime/openstack/internal/nova"
	"github.com/hotc-project/hotc/runtime/openstack/internal/swift"
	"github.com/hotc-project/hotc/runtime/provider"
)

// With no Heat to call, guests talk to the run through temp URLs.
const (
	configTransport = "POLL_TEMP_URL"
	signalTransport = "TEMP_URL_SIGNAL"
)

// Support says what the backend runs, with these types added. It needs no cloud.
func Support(own ...provider.Definition) catalog.Backend {
	types := slices.AppendSeq(engine.OwnTypes(), maps.Keys(providers(nil, nil)))
	types = append(types, novatypes.TemporaryServer)
	types = slices.AppendSeq(types, maps.Keys(provider.Schemas(own)))
	slices.Sort(types)
	return catalog.Backend{
		Name:  Name,
		Types: types,
		UnsupportedProperties: map[string][]string{
			"OS::Nova::Server":        {"deployment_swift_data", "reservation_id"},
			novatypes.TemporaryServer: {"deployment_swift_data", "reservation_id"},
		},
		Transports: []string{configTransport, signalTransport, "NO_SIGNAL"},
	}
}

// providers returns the provider of each type. Making one uses neither argument.
func providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Type {
	types := map[string]provider.Type{
		"AWS::CloudFormation::WaitConditionHandle": {Provider: swift.Handle(c)},
		"OS::Heat::SwiftSignalHandle":              {Provider: swift.Handle(c)},
		"OS::Heat::WaitConditionHandle":            {Provider: swift.Handle(c)},

		"OS::Cinder::Volume":                 {Provider: cinder.Volume(c)},
		"OS::Cinder::VolumeAttachment":       {Provider: cinder.Attachment(c, stack)},
		"OS::Glance::Image":                  {Provider: glance.Image(c)},
		"OS::Glance::WebImage":               {Provider: glance.Image(c)},
		"OS::Neutron::ExtraRoute":            {Provider: neutron.ExtraRoute(c)},
		"OS::Neutron::ExtraRouteSet":         {Provider: neutron.ExtraRouteSet(c)},
		"OS::Neutron::FloatingIP":            {Provider: neutron.FloatingIP(c)},
		"OS::Neutron::FloatingIPAssociation": {Provider: neutron.Association(c, stack)},
		"OS::Neutron::Net":                   {Provider: neutron.Net(c)},
		"OS::Neutron::Port":                  {Provider: neutron.Port(c)},
		"OS::Neutron::ProviderNet":           {Provider: neutron.Net(c)},
		"OS::Neutron::Router":                {Provider: neutron.Router(c)},
		"OS::Neutron::RouterGateway":         {Provider: neutron.RouterGateway(c, stack)},
		"OS::Neutron::RouterInterface":       {Provider: neutron.RouterInterface(c)},
		"OS::Neutron::SecurityGroup":         {Provider: neutron.SecurityGroup(c, stack)},
		"OS::Neutron::SecurityGroupRule":     {Provider: neutron.SecurityGroupRule(c, stack)},
		"OS::Neutron::Subnet":                {Provider: neutron.Subnet(c)},
		"OS::Nova::FloatingIP":               {Provider: neutron.PoolIP(c)},
		"OS::Nova::FloatingIPAssociation":    {Provider: neutron.ServerAssociation(c, stack)},
		"OS::Nova::KeyPair":                  {Provider: nova.KeyPair(c)},
		"OS::Nova::Server":                   {Provider: nova.Server(c, stack), NameLimit: nova.ServerNameLimit},
		"OS::Nova::ServerGroup":              {Provider: nova.ServerGroup(c, stack)},
		"OS::Swift::Container":               {Provider: swift.Container(c)},
	}
	for name, p := range software.Providers(stack, swift.Transport(c, stack)) {
		types[name] = provider.Type{Provider: p}
	}
	return types
}
