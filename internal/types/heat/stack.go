// Package heat has the traits of the types that Heat implements itself.
package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Stack = trait.Define(&trait.Type{
	Name: "OS::Heat::Stack", OwnID: true, Evaluation: trait.Evaluation{EarlyID: trait.NullID}, Heat: trait.Heat{Template: "template"},
	Sim: trait.Sim{Attributes: map[string]string{"outputs": `{"` + trait.AnyKey + `": "$id"}`}},
})

// The other properties of a [Stack], and the keys of its context.
const (
	StackParameters = "parameters"
	StackTimeout    = "timeout"
	StackContext    = "context"
	OtherCloud      = "credential_secret_id"
	OtherRegion     = "region_name"
)

// Elsewhere returns the key of a [Stack]'s context that takes it out of a region, or may, or else "".
func Elsewhere(properties ir.Value, region string) string {
	context := properties.Get(StackContext)
	switch credential, name := context.Get(OtherCloud), context.Get(OtherRegion); {
	case credential.Text() != "":
		return OtherCloud
	case !context.IsKnown() && (context.IsHole() || credential.IsHole() || name.IsHole()), name.Text() != "" && name.Text() != region:
		return OtherRegion
	}
	return ""
}

var Delay = trait.Define(&trait.Type{Name: "OS::Heat::Delay", AnyID: true})

var AccessPolicy = trait.Define(&trait.Type{Name: "OS::Heat::AccessPolicy"})
