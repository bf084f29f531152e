package histories

import "slices"

// meddling is the note that others give an object.
const meddling = "meddled"

// drift changes what a property sets, behind hotc's back. The invariants then hold the run to
// showing it, to undoing it, and to keeping every object all the same.
func (h *history) drift(*run) {
	if h.Rigid || h.last != completed { // Heat undoes none
		return
	}
	wants := h.applied[0].wants(h.removed)
	sets := func(o Object, property func(*want) bool) bool {
		k := h.known(o)
		return k.sure() && slices.ContainsFunc(wants, func(w *want) bool { return w.address == k.home() && property(w) })
	}
	hasNote := func(o Object) bool {
		return o.Note != "" && sets(o, func(w *want) bool { return w.note != "" || w.uses[Random] != "" })
	}
	hasLink := func(o Object) bool {
		return o.Link != "" && (o.Kind == FloatingIP || o.Kind == Router) && sets(o, func(w *want) bool { return w.linker == w.address })
	}
	if o, ok := h.someObject(hasLink); ok && h.chance(50) {
		h.world.Unlink(o)
		h.note("trouble: a link drifts", o)
	} else if o, ok := h.someObject(hasNote); ok {
		h.world.Annotate(o, meddling)
		h.note("trouble: a note drifts", o)
	}
	h.objects = h.world.Objects()
}
