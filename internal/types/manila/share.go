// Package manila has the traits of the OS::Manila types.
package manila

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	SecurityService = trait.Define(&trait.Type{Name: "OS::Manila::SecurityService", Evaluation: trait.Evaluation{SecretProperty: "password"}})
	ShareType       = trait.Define(&trait.Type{Name: "OS::Manila::ShareType", Kind: "manila.share_type", Noun: "share type", Unique: true})
)

var ShareNetwork = trait.Define(&trait.Type{
	Name: "OS::Manila::ShareNetwork", Request: NetworkRequest, Kind: "manila.share_network", Noun: "share network", Quota: "share_networks",
	Names: []trait.Name{{Property: "security_services", Kind: "manila.security_service"}},
	Sim:   trait.Sim{Attributes: map[string]string{"cidr": `"192.0.2.0/24"`, "ip_version": "4", "network_type": `"vxlan"`, "segmentation_id": "1"}},
})

var Share = trait.Define(&trait.Type{
	Name: "OS::Manila::Share", Request: ShareRequest, Holds: trait.Data, Evaluation: trait.Evaluation{Wants: client, Printed: "export_locations"},
	Quota: "shares", Takes: func(p ir.Value, take func(string, int64)) { take("share_gigabytes", p.Get("size").Int()) },
	// What mounts a share is not to be touched by a new access rule.
	Attributes: []trait.Attribute{
		{Name: "availability_zone"}, {Name: "created_at"}, {Name: "export_locations"}, {Name: "host"}, {Name: "project_id"}, {Name: "share_server_id"},
	},
	Sim: trait.Sim{Attributes: map[string]string{"export_locations": `["$address:/shares/$id"]`, "status": `"available"`}},
})

// Heat gives neither of the two a name of its own. Access rules and security services take a call each.
var (
	ShareRequest = &trait.Request{Key: "share", Respelt: []string{"share_protocol"}, Fields: trait.Mappings{
		"share_protocol": {As: "share_proto"}, "size": {Convert: unlessZero}, "access_rules": {Apart: true, Within: trait.Mappings{}},
		"snapshot": {As: "snapshot_id", Names: "manila.share_snapshot"}, "share_type": {Names: "manila.share_type"},
		"share_network": {As: "share_network_id", Names: "manila.share_network"},
	}}
	NetworkRequest = &trait.Request{Key: "share_network", Fields: trait.Mappings{
		"neutron_network": {As: "neutron_net_id", Names: "neutron.network"}, "neutron_subnet": {As: "neutron_subnet_id", Names: "neutron.subnet"},
		"nova_network": {As: "nova_net_id", Omit: trait.IsEmpty}, "security_services": {Apart: true, Names: "manila.security_service"},
	}}
)

// unlessZero leaves a size to the snapshot.
func unlessZero(size ir.Value) ir.Value {
	if trait.IsEmpty(size) {
		return ir.Null()
	}
	return size
}

func client(key string, rule ir.Value) *ir.Type {
	if key == "access_to" && rule.Get("access_type").Text() == "ip" {
		return trait.AddressOrRange
	}
	return nil
}
