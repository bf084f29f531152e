package planner

import (
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// objects finds the addresses that stand for objects, by kind.
type objects map[string]*index

// An index holds the objects of one kind.
type index struct {
	mu      sync.Mutex
	pending []holding // whose keys nobody has needed yet
	byKey   map[string]ir.Address
}

type holding struct {
	address ir.Address
	object
}

func (o objects) add(address ir.Address, list ...object) {
	for _, item := range list {
		if o[item.kind] == nil {
			o[item.kind] = &index{byKey: map[string]ir.Address{}}
		}
		x := o[item.kind]
		x.mu.Lock()
		x.pending = append(x.pending, holding{address, item})
		x.mu.Unlock()
	}
}

// find returns the first address that was added with the key, or "".
func (x *index) find(key string) ir.Address {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, h := range x.pending {
		if key := h.key(); key != "" && x.byKey[key] == "" {
			x.byKey[key] = h.address
		}
	}
	x.pending = nil
	return x.byKey[key]
}
