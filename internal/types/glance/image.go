// Package glance has the traits of the OS::Glance types.
package glance

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	WebImage = trait.Define(trait.Type{Name: "OS::Glance::WebImage", Request: ImageRequest, Kind: "glance.image", Noun: "image"})
	Image    = trait.Define(trait.Type{Name: "OS::Glance::Image", Request: ImageRequest, As: WebImage, Successor: WebImage})
)

// ImageRequest makes the record. The data, the members and the status take calls of their own.
var ImageRequest = &trait.Request{Shown: shown, Fields: trait.Mappings{
	"id": {Apart: true}, "location": {Apart: true}, "members": {Apart: true}, "active": {Apart: true},
	"is_public":        {As: "visibility", Omit: trait.IsEmpty, Convert: func(ir.Value) ir.Value { return ir.String("public") }},
	"extra_properties": {Spread: true},
}}

// shown leaves out the formats, which Glance may convert as it imports the data.
func shown(properties, image ir.Value) ir.Value {
	// Most properties can be removed from an image, which then has no such field.
	image = fields.Pick(image, fields.Compact(properties).Keys()...).Onto(image)
	image = fields.Pick(image, properties.Get("extra_properties").Keys()...).Onto(image)
	if !properties.Get("is_public").IsNull() {
		image = image.With("visibility", ir.Bool(image.Get("visibility").Text() == "public"))
	}
	if image.Get("members").IsNull() {
		image = image.Without("members")
	}
	return image.With("active", ir.Bool(image.Get("status").Text() != "deactivated")).Without("location").Without("disk_format").Without("container_format")
}
