// Package swift has the traits of the OS::Swift types.
package swift

import (
	"maps"
	"net/textproto"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Container = trait.Define(&trait.Type{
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
	Restores:   map[string]bool{"X-Container-Read": true, "X-Container-Write": true, "X-Container-Meta": true},
})

// ContainerRequest gives headers. Those for X-Account-Meta go to the account.
var ContainerRequest = &trait.Request{
	Listed: true, Fields: trait.Mappings{"X-Container-Read": {}, "X-Container-Write": {}},
	Shown: shown,
	Amend: func(in trait.Input, m fields.Map) { maps.Copy(m, Headers(in.Properties, "X-Container-Meta")) },
}

// shown takes the container's name and its headers. Swift trims values, may write "-" for "_"
// in a key, and has its own spelling for access lists.
func shown(properties, container ir.Value) ir.Value {
	m, metadata := fields.Only(container, "name"), fields.Map{}
	for _, key := range []string{"X-Container-Read", "X-Container-Write"} {
		if accessList(container.Get(key).Text()) != accessList(properties.Get(key).Text()) {
			m[key] = container.Get(key)
		}
	}
	for _, e := range properties.Get("X-Container-Meta").Entries() {
		for _, key := range []string{e.Key, strings.ReplaceAll(e.Key, "_", "-")} {
			metadata.Set(e.Key, container.Get(textproto.CanonicalMIMEHeaderKey("X-Container-Meta-"+key)))
		}
		if metadata[e.Key].Text() == strings.TrimSpace(e.Value.PythonText()) {
			metadata[e.Key] = e.Value
		}
	}
	m["X-Container-Meta"] = metadata.Value()
	return m.Value()
}

var referrers = strings.NewReplacer(" ", "", ".referrer:", ".r:", ".referer:", ".r:", ".ref:", ".r:", "*.", ".")

func accessList(text string) string {
	entries := strings.FieldsFunc(referrers.Replace(text), func(r rune) bool { return r == ',' })
	return strings.Join(entries, ",")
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
