package openstack

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/types/heat"
	novatypes "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/services"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/internal/software"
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
	for _, d := range own {
		if d.New != nil {
			types = append(types, d.Name)
		}
	}
	slices.Sort(types)
	return catalog.Backend{
		Name:  Name,
		Types: types,
		UnsupportedProperties: map[string][]string{
			novatypes.Server:          {"deployment_swift_data", "reservation_id"},
			novatypes.TemporaryServer: {"deployment_swift_data", "reservation_id"},
		},
		Transports: []string{configTransport, signalTransport, "NO_SIGNAL"},
	}
}

// providers returns the provider of each type. Making one uses neither argument.
func providers(c *cloud.Cloud, stack provider.Stack) map[string]contract.Type {
	handle, types := swift.Handle(c, stack), map[string]contract.Type{}
	for _, service := range []map[string]provider.Provider{
		{heat.AWSWaitConditionHandle: handle, heat.SwiftSignalHandle: handle, heat.WaitConditionHandle: handle},
		services.Providers(c, stack), software.Providers(stack, swift.Transport(c, stack)),
	} {
		for name, p := range service {
			types[name] = contract.Type{Provider: p}
		}
	}
	return types
}
