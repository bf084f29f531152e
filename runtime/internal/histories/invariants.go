package histories

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// check holds a run to the invariants.
func (h *history) check(r *run) {
	h.checkSecrets(r)
	if r.outcome() == refused {
		h.checkRefusal(r)
		return
	}
	if r.previewErr != nil {
		h.faultf("the preview was refused, and the run completed: %v", errorsOf(r.preview))
	}
	for _, o := range slices.Concat(r.before, r.after) {
		if k := h.known(o); !k.left {
			k.meet(r, o)
		}
	}
	h.checkOmitted(r)
	h.checkReport(r)
	h.checkMoved(r)
	for _, o := range r.before {
		if now, ok := find(r.after, o); ok {
			h.checkChanged(r, o, now)
		} else {
			h.checkDeleted(r, o)
		}
	}
	for _, o := range r.after {
		if _, old := find(r.before, o); !old && !r.told(h.known(o).addresses, is(runtime.Create, runtime.Replace)) {
			h.faultf("%s was made, and the preview did not say so", o)
		}
	}
	h.checkLinks(r)
	if r.outcome() == failed {
		h.checkFailure(r)
	} else {
		h.checkEnd(r)
	}
}

// told reports whether the preview has a change at one of the addresses.
func (r *run) told(addresses []ir.Address, fits func(runtime.Change) bool) bool {
	return slices.ContainsFunc(r.preview.Changes, func(c runtime.Change) bool { return slices.Contains(addresses, c.Address) && fits(c) })
}

func is(actions ...runtime.Action) func(runtime.Change) bool {
	return func(c runtime.Change) bool { return slices.Contains(actions, c.Action) }
}

// checkReport compares what the run says that it did with its preview.
func (h *history) checkReport(r *run) {
	done := slices.Clone(r.result.Changes)
	for _, e := range r.events {
		done = append(done, runtime.Change{Address: e.Address, Action: e.Action})
	}
	for _, c := range done {
		if c.Action != runtime.Keep && !r.told([]ir.Address{c.Address}, is(c.Action, runtime.Replace)) && !h.isRemnant(c) {
			h.faultf("the run reports a %s of %q, which the preview left out", c.Action, c.Address)
		}
	}
	for _, c := range r.preview.Changes {
		same := func(other runtime.Change) bool { return other.Address == c.Address && other.Action == c.Action }
		if r.err == nil && c.Action != runtime.Keep && !c.Possible && !slices.ContainsFunc(r.result.Changes, same) {
			h.faultf("the preview is sure of a %s of %q, which the run did not report", c.Action, c.Address)
		}
		if slices.Contains(r.forbid, c.Action) {
			h.faultf("the run forbids %s, and started with one of %q", c.Action, c.Address)
		}
	}
}

// isRemnant reports whether a change may be the deletion of what an unfinished run has left.
func (h *history) isRemnant(c runtime.Change) bool {
	return c.Action == runtime.Delete && (len(h.applied) > 1 || !h.whole)
}

func (h *history) checkDeleted(r *run, o Object) {
	k := h.known(o)
	if k.left {
		h.faultf("%s was deleted, though the stack had let go of it", o)
		return
	}
	if !k.settled {
		return
	}
	if r.mayTakeAlong(o) && r.allows(k) {
		r.tookAlong = true
		h.note("met: a volume went with its server, as allowed", o)
		return
	}
	erases := o.Kind.isStore() || o.Kind == Server
	if !r.told(k.addresses, func(c runtime.Change) bool {
		return is(runtime.Delete, runtime.Replace)(c) && !c.Retained && (c.Erases || !erases)
	}) {
		h.faultf("%s was deleted, and the preview did not say so", o)
	}
	if renewed := h.Rigid && (len(h.applied) > 1 || o.Kind == Container); r.keeps(o) && !renewed {
		h.faultf("%s was deleted, though the template wants it and it was whole", o)
	}
	if r.retains(o, k) {
		h.faultf("%s was deleted, though it is retained", o)
	}
	if r.heir(o, k) == nil && slices.Contains(r.forbid, runtime.Delete) || len(r.forbid) > 1 {
		h.faultf("%s was deleted under --forbid %s", o, r.forbid)
	}
	if o.Kind.isStore() {
		h.checkLoss(r, o, k)
	}
}

// retains reports whether a policy is sure to keep an object that the run has no use for.
func (r *run) retains(o Object, k *knowledge) bool {
	if w := r.heir(o, k); w != nil {
		return w.policy == retained && len(k.addresses) == 1
	}
	return k.mustStay == retained || k.mustStay == retainedWith && r.design.part(string(root(k.home()))) == nil
}

