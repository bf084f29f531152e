package transport

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A channel is one thing that a transport is chosen for.
type channel struct {
	property string
	tempURL  string // its transport over temp URLs
	heatAPI  string // its transport over Heat's own API
	effect   string // of a transport that does not work
}

var (
	polling = channel{"software_config_transport", "POLL_TEMP_URL", "POLL_SERVER_HEAT", "the server never gets its deployments"}
	results = channel{"signal_transport", "TEMP_URL_SIGNAL", "HEAT_SIGNAL", "the deployment fails, or waits until the stack times out"}
	waiting = channel{"signal_transport", "TEMP_URL_SIGNAL", "TOKEN_SIGNAL", "no signal arrives, and the wait condition fails"}
)

// The services of a target that transports need.
const (
	heatAPI    = "heat-api"
	heatAPICFN = "heat-api-cfn"
	ec2Tokens  = "ec2tokens"
	tempURL    = "temp-url"
	zaqar      = "zaqar"
)

// needs has the services that each transport goes through.
var needs = map[string][]string{
	"POLL_TEMP_URL": {tempURL}, "TEMP_URL_SIGNAL": {tempURL},
	"POLL_SERVER_CFN": {heatAPICFN, ec2Tokens}, "CFN_SIGNAL": {heatAPICFN, ec2Tokens},
	"POLL_SERVER_HEAT": {heatAPI}, "HEAT_SIGNAL": {heatAPI}, "TOKEN_SIGNAL": {heatAPI},
	"ZAQAR_MESSAGE": {zaqar}, "ZAQAR_SIGNAL": {zaqar},
}

// A cloud is a target and a backend, either of which may be nil.
type cloud struct {
	target  *catalog.Target
	backend *catalog.Backend
}

// withoutHeat reports whether the backend serves guests itself. It then uses temp
// URLs wherever the template leaves it the choice.
func (c cloud) withoutHeat() bool { return c.backend != nil && c.backend.Transports != nil }

func (c cloud) refuses(transport string) bool {
	return c.withoutHeat() && transport != "NO_SIGNAL" && !slices.Contains(c.backend.Transports, transport)
}

// missing returns a service that the transport needs and the target lacks, or "".
func (c cloud) missing(transport string) string {
	return collect.First(needs[transport], func(service string) bool { return c.target.Has(service) == ir.No })
}

// obstacle says why a transport cannot work, or gives "".
func (c cloud) obstacle(transport string) string {
	switch {
	case c.refuses(transport):
		return "the " + c.backend.Name + " backend does not serve it"
	case c.missing(transport) != "":
		return "it needs " + c.missing(transport) + ", which the target does not have"
	case c.target != nil && slices.Contains(c.target.BrokenTransports, transport):
		return "the target lists it under broken_transports"
	}
	return ""
}

// works says whether the cloud has all that a transport needs.
func (c cloud) works(transport string) ir.Truth {
	if c.obstacle(transport) != "" {
		return ir.No
	}
	if c.withoutHeat() { // there is no other to choose
		return ir.Yes
	}
	answer := ir.Yes
	for _, service := range needs[transport] {
		answer = min(answer, c.target.Has(service))
	}
	return answer
}

// remedy returns temp URLs where the cloud has them, else Heat's own API, and
// whether that is known to work.
func (c cloud) remedy(ch channel) (string, ir.Truth) {
	overSwift, overHeat := c.works(ch.tempURL), c.works(ch.heatAPI)
	if overSwift >= overHeat {
		return ch.tempURL, overSwift
	}
	return ch.heatAPI, overHeat
}
