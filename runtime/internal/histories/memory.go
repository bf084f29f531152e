package histories

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// memory is what the model has learnt from the runs so far.
type memory struct {
	objects   []Object
	knowledge map[identity]*knowledge
	// applied has the last design that was completed, if any, and those that runs have started on since.
	applied []*design
	whole   bool     // the first of them was completed
	deleted []Object // outside
	meddled bool     // an object or a link has been
	// unsureOfKeys is set once a key pair may be on record that nobody but its user can tell to be gone.
	unsureOfKeys bool
	// unsureOfServers is set while a killed run may have made a server that takes a volume along.
	unsureOfServers bool
}

type identity struct {
	kind      Kind
	id, birth string
}

func (o Object) identity() identity { return identity{o.Kind, o.ID, o.Birth} }

func (o Object) name() string {
	if o.Kind.IsNamed() {
		return o.ID
	}
	return ""
}

// knowledge is about one object. A run that does not complete may or may not have
// come to it, so much of this is a range.
type knowledge struct {
	// addresses are those that may stand for the object, the newest last, and linkers those for its link.
	addresses, linkers []ir.Address
	linkedByResource   bool
	settled            bool // the user has been told that it is made
	// mayStay is set if a policy may retain it, and mustStay is the policy that is sure to.
	mayStay  bool
	mustStay policy
	loose    bool // the stack may have let go of it
	left     bool // the stack has
	forfeit  bool // a run was allowed to lose it
}

func (k *knowledge) home() ir.Address { return k.addresses[len(k.addresses)-1] }

func (m *memory) known(o Object) *knowledge {
	k := m.knowledge[o.identity()]
	if k == nil {
		k = &knowledge{addresses: []ir.Address{o.address()}}
		m.knowledge[o.identity()] = k
	}
	return k
}

// sure reports whether the object is whole and the stack's.
func (k *knowledge) sure() bool { return k.settled && !k.loose && !k.left }

func find(objects []Object, o Object) (Object, bool) {
	if i := slices.IndexFunc(objects, func(other Object) bool { return other.identity() == o.identity() }); i >= 0 {
		return objects[i], true
	}
	return Object{}, false
}

// names reports whether an object is made for the want's address or under its name.
func (w *want) names(o Object) bool {
	return o.Kind == w.kind && o.name() == w.id && (o.Kind.IsNamed() || o.address() == w.address)
}

// fitting returns the stack's objects that could serve a want with no more than an update.
func (m *memory) fitting(w *want, objects []Object) (found []Object) {
	for _, o := range objects {
		if !w.names(o) || o.variant() != w.variant || m.known(o).left {
			continue
		}
		if w.base == nil && o.Base() == "" || w.base != nil && slices.ContainsFunc(m.fitting(w.base, objects), hasID(o.Base())) {
			found = append(found, o)
		}
	}
	return found
}

func isKeyPair(o Object) bool { return o.Kind == KeyPair }

func hasID(id string) func(Object) bool { return func(o Object) bool { return o.ID == id } }

// foresight is what the model expects of a run.
type foresight struct {
	// kept has the object that each want must go on with.
	kept map[*want]Object
	// fits has the wants that objects could serve.
	fits map[identity]*want
	// atStake lists the stores that the run may lose, and the key pairs of other users that it may let go of.
	atStake []Object
}

func (h *history) foresee(r *run) {
	r.kept, r.fits = map[*want]Object{}, map[identity]*want{}
	for _, w := range r.wants {
		found := h.fitting(w, r.before)
		for _, o := range found {
			r.fits[o.identity()] = w
		}
		// A volume that would have to shrink is no way back from a replacement.
		if len(found) == 1 && h.known(found[0]).sure() && !h.condemned[found[0].identity()] && (found[0].Size <= w.size || len(h.applied) == 1) {
			r.kept[w] = found[0]
		}
	}
	for range 2 { // a port or a server hangs on what it is built on
		for w := range r.kept {
			if _, ok := r.kept[w.base]; w.base != nil && !ok {
				delete(r.kept, w)
			}
		}
	}
	for _, o := range r.before {
		if !h.known(o).left && (o.Kind.isStore() && (!r.keeps(o) || r.mayTakeAlong(o) || h.Rigid) || o.Kind == KeyPair && o.User != r.user && !r.keeps(o)) {
			r.atStake = append(r.atStake, o)
		}
	}
}

