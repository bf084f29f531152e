package manila

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Manila has no schemas at Zed, so these follow its code.
var (
	_ = accept.Define("Manila", Share, accept.LookedUp("share_network", "share_type", "snapshot"),
		checkTexts, checkSize, checkMetadata, checkNetworkSuitsType, checkAccessRules)
	_ = accept.Define("Manila", ShareNetwork, checkTexts, checkSubnet, checkSecurityServices)
	_ = accept.Define("Manila", ShareType, checkTypeName, checkTexts, checkExtraSpecs)
	_ = accept.Define("Manila", SecurityService, checkTexts)
)

const longestText, longestMetadata = 255, 1023

func length(text string) int { return utf8.RuneCountInString(text) }

// columns has the most characters that the database holds of each property. A type has only some of them.
var columns = []struct {
	key     string
	longest int
}{{"name", longestText}, {"description", longestText}, {"server", longestText}, {"domain", longestText}, {"user", longestText}, {"password", longestText}, {"dns_ip", 64}}

func checkTexts(c *accept.Check) {
	for _, column := range columns {
		f := c.Key(column.key)
		if c.Stores(f); length(f.Text()) > column.longest {
			c.Refuse(f, "%s has more than %d characters", column.key, column.longest)
		}
	}
	c.Stores(c.Key("metadata"), c.Key("extra_specs"))
}

func checkTypeName(c *accept.Check) {
	if name := c.Key("name"); name.Kind() == ir.StringKind && !name.Truthy() {
		c.Refuse(name, "name is empty")
	}
}

func checkSize(c *accept.Check) {
	if size := c.Key("size"); size.Kind() == ir.IntKind && (size.Int() < 0 || size.Int() == 0 && !trait.IsSet(c.Get("snapshot"))) {
		c.Refuse(size, "size has the value %s, which is below 1", size)
	} else if size.Float() > math.MaxInt32 {
		c.Refuse(size, "size has the value %s, which is above %d", size, math.MaxInt32).Helpf("give it in GiB")
	}
}

func checkMetadata(c *accept.Check) {
	metadata := c.Key("metadata")
	for _, key := range metadata.Keys() {
		switch value := metadata.Key(key); {
		case key == "" || length(key) > longestText:
			c.Refuse(value, "a key in metadata must have 1 to %d characters", longestText).OfKey = true
		case value.Len() > 0: // MySQL takes a list of one for its item
			c.Doubt(value, "%s has the value %s, which is not a string", value.Label(), value).Helpf("write it as a string")
		default:
			checkValue(c, value, longestMetadata)
		}
	}
}

func checkValue(c *accept.Check, value accept.Field, longest int) {
	switch {
	case value.IsHole():
	case value.Kind() != ir.StringKind:
		c.Refuse(value, "%s has the value %s, which is not a string", value.Label(), value).Helpf("put it in quotes")
	case !value.Truthy() || length(value.Text()) > longest:
		c.Refuse(value, "%s must have 1 to %d characters", value.Label(), longest)
	}
}

func checkNetworkSuitsType(c *accept.Check) {
	shareType, _ := c.Linked(c.Key("share_type"), ShareType)
	hasServers, network := shareType.Key("driver_handles_share_servers"), c.Key("share_network")
	switch {
	case hasServers.Kind() != ir.BoolKind || trait.IsSet(c.Get("snapshot")):
	case hasServers.Bool() && !trait.IsSet(network.Value):
		c.Refuse(c.Key("share_type"), "a share of the type %s needs a share_network", c.Name(shareType.Resource)).
			Also(hasServers, "its driver makes share servers").Helpf("add share_network")
	case !hasServers.Bool() && (network.Truthy() || network.Referent() != ""):
		c.Refuse(network, "a share of the type %s cannot have a share_network", c.Name(shareType.Resource)).
			Also(hasServers, "its driver makes no share servers").Helpf("remove share_network")
	}
}

func checkSubnet(c *accept.Check) {
	subnet, _ := c.Linked(c.Key("neutron_subnet"), neutron.Subnet)
	theirs, named := subnet.FirstOf("network", "network_id"), c.Key("neutron_network")
	a, aMade := c.Linked(theirs, neutron.Net)
	b, bMade := c.Linked(named, neutron.Net)
	if aMade && bMade && a.Resource != b.Resource {
		c.Doubt(named, "the subnet %s is on %s, not on %s", c.Name(subnet.Resource), c.Name(a.Resource), c.Name(b.Resource)).
			Also(theirs, "the subnet's network").Causes("Manila takes the pair, and fails when it makes a share server's port").
			Helpf("remove neutron_network, which follows from the subnet")
	}
}

func checkSecurityServices(c *accept.Check) {
	kind := func(f accept.Field) accept.Key {
		if service, made := c.Linked(f, SecurityService); made && service.Get("type").Truthy() {
			return "type " + accept.KeyOf(service.Get("type"))
		}
		return accept.KeyOf(f.Value)
	}
	for again, first := range accept.Repeats(c.Key("security_services").Elements(), kind) {
		c.Refuse(again, "%s has two security services of one type", c.Name(c.Resource)).Also(first, "the first is here").Helpf("keep one of each type")
	}
}

func checkExtraSpecs(c *accept.Check) {
	specs := c.Key("extra_specs")
	allowed := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("_.-:", r)
	}
	for _, key := range specs.Keys() {
		switch spec := specs.Key(key); {
		case key == "" || length(key) > longestText || strings.TrimFunc(key, allowed) != "":
			c.Refuse(spec, "a key in extra_specs must have 1 to %d letters, digits and _.-:", longestText).OfKey = true
		case spec.Kind() != ir.BoolKind && spec.Kind() != ir.MapKind:
			checkValue(c, spec, longestText)
		}
	}
}
