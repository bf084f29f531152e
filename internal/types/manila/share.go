// Package manila has the traits of the OS::Manila types.
package manila

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	SecurityService = trait.Define(trait.Type{Name: "OS::Manila::SecurityService"})
	ShareNetwork    = trait.Define(trait.Type{Name: "OS::Manila::ShareNetwork"})
	ShareType       = trait.Define(trait.Type{Name: "OS::Manila::ShareType", Noun: "share type", Unique: true})
	Share           = trait.Define(trait.Type{
		Name: "OS::Manila::Share", Holds: trait.Data, Evaluation: trait.Evaluation{Wants: client},
		Sim: trait.Sim{Attributes: map[string]string{"export_locations": `["$address:/shares/$id"]`}},
	})
)

func client(key string, rule ir.Value) *ir.Type {
	if key == "access_to" && rule.Get("access_type").Text() == "ip" {
		return trait.AddressOrRange
	}
	return nil
}
