package nova

import (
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
	_ = accept.Define("Nova", Server, checkPortSecurity)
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
