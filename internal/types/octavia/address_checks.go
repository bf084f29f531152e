package octavia

import (
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
)

var (
	_ = neutron.Attaches("Octavia", LoadBalancer, vipAttachments)
	_ = neutron.Attaches("Neutron", LBaaSLoadBalancer, vipAttachments)
)

func vipAttachments(p accept.Field) []neutron.Attachment {
	return []neutron.Attachment{{Subnet: p.Key("vip_subnet"), Address: p.Key("vip_address")}}
}
