package histories

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A run is one apply or destroy, with all that the model knows of it.
type run struct {
	destroy bool
	last    bool // it allows any loss
	user    User
	forbid  []runtime.Action
	allow   []ir.Address
	insist  bool    // it allows whatever loss the model foresees
	kill    float64 // where it dies, or 0
	release func()  // ends a trouble that has the cloud refuse a delete

	unmoved    *placing   // as it was, if this is the first run with its moves
	moved      []string   // the parts
	unimported *knowledge // what was known of its object, if this is the first run with its import

	design        *design
	wants         []*want
	before, after []Object
	foresight
	serving   map[*want]Object // once it has completed
	tookAlong bool             // it was allowed to lose a volume with its server, and did

	preview, result, second runtime.Result
	previewErr, secondErr   error
	err                     error
	events                  []runtime.Event
	killed                  bool
	status                  *runtime.Stack
}

func (r *run) outcome() outcome {
	switch {
	case r.err == nil:
		return completed
	case r.previewErr != nil:
		return refused
	}
	return failed
}

// next changes the design and the cloud for one step.
func (h *history) next() *run {
	if last := h.retry; last != nil {
		h.retry = nil
		h.note("step: the same again, after a kill")
		return &run{user: last.user, allow: last.allow}
	}
	r := &run{user: Owner}
	stuck := h.last != completed
	switch {
	case h.last == "":
		h.note("step: create", h.design)
		if h.chance(60) {
			return r
		}
	case h.last == refused && h.chance(50):
		r.insist = true
		h.note("step: the same again, with the loss allowed")
	case h.last == failed && h.chance(25):
		h.note("step: the same again")
	case h.removing: // the model could not tell whether a later edit finds the member retired
		h.note("step: the same again")
	case !stuck && !h.Rigid && h.takeBack(r):
	case len(h.earlier) > 0 && (stuck && h.chance(65) || h.chance(10)):
		back := 1
		if h.chance(25) {
			back += h.random.IntN(len(h.earlier))
		}
		h.redesign(h.earlier[len(h.earlier)-back])
		h.orders = orders{}
		h.note("step: revert", h.design)
	case h.chance(4):
		r.destroy = true
		h.note("step: destroy")
	case h.chance(6):
		h.note("step: no edit")
	default:
		h.edit()
	}
	h.ask(r)
	for _, trouble := range troubles {
		if h.chance(trouble.percent) {
			trouble.bring(h, r)
		}
	}
	return r
}

func (h *history) redesign(d *design) {
	h.earlier, h.design, h.program = append(h.earlier, h.design), d, nil
}

func (h *history) edit() {
	h.redesign(h.design.clone())
	if h.orders = (orders{}); h.last == completed && h.chance(25) && h.removeMember() {
		return
	}
	for range pick(h.random, 1, 1, 2, 3) {
		name, part := h.editor().edit()
		h.note("edit: "+name, part)
	}
	h.note("step: edit", h.design)
}

// removeMember names a member in its group's removal policy. Heat ignores one that does not exist.
func (h *history) removeMember() bool {
	for _, p := range h.design.parts {
		if members := h.design.members(p, h.removed[p.name]); p.grouped && len(members) > 0 && h.applied[0] == h.earlier[len(h.earlier)-1] {
			h.removed[p.name] = append(h.removed[p.name], pick(h.random, members...))
			h.note("edit: remove a member", p.name, h.removed[p.name])
			h.removing = true
			return true
		}
	}
	return false
}

// troubles are what a step may meet, each by itself.
var troubles = []struct {
	percent int
	bring   func(*history, *run)
}{
	{12, (*history).refuseCreate},
	{25, (*history).drift},
	{12, (*history).deleteOutside},
	{45, (*history).refuseDelete},
	{22, (*history).kill},
	{12, (*history).changeUser},
	{10, (*history).forbid},
}

// refuseCreate puts a volume or a server in a zone that the cloud does not have.
func (h *history) refuseCreate(r *run) {
	zoned := slices.DeleteFunc(slices.Clone(h.design.parts), func(p *part) bool { return p.kind != Volume && p.kind != Server })
	if len(zoned) == 0 || r.destroy || h.removing || h.imports != nil {
		return
	}
	name := pick(h.random, zoned...).name
	h.redesign(h.design.clone())
	h.design.part(name).variant = BadZone
	h.note("trouble: a bad zone", name)
}