// checkLoss judges the deletion of a store by the first row of "safe by default".
func (h *history) checkLoss(r *run, o Object, k *knowledge) {
	heir, group := r.heir(o, k), r.design.part(string(root(k.home())))
	twin := slices.IndexFunc(r.after, func(other Object) bool {
		_, old := find(r.before, other)
		return other.Kind == o.Kind && !old && !h.hadBefore(other)
	})
	switch {
	case r.destroy:
	case r.allows(k) || k.forfeit:
		h.note("met: a store was lost, as allowed", o)
	case heir != nil && (len(h.fitting(heir, r.before)) == 0 || h.condemned[o.identity()]):
		h.faultf("%s was replaced, and its loss was not allowed", o)
	case heir == nil && group != nil && group.grouped && strings.Count(string(k.home()), "/") > 0:
		h.note("met: a group took a store away", o)
	case twin >= 0 && heir == nil:
		h.faultf("%s was deleted while %s was made, and its loss was not allowed", o, r.after[twin])
	default:
		h.note("met: a store was plainly deleted", o)
	}
}

// hadBefore reports whether an object is made for an address that an earlier design had.
func (h *history) hadBefore(o Object) bool {
	return slices.ContainsFunc(h.applied, func(d *design) bool {
		return slices.ContainsFunc(d.wants(h.removed), func(w *want) bool { return w.address == h.known(o).home() })
	})
}

func (h *history) checkChanged(r *run, o, now Object) {
	k := h.known(o)
	if r.keeps(o) && len(h.applied) > 1 {
		h.tally["met: an object was kept after a run that did not complete"]++
	}
	if o.Settings != now.Settings && (k.left || k.settled && !r.told(k.addresses, is(runtime.Update, runtime.Replace))) {
		h.faultf("%s went from %v to %v, and the preview did not say so", o, o.Settings, now.Settings)
	}
	if o.Image != now.Image && (len(r.forbid) > 0 || !r.told(k.addresses, func(c runtime.Change) bool { return c.Erases })) {
		h.faultf("%s was rebuilt, which the preview did not show as erasing or the run forbids", o)
	}
	if o.Link == now.Link && o.LinkBirth == now.LinkBirth || !k.settled {
		return
	}
	peerWent := slices.ContainsFunc(r.before, hasID(o.Link)) && !slices.ContainsFunc(r.after, hasID(o.Link))
	if !peerWent && !r.told(slices.Concat(k.linkers, k.addresses), is(runtime.Create, runtime.Update, runtime.Replace, runtime.Delete)) {
		h.faultf("the link of %s went from %q to %q, and the preview did not say so", o, o.Link, now.Link)
	}
}

// checkLinks holds that a link stays up all the while if the template still has it, under whatever name.
func (h *history) checkLinks(r *run) {
	for w, o := range r.kept {
		peer, ok := r.kept[w.link]
		if o.Link == "" || w.link != outside && (!ok || peer.ID != o.Link) || h.Rigid && r.err != nil {
			continue
		}
		_, peerStays := find(r.after, peer)
		if now, stays := find(r.after, o); stays && (peerStays || w.link == outside) && (now.Link != o.Link || now.LinkBirth != o.LinkBirth) {
			h.faultf("the link of %s was undone, though %q stands for it", o, w.linker)
		} else if h.known(o).linkers[0] != w.linker {
			h.note("met: a link stayed up under another address", o)
		}
	}
}

// checkEnd holds that after a run that completed, the cloud has what the design wants, and what is retained.
func (h *history) checkEnd(r *run) {
	r.serving = map[*want]Object{}
	if r.destroy && r.status != nil {
		h.faultf("the stack is still there after its destroy")
	}
	if !r.destroy && (r.status == nil || r.status.Condition != runtime.Complete) {
		h.faultf("the apply completed, and the status is %+v", r.status)
		return
	}
	// Then the cloud may lack something, and no later step could tell what it should have.
	excused := r.tookAlong || h.Rigid && h.meddled
	for _, w := range r.wants {
		if !w.kind.isLink() && w.kind != Random && !h.findServing(r, w) && !excused && (w.kind != KeyPair || !h.lostKey(r, w)) {
			h.faultf("the cloud has nothing for %q", w.address)
		}
	}
	for w, o := range r.serving {
		h.checkServing(r, w, o, excused)
	}
	for _, o := range r.after {
		k := h.known(o)
		switch serves := r.serving[r.heir(o, k)].identity() == o.identity(); {
		case serves || k.left:
		case k.mayStay:
			h.note("met: an object was retained", o)
		case !excused:
			h.faultf("%s has leaked: no resource stands for it, and none retained it", o)
		}
	}
	busy := slices.DeleteFunc(slices.Clone(r.second.Changes), func(c runtime.Change) bool { return !c.HasWork() })
	if (r.secondErr != nil || r.second.HasWork()) && !r.tookAlong {
		h.faultf("a second preview is not empty: %+v %v %v %v", busy, r.second.OutputDiff, r.secondErr, errorsOf(r.second))
	}
}

