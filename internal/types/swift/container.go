// Package swift has the traits of the OS::Swift types.
package swift

import (
	"maps"
	"net/textproto"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Container = trait.Define(trait.Type{
	Name:    "OS::Swift::Container",
	Request: ContainerRequest,
	Sim: trait.Sim{ID: "$name", Attributes: map[string]string{
		"ObjectCount": "0", "BytesUsed": "0", "HeadContainer": `{"x-container-object-count": "0", "x-container-bytes-used": "0"}`,
	}},
	Evaluation: trait.Evaluation{EarlyID: trait.WordNone},
	Heat:       trait.Heat{Adopts: true},
	Holds:      trait.Data,
	Identity:   &trait.Identity{Kind: "container", Properties: []string{"name"}, Named: true},
	InPlace:    staysTheSame,
})

// ContainerRequest gives headers. Those for X-Account-Meta go to the account.
var ContainerRequest = &trait.Request{
	Listed: true, Fields: trait.Mappings{"X-Container-Read": {}, "X-Container-Write": {}},
	Amend: func(in trait.Input, m fields.Map) { maps.Copy(m, Headers(in.Properties, "X-Container-Meta")) },
}

// Headers returns the headers for a property that is a map of metadata.
func Headers(properties ir.Value, property string) fields.Map {
	m := fields.Map{}
	for _, e := range properties.Get(property).Entries() {
		m[textproto.CanonicalMIMEHeaderKey(property+"-"+e.Key)] = e.Value
	}
	return m
}

// staysTheSame is true of a container that keeps the name which the template gives it: Heat
// would make it again under that name, and then delete it as the old one. It is also true
// where only PurgeOnDelete changes, since a container that holds objects could never be given that.
func staysTheSame(c trait.Change) bool {
	return c.After.Get("name").Truthy() && !c.Has("name") || len(c.Changed) == 1 && c.Has("PurgeOnDelete")
}
