package nova

import (
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var KeyPair = trait.Define(&trait.Type{
	Name:    "OS::Nova::KeyPair",
	Request: KeyPairRequest,
	Kind:    "nova.keypair", Noun: "key pair", Unique: true, Within: "user", Quota: "key_pairs",
	Evaluation: trait.Evaluation{SecretAttribute: "private_key", EarlyID: trait.NullID, Shape: trait.Shapes(map[string]*ir.Type{"public_key": trait.Fact})},
	Heat:       trait.Heat{Prepares: trait.Deleted},
	Identity:   &trait.Identity{Kind: "key pair", Properties: []string{"name", "user"}, Named: true},
	OfUser:     func(p ir.Value) bool { return !p.Get("user").Truthy() },
	KeepsSecret: func(p ir.Value) bool {
		return p.Get("save_private_key").Bool() && p.Get("public_key").IsKnown() && !p.Get("public_key").Truthy()
	},
	Handover: &trait.Handover{Property: "name", Needed: func(before, after ir.Value) bool {
		return ir.Compare(before.Get("name"), after.Get("name")) != ir.No && ir.Compare(before.Get("user"), after.Get("user")) != ir.No
	}},
})

// KeyPairRequest has Nova generate a key if it has no public one.
var KeyPairRequest = &trait.Request{Key: "keypair", Listed: true, Shown: shownKeyPair, Fields: trait.Mappings{
	"name": {}, "public_key": optional, "type": optional, "user": {As: "user_id", Names: "keystone.user"},
}}

// shownKeyPair takes a key for the same whatever space is around it.
func shownKeyPair(properties, pair ir.Value) ir.Value {
	m := fields.Only(pair, "name", "type", "public_key")
	if strings.TrimSpace(m["public_key"].Text()) == strings.TrimSpace(properties.Get("public_key").Text()) {
		m.Drop("public_key")
	}
	return m.Value()
}