// lostKey reports whether a key pair was deleted outside, and only another user could tell.
func (h *history) lostKey(r *run, w *want) bool {
	return slices.ContainsFunc(h.deleted, func(o Object) bool { return w.names(o) && o.User != r.user })
}

// findServing finds the object that the status gives for a want, if that fits it.
func (h *history) findServing(r *run, w *want) bool {
	for _, o := range h.fitting(w, r.after) {
		if slices.ContainsFunc(r.status.Resources, func(s runtime.Resource) bool { return s.Address == w.address && s.ID == o.ID }) {
			if other, twice := r.serving[w]; twice && !h.known(o).mayStay && !h.known(other).mayStay {
				h.faultf("%s of %s and that of %s both serve %q", o, o.User, other.User, w.address)
			} else if twice && (r.keeps(other) || !r.keeps(o) && other.User == r.user) {
				continue
			}
			r.serving[w] = o
		}
	}
	_, ok := r.serving[w]
	return ok
}

func (h *history) checkServing(r *run, w *want, o Object, excused bool) {
	if kept, ok := r.kept[w]; ok && kept.identity() != o.identity() && !excused && !h.Rigid {
		h.faultf("%q is now %s, though %s was whole", w.address, o, kept)
	}
	if h.condemned[o.identity()] {
		h.faultf("%s still serves %q, whose replacement was asked for", o, w.address)
	}
	wanted, link := w.Settings, r.serving[w.link].ID
	if w.uses[Random] != "" && len(o.Note) >= randomLength {
		wanted.Note = o.Note
	}
	if w.link == outside {
		link = h.world.NetworkID("public")
	}
	if o.Settings != wanted {
		h.faultf("%s has %v, and the template says %v", o, o.Settings, wanted)
	}
	if o.Link != link && !excused && (link != "" || !h.isHeldByRetained(r, o)) {
		h.faultf("%s is linked to %q, and the template says %q", o, o.Link, link)
	}
}

// isHeldByRetained reports whether an object's link is that of a server which the stack has let go of.
func (h *history) isHeldByRetained(r *run, o Object) bool {
	i := slices.IndexFunc(r.after, hasID(o.Link))
	return i >= 0 && r.after[i].Kind == Server && h.known(r.after[i]).mayStay
}

// checkSecrets looks for the passwords and the random strings in all that a run shows.
func (h *history) checkSecrets(r *run) {
	secrets := slices.Clone(passwords)
	for _, o := range slices.Concat(r.before, r.after) {
		if len(o.Note) >= randomLength {
			secrets = append(secrets, o.Note)
		}
	}
	shown := r.shown()
	for _, secret := range secrets {
		if i := strings.Index(shown, secret); i >= 0 {
			h.faultf("a secret shows: %s", shown[strings.LastIndexByte(shown[:i], '\n')+1:i+len(secret)])
		}
	}
	if slices.ContainsFunc(r.result.Diagnostics, func(d ir.Diagnostic) bool { return strings.Contains(d.Message, ir.Mask) }) {
		h.tally["met: a secret was masked"]++
	}
}

// shown returns the text of all that a run reports, but for its outputs.
func (r *run) shown() string {
	var lines []string
	resources := r.result.Left
	for _, result := range []runtime.Result{r.preview, r.result, r.second} {
		for _, c := range result.Changes {
			diff, _ := json.Marshal(c.Diff) // it holds only what is known
			lines = append(append(lines, c.Because...), string(diff))
		}
		for _, d := range result.Diagnostics {
			lines = append(lines, d.Message, d.Effect, d.Help)
			for _, related := range d.Related {
				lines = append(lines, related.Message)
			}
		}
	}
	for _, err := range []error{r.previewErr, r.err, r.secondErr} {
		if err != nil {
			lines = append(lines, err.Error())
		}
	}
	for _, e := range r.events {
		lines = append(lines, e.Message)
	}
	if r.status != nil {
		lines, resources = append(lines, r.status.Reason, r.status.Parameters.String()), slices.Concat(resources, r.status.Resources)
	}
	for _, resource := range resources {
		lines = append(lines, resource.ID, resource.Reason)
	}
	return strings.Join(lines, "\n")
}
