package nova

import (
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

// These are Neutron's checks of the ports that are made for a server.
var (
	_ = neutron.Attaches("Nova", Server, func(p accept.Field) (all []neutron.Attachment) {
		for _, nic := range withoutPorts(p) {
			all = append(all, attachmentOf(nic))
		}
		return all
	})
	_ = accept.Define("Nova", Server, checkPortSecurity, checkGivenPorts)
)

func withoutPorts(server accept.Field) (nics []accept.Field) {
	for _, nic := range server.Key("networks").Elements() {
		if python.Truth(nic.Key("port").Value) == ir.No {
			nics = append(nics, nic)
		}
	}
	return nics
}

func attachmentOf(nic accept.Field) neutron.Attachment {
	return neutron.Attachment{
		Network: nic.Key("network"), Subnet: nic.Key("subnet"), Address: nic.Key("fixed_ip"),
		Needed: nic.Get("port_extra_properties").IsNull(), // or else Heat may make the port itself
	}
}

func checkPortSecurity(c *accept.Check) {
	groups := c.Key("security_groups")
	if items := groups.Items(); len(items) == 1 && items[0].Text() == "default" {
		groups = accept.Field{} // Nova takes this for no choice
	}
	for _, nic := range withoutPorts(c.Field) {
		neutron.CheckSecurity(c, nic.Key("port_extra_properties"), neutron.NetworkOf(c.Stack, attachmentOf(nic)), groups)
	}
}

func checkGivenPorts(c *accept.Check) {
	for _, nic := range c.Key("networks").Elements() {
		named := nic.Key("port")
		if sub, is := neutron.AsSubPort(c, named); is {
			c.Doubt(named, "%s is given a port that is a sub-port of trunk %s", c.Name(c.Resource), c.Name(sub.Resource)).Also(sub, "the trunk takes it here").
				Causes("Neutron refuses the trunk if the server comes first, and otherwise the two contend for the port").Helpf("give the server only the trunk's parent port")
		}
		port, _ := c.Linked(named, neutron.Port)
		if own, name := port.Key("dns_name"), c.Key("name"); own.Text() != "" && name.IsKnown() && !mayBeHostName(own.Text(), name.Text()) {
			c.Doubt(named, "the port's dns_name %s is not the host name of %s", own, c.Name(c.Resource)).Also(own, "it is set here").
				Causes("Nova refuses the port on a cloud where Neutron keeps DNS names").Helpf("give the server that name, or leave dns_name out")
		}
	}
}

// mayBeHostName compares only letters and digits, since releases differ in how they make a host name of the rest.
func mayBeHostName(host, name string) bool {
	const longest = 63
	plain := func(s string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "")
	}
	return plain(host) == plain(name) || len(name) > longest && strings.HasPrefix(plain(name), plain(host))
}