func (r *run) keeps(o Object) bool {
	kept, ok := r.kept[r.fits[o.identity()]]
	return ok && kept.identity() == o.identity()
}

// mayTakeAlong reports whether a volume would go with a server that is not sure to stay.
func (r *run) mayTakeAlong(volume Object) bool {
	return slices.ContainsFunc(r.before, func(o Object) bool {
		return o.Kind == Server && o.Base() == volume.ID && strings.HasSuffix(o.variant(), doomedSuffix) && !r.keeps(o)
	})
}

func (r *run) allows(k *knowledge) bool {
	return slices.ContainsFunc(r.allow, func(pattern ir.Address) bool {
		return pattern == "*" || slices.ContainsFunc(k.addresses, pattern.Contains)
	})
}

// heir returns the want that stands for an object, or else the one that takes its place, or nil.
func (r *run) heir(o Object, k *knowledge) *want {
	i := slices.IndexFunc(r.wants, func(w *want) bool { return w.names(o) })
	if i < 0 {
		i = slices.IndexFunc(r.wants, func(w *want) bool { return slices.Contains(k.addresses, w.address) })
	}
	if i < 0 {
		return nil
	}
	return r.wants[i]
}

// mayRetain reports whether the run's design retains something around an address.
func (r *run) mayRetain(address ir.Address) bool {
	p := r.design.part(string(root(address)))
	return p != nil && p.policy != deleted
}

// learn takes in a run that has been checked.
func (h *history) learn(r *run) {
	if r.outcome() == refused {
		return
	}
	h.applied = append(h.applied, r.design)
	if r.outcome() == completed {
		h.applied, h.whole = []*design{r.design}, true
	}
	h.unsureOfKeys = h.unsureOfKeys || r.err != nil &&
		(slices.ContainsFunc(r.before, isKeyPair) || slices.ContainsFunc(r.wants, func(w *want) bool { return w.kind == KeyPair }))
	h.unsureOfServers = r.err != nil && (h.unsureOfServers || r.killed && slices.ContainsFunc(r.wants, func(w *want) bool { return w.doomed && w.base != nil }))
	for _, o := range r.after {
		if k := h.known(o); !k.left {
			k.follow(r, o)
		}
	}
}

// meet notes what a run that starts may do with an object.
func (k *knowledge) meet(r *run, o Object) {
	if w := r.heir(o, k); w != nil && w.names(o) {
		k.addresses = append(slices.DeleteFunc(k.addresses, func(a ir.Address) bool { return a == w.address || a == "" }), w.address)
		if w.link != nil {
			k.linkers = append(k.linkers, w.linker)
		}
	}
	k.mayStay = k.mayStay || slices.ContainsFunc(k.addresses, r.mayRetain) || o.Kind == KeyPair && o.User != r.user && r.allows(k)
}

func (k *knowledge) follow(r *run, o Object) {
	w := r.heir(o, k)
	if r.outcome() == completed {
		if w == nil || r.serving[w].identity() != o.identity() {
			k.left = true
			return
		}
		*k = knowledge{addresses: []ir.Address{w.address}, settled: true, mayStay: w.policy != deleted, mustStay: w.policy}
		if w.link != nil {
			k.linkers, k.linkedByResource = []ir.Address{w.linker}, r.design.part(string(root(w.linker))).kind.isLink()
		}
		return
	}
	_, old := find(r.before, o)
	k.settled = k.settled || !old && !r.killed && slices.ContainsFunc(r.events, func(e runtime.Event) bool {
		return e.Address == k.home() && e.Phase == runtime.Done && (e.Action == runtime.Create || e.Action == runtime.Replace)
	})
	k.loose = k.loose || k.mayStay && old && !r.keeps(o)
	k.forfeit = !r.keeps(o) && (k.forfeit || r.allows(k))
	if p := r.design.part(string(root(k.home()))); p != nil && p.policy != k.mustStay || len(k.addresses) > 1 {
		k.mustStay = deleted
	}
}
