package histories

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A run that stops for no cause is as wrong as one that goes too far. This file
// has the causes that the model knows of.

// refusals says, for each rule, whether the model sees a cause for it.
var refusals = map[string]func(*history, *run) bool{
	"data-loss": func(h *history, r *run) bool {
		return slices.ContainsFunc(r.atStake, func(o Object) bool { return o.Kind.isStore() && !r.allows(h.known(o)) }) ||
			r.user == Junior || h.unsureOfServers || h.Rigid && h.meddled
	},
	"forbidden-change": func(_ *history, r *run) bool {
		return slices.ContainsFunc(r.preview.Changes, func(c runtime.Change) bool {
			return slices.Contains(r.forbid, c.Action) || c.Erases && len(r.forbid) > 0
		})
	},
	"omitted-parameter": func(h *history, r *run) bool { return slices.ContainsFunc(h.applied, r.omits) },
	"impossible-update": func(h *history, r *run) bool { return r.shrinks() || h.isContested(r) || r.user == Junior || h.Rigid },
	"import":            (*history).barsImport,
	"name-in-use":       (*history).wantsLooseName,
	"not-visible": func(h *history, r *run) bool {
		foreign := func(o Object) bool { return o.Kind == KeyPair && !r.allows(h.known(o)) }
		return r.user == Junior || slices.ContainsFunc(r.atStake, foreign) || h.unsureOfKeys
	},
}

// checkRefusal holds that a run which its preview refuses has a cause, and touches nothing.
func (h *history) checkRefusal(r *run) {
	same := len(r.before) == len(r.after) && !slices.ContainsFunc(r.before, func(o Object) bool { return !slices.Contains(r.after, o) })
	if !same || len(r.events) > 0 {
		h.faultf("the run was refused, and changed the cloud from %v; its events are %v", r.before, r.events)
	}
	if r.killed {
		return
	}
	faults := errorsOf(r.preview)
	if len(faults) == 0 {
		h.faultf("the preview fails: %v", r.previewErr)
	}
	for _, d := range faults {
		if cause := refusals[d.Rule]; cause == nil || !cause(h, r) {
			h.faultf("the run was refused for no cause: %s: %s", d.Rule, d.Message)
		} else if d.Help == "" {
			h.faultf("the refusal does not say how to go on: %s", d.Message)
		}
	}
}

// omits reports whether the run lets a parameter fall from a design's flag to another default.
func (r *run) omits(d *design) bool {
	for name, usual := range defaults {
		if _, given := r.design.flags[name]; !given && !r.destroy && d.flag(name) != usual {
			return true
		}
	}
	return false
}

// checkOmitted is for a run that was not refused.
func (h *history) checkOmitted(r *run) {
	if h.whole && len(h.applied) == 1 && r.omits(h.applied[0]) {
		h.faultf("a parameter fell from its flag to its default")
	}
	for w, o := range r.kept {
		if w.size < o.Size && len(h.applied) == 1 && !r.mayTakeAlong(o) {
			h.faultf("the run set out to shrink %s", o)
		}
	}
}

func (r *run) shrinks() bool {
	return slices.ContainsFunc(r.before, func(o Object) bool { w := r.fits[o.identity()]; return w != nil && w.size < o.Size })
}

// wantsLooseName reports whether the design wants a name that a retained object has, or is to keep.
func (h *history) wantsLooseName(r *run) bool {
	return slices.ContainsFunc(r.before, func(o Object) bool {
		k := h.known(o)
		w := r.heir(o, k)
		return o.Kind.IsNamed() && w != nil && w.names(o) && (k.left || k.loose || !r.keeps(o) && (k.mayStay || w.policy != deleted))
	})
}

// checkFailure holds that a run which fails on its way has met some trouble.
func (h *history) checkFailure(r *run) {
	for _, cause := range []struct {
		name  string
		holds func() bool
	}{
		{"a kill", func() bool { return r.killed }},
		{"a bad zone", func() bool {
			return slices.ContainsFunc(r.wants, func(w *want) bool { return strings.HasPrefix(w.variant, BadZone) })
		}},
		{"a pinned volume", func() bool { return r.release != nil }},
		{"a role", func() bool { return r.user == Junior }},
		{"another user's key pair", func() bool { return h.lacksKey(r) }},
		{"a port or a volume that another holds", func() bool { return h.isContested(r) }},
		{"a volume that an unfinished run has grown", func() bool { return r.shrinks() && len(h.applied) > 1 }},
		{"an object that was deleted outside", func() bool { return h.Rigid && h.meddled }},
	} {
		if cause.holds() {
			h.note("failed by " + cause.name)
			return
		}
	}
	h.faultf("the run failed for no cause: %v %v", r.err, errorsOf(r.result))
}

// lacksKey reports whether a server may be made with a key pair that is not this user's.
func (h *history) lacksKey(r *run) bool {
	return slices.ContainsFunc(r.wants, func(w *want) bool { return w.uses[KeyPair] != "" }) &&
		(h.unsureOfKeys || slices.ContainsFunc(r.before, func(o Object) bool { return o.Kind == KeyPair && o.User != r.user }))
}

// isContested reports whether the design needs something that another object holds.
// Heat makes the new before it deletes the old, so it fails on these too.
func (h *history) isContested(r *run) bool {
	for _, o := range r.before {
		i := slices.IndexFunc(r.before, hasID(o.Link))
		if o.Kind == Port && h.known(o).mayStay && o.Base() != "" {
			return true // its network cannot go
		}
		if i >= 0 && h.contests(r, o, r.before[i]) {
			return true
		}
	}
	return false
}

// contests reports whether the link from an object to its peer is in the run's way.
func (h *history) contests(r *run, o, peer Object) bool {
	w, holder := r.fits[o.identity()], r.fits[peer.identity()]
	switch {
	case o.Kind == FloatingIP: // a port has one
		return slices.ContainsFunc(r.wants, func(other *want) bool {
			return other.kind == FloatingIP && other.link != nil && other.link == holder && (other != w || !r.keeps(o))
		})
	case w == nil || w.link == nil:
		return o.Kind == Volume && peer.Base() == o.ID && h.known(peer).mayStay
	case w.link == holder && r.keeps(peer):
		return false
	case o.Kind == Port: // a server hands its ports to its own replacement
		return w.link.address != peer.address() || h.known(peer).mayStay
	}
	return peer.Base() == o.ID || !slices.Equal(slices.Compact(h.known(o).linkers), []ir.Address{w.linker})
}