// refuseDelete pins a volume that is to go. It spares one that a server may take along.
func (h *history) refuseDelete(r *run) {
	wants := h.design.wants(h.removed)
	goes := func(o Object) bool {
		stays := func(w *want) bool { return w.names(o) && w.variant == o.variant() }
		return o.Kind == Volume && !h.known(o).left && (r.destroy || !slices.ContainsFunc(wants, stays)) &&
			!slices.ContainsFunc(h.objects, func(server Object) bool { return server.Base() == o.ID })
	}
	if o, ok := h.someObject(goes); ok {
		r.release, r.insist = h.world.Pin(o), r.insist || h.chance(70)
		h.note("trouble: a volume is pinned", o)
	}
}

func (h *history) deleteOutside(*run) {
	if o, ok := h.someObject(func(o Object) bool { return o.Link != "" && h.last == completed && h.known(o).linkedByResource }); ok && h.chance(40) {
		h.world.Unlink(o)
		h.note("trouble: a link is undone outside", o)
	} else if o, ok := h.someObject(h.isRemovable); ok {
		h.world.Remove(o)
		h.deleted, h.unsureOfKeys = append(h.deleted, o), h.unsureOfKeys || isKeyPair(o)
		h.note("trouble: an object is deleted outside", o)
	} else {
		return
	}
	h.meddled, h.objects = true, h.world.Objects()
}

func (h *history) isRemovable(o Object) bool {
	holds := func(port Object) bool { return port.Kind == Port && port.Base() == o.ID }
	return (o.Kind != Volume || o.Link == "") && !slices.ContainsFunc(h.objects, holds)
}

// someObject chooses in an order that a replay has too.
func (h *history) someObject(fits func(Object) bool) (Object, bool) {
	found := slices.DeleteFunc(slices.Clone(h.objects), func(o Object) bool { return !fits(o) })
	slices.SortStableFunc(found, func(a, b Object) int { return strings.Compare(a.Label+" "+a.name(), b.Label+" "+b.name()) })
	n := h.random.IntN(1 << 16)
	if len(found) == 0 {
		return Object{}, false
	}
	return found[n%len(found)], true
}

func (h *history) kill(r *run) {
	r.kill = 1 - h.random.Float64()
	h.note("trouble: a kill is set", r.kill)
}

func (h *history) changeUser(r *run) {
	// Two users' key pairs of one name look alike in a status, so the model could not tell which one serves.
	twins := h.replace != nil && slices.ContainsFunc(h.objects, isKeyPair)
	if user := pick(h.random, Colleague, Junior); h.world.Backend(user) != nil && !twins {
		r.user = user
		h.note("trouble: run by " + string(user))
	}
}

func (h *history) forbid(r *run) {
	if !r.destroy {
		r.forbid = pick(h.random, []runtime.Action{runtime.Replace}, []runtime.Action{runtime.Delete}, []runtime.Action{runtime.Replace, runtime.Delete})
		h.note("trouble: --forbid", r.forbid)
	}
}

// choosePermissions allows the loss of all that is at stake, of some, or of none.
func (h *history) choosePermissions(r *run) {
	if r.user == Junior { // it would be their word that what they cannot see is gone
		return
	}
	if r.last {
		r.allow = []ir.Address{"*"}
	}
	share := pick(h.random, 0, 0, 50, 100)
	for _, o := range r.atStake {
		if address := h.known(o).home(); r.insist || h.chance(share) {
			r.allow = append(r.allow, pick(h.random, address, root(address)))
			r.allow = append(r.allow, h.known(o).addresses[:len(h.known(o).addresses)-1]...)
		}
	}
	if len(r.allow) > 0 {
		h.note("--allow-data-loss", r.allow)
	}
}

func root(address ir.Address) ir.Address {
	name, _, _ := strings.Cut(string(address), "/")
	return ir.Address(name)
}

// String sums a design up for the log.
func (d *design) String() string {
	var text strings.Builder
	fmt.Fprint(&text, d.flags)
	for _, p := range d.parts {
		fmt.Fprint(&text, "\n    ", p.address(index(p)), " ", p.kind.short())
		for _, setting := range []string{p.title, p.variant, p.image, p.note, []string{"", "retained", "retained-with-its-stack"}[p.policy]} {
			text.WriteString(wrap(" %s", setting))
		}
		for i, has := range []bool{p.size > 0, p.grouped, p.gateway, p.byID, p.doomed, len(p.uses) > 0} {
			if has {
				fmt.Fprint(&text, []string{" size ", " count ", " gateway ", " by-id ", " doomed ", " uses "}[i], []any{p.size, p.count, "", "", "", p.uses}[i])
			}
		}
	}
	return text.String()
}
