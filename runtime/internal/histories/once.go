package histories

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// orders are the replacements that a step has asked for. They are asked for again until the design changes.
type orders struct {
	replace   []ir.Address
	condemned map[identity]bool // the objects that they cover
}

// ask adds, now and then, what happens once to a step after a run that completed.
func (h *history) ask(r *run) {
	if h.last != completed || r.destroy || len(h.applied[0].parts) == 0 {
		return
	}
	if !h.Rigid && h.chance(35) {
		h.refactor(r)
	}
	if h.chance(15) && !h.wasOrdered {
		h.orderReplacement()
	}
}

func (h *history) orderReplacement() {
	wants := slices.DeleteFunc(h.design.wants(h.removed), func(w *want) bool { return w.kind.isLink() || w.kind == Container })
	if len(wants) == 0 {
		return
	}
	address := pick(h.random, wants...).address
	address = pick(h.random, address, root(address))
	h.orders = orders{[]ir.Address{address}, map[identity]bool{}}
	for _, o := range h.objects {
		if slices.ContainsFunc(wants, func(w *want) bool { return address.Contains(w.address) && w.names(o) }) && !h.known(o).left {
			h.condemned[o.identity()] = true
		}
	}
	h.note("step: --replace", address)
}

// request returns what a step asks of the backend, but for its permissions.
func (h *history) request() runtime.ApplyRequest {
	return runtime.ApplyRequest{Stack: Stack, Program: h.program, PlainState: true, Moves: h.moves, Replace: h.layout.allWritten(h.replace)}
}

// settle follows what has become of a run's moves and orders.
func (h *history) settle(r *run) {
	switch {
	case r.unmoved != nil && r.outcome() == refused:
		h.placing, h.program = *r.unmoved, nil
	case r.unmoved != nil && r.killed:
		h.retry = r // which leaves no doubt that they are made
	case r.outcome() == completed:
		if h.swapped = h.swapped && h.moves != nil; h.swapped || h.chance(30) {
			h.moves = nil
		}
	}
	h.wasOrdered = h.replace != nil || h.wasOrdered && r.outcome() != completed
	if r.outcome() == completed {
		h.orders = orders{}
	}
}
