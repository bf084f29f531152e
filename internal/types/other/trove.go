package other

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	TroveCluster  = trait.Define(&trait.Type{Name: "OS::Trove::Cluster", Holds: trait.Data})
	TroveInstance = trait.Define(&trait.Type{Name: "OS::Trove::Instance", Holds: trait.Data, Update: updateInstance, Claims: ports, Evaluation: secret("users", "password")})
)

func updateInstance(c trait.Change) (e trait.Effect) {
	if c.Lowers("size") {
		e.Refusals = []trait.Refusal{{Property: "size", Reason: "a database's volume cannot shrink"}}
	}
	// Heat drops a database that leaves the list.
	dropped := func(old ir.Value) bool {
		return !slices.ContainsFunc(c.After.Get("databases").Items(), func(now ir.Value) bool { return ir.Equal(old.Get("name"), now.Get("name")) })
	}
	if c.Has("databases") && slices.ContainsFunc(c.Before.Get("databases").Items(), dropped) {
		e.Erases = []string{"databases"}
	}
	return e
}
