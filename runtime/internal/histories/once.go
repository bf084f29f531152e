package histories

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// orders are the replacements and the import that a step has asked for. They are asked for again until the design changes.
type orders struct {
	imports   []runtime.Import
	imported  Object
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
	if h.chance(15) && !h.wasOrdered && h.imports == nil {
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
	h.replace, h.condemned = []ir.Address{address}, map[identity]bool{}
	for _, o := range h.objects {
		if slices.ContainsFunc(wants, func(w *want) bool { return address.Contains(w.address) && w.names(o) }) && !h.known(o).left {
			h.condemned[o.identity()] = true
		}
	}
	h.note("step: --replace", address)
}

// takeBack goes back to a design that has a place for an object which the stack has let go of, and imports that.
func (h *history) takeBack(r *run) bool {
	now := h.design.wants(h.removed)
	for _, d := range slices.Backward(h.earlier) {
		for _, w := range d.wants(h.removed) {
			o, found := h.someObject(func(o Object) bool {
				linked := o.Link != "" || slices.ContainsFunc(h.objects, func(other Object) bool { return other.Link == o.ID || other.Base() == o.ID })
				return h.known(o).left && w.names(o) && o.variant() == w.variant && w.base == nil && o.Base() == "" && !linked &&
					!slices.ContainsFunc(now, func(other *want) bool { return root(other.address) == root(w.address) || other.names(o) })
			})
			if !found {
				continue
			}
			h.redesign(d)
			h.orders = orders{imports: []runtime.Import{{Address: w.address, ID: o.ID, Span: entry}}, imported: o}
			r.unimported = new(*h.known(o))
			*h.known(o) = knowledge{addresses: []ir.Address{w.address}, settled: true, mayStay: true}
			h.note("step: import", o, h.design)
			return true
		}
	}
	return false
}

// barsImport reports whether an import would have to shrink or rebuild its object, or cannot see it.
func (h *history) barsImport(r *run) bool {
	o, there := find(r.before, h.imported)
	w := r.fits[o.identity()]
	return h.imports != nil && (!there || w == nil || w.size < o.Size || w.image != o.Image || r.user == Junior || o.Kind == KeyPair && o.User != r.user)
}

// request returns what a step asks of the backend, but for its permissions.
func (h *history) request() runtime.ApplyRequest {
	request := runtime.ApplyRequest{Stack: Stack, Program: h.program, PlainState: true, Moves: h.moves, Replace: h.layout.allWritten(h.replace)}
	for _, i := range h.imports {
		i.Address = h.layout.written(i.Address)
		request.Imports = append(request.Imports, i)
	}
	return request
}

// settle follows what has become of a run's moves and orders.
func (h *history) settle(r *run) {
	if r.unimported != nil && r.outcome() == refused {
		*h.known(h.imported), h.orders = *r.unimported, orders{}
	} else if r.unimported != nil && r.outcome() == failed {
		h.known(h.imported).loose = true
	}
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
