// Package glance has the traits of the OS::Glance types.
package glance

import (
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	WebImage = trait.Define(&trait.Type{Name: "OS::Glance::WebImage", Request: ImageRequest, Restores: editable, Kind: "glance.image", Noun: "image", Heat: trait.Heat{Idle: withTagsRespelt}})
	Image    = trait.Define(&trait.Type{Name: "OS::Glance::Image", Request: ImageRequest, Restores: editable, As: WebImage, Successor: WebImage})
)

var editable = map[string]bool{"name": true, "min_disk": true, "min_ram": true, "protected": true, "is_public": true}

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

// withTagsRespelt gives the same set of tags in another form. Heat 19's handle_update of a
// WebImage raises an UnboundLocalError if no property differs.
func withTagsRespelt(properties ir.Value) ir.Value {
	switch tags, given := properties.Lookup("tags"); {
	case !given:
		return properties.With("tags", ir.List())
	case tags.Len() == 0:
		return properties.Without("tags")
	default:
		return properties.With("tags", ir.List(slices.Concat(tags.Items(), tags.Items()[:1])...))
	}
}
