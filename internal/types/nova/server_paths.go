package nova

import (
	"strings"

	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// missesNetwork judges a key of networks or addresses. Heat files a server's addresses
// under the name of each of its networks, and again under the id.
func missesNetwork(r trait.Reading) *trait.Miss {
	if r.Attribute != "networks" && r.Attribute != "addresses" || r.Key.Type().Kind != ir.StringType {
		return nil
	}
	const help = "use the id or the name of a network that the server is on"
	typeName, _ := r.Linked(r.Key)
	if t := trait.Defined()[typeName]; t != nil && t.Noun != "" && t.Identity == nil && !neutron.IsNetwork(typeName) {
		return &trait.Miss{Reason: "its keys are networks, and this is the id of " + phrase.A(t.Noun), Help: help, Certain: true}
	}
	nics, found := r.Properties.Get("networks").Items(), ir.No
	for _, nic := range nics {
		found = max(found, mayBeKeyOf(r, networkOf(r, nic)))
	}
	if len(nics) == 0 || found == ir.Yes {
		return nil
	}
	miss := &trait.Miss{Reason: "the server is not on that network", Help: help, Certain: found == ir.No}
	if typeName == "" && miss.Certain {
		miss.Reason, miss.Help = "none of the server's networks has that name", "use get_resource of the network as the key"
	}
	return miss
}

// networkOf returns the network that an entry of a server's networks leads to, which may be unknown.
func networkOf(r trait.Reading, nic ir.Value) ir.Value {
	for _, key := range []string{"port", "network", "subnet"} {
		switch v := nic.Get(key); {
		case !trait.IsSet(v):
		case key == "network":
			return v
		default:
			if typeName, properties := r.Linked(v); typeName == neutron.Port || typeName == neutron.Subnet {
				return properties.Get("network")
			}
			return ir.Unknown(trait.Text)
		}
	}
	return ir.Unknown(trait.Text)
}

// mayBeKeyOf says whether the key may stand for the network. It is Maybe for two names that differ,
// since a cloud may show a network under another label.
func mayBeKeyOf(r trait.Reading, network ir.Value) ir.Truth {
	keyName, keyIsMade := nameOf(r, r.Key)
	name, isMade := nameOf(r, network)
	switch {
	case keyIsMade && isMade:
		return ir.TruthOf(ir.Equal(r.Key, network))
	case keyName.IsHole() || name.IsHole() || strings.EqualFold(keyName.PythonText(), name.PythonText()):
		return ir.Yes
	case keyIsMade || isMade:
		return ir.No
	case accept.LooksLikeID(keyName.Text()) != accept.LooksLikeID(name.Text()):
		return ir.Yes
	}
	return ir.Maybe
}

// nameOf returns the name of a network that the stack makes, which is null if Heat makes one up. Any other value is returned as it is.
func nameOf(r trait.Reading, network ir.Value) (name ir.Value, isMade bool) {
	typeName, properties := r.Linked(network)
	if !neutron.IsNetwork(typeName) {
		return network, false
	}
	if name = properties.Get("value_specs", "name"); name.IsNull() {
		name = properties.Get("name")
	}
	return name, true
}
