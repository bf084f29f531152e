// Package glance has the traits of the OS::Glance types.
package glance

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	WebImage = trait.Define(trait.Type{Name: "OS::Glance::WebImage", Request: ImageRequest, Kind: "glance.image", Noun: "image"})
	Image    = trait.Define(trait.Type{Name: "OS::Glance::Image", Request: ImageRequest, As: WebImage, Successor: WebImage})
)

// ImageRequest makes the record. The data, the members and the status take calls of their own.
var ImageRequest = &trait.Request{Fields: trait.Mappings{
	"id": {Apart: true}, "location": {Apart: true}, "members": {Apart: true}, "active": {Apart: true},
	"is_public":        {As: "visibility", Omit: trait.IsEmpty, Convert: func(ir.Value) ir.Value { return ir.String("public") }},
	"extra_properties": {Spread: true},
}}
