package histories

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A move must change nothing but addresses. So the model does not see it: it keeps its
// own addresses, and a layout translates between those and the templates'.

// A layout says where the templates have each part, by the part's name.
type layout map[string]spot

// A spot is a name in the root template, and the way from there down to the part.
type spot struct {
	name string
	box  ir.Address
}

// The ways down: none, into a template, and into a template that is a group's member.
var boxes = []ir.Address{"", "boxed", "0/boxed"}

func (l layout) spot(part string) spot {
	if s, ok := l[part]; ok {
		return s
	}
	return spot{name: part}
}

func (s spot) address() ir.Address {
	if s.box == "" {
		return ir.Address(s.name)
	}
	return ir.Address(s.name) + "/" + s.box
}

// written returns the templates' address for one of the model's.
func (l layout) written(address ir.Address) ir.Address {
	part := root(address)
	return l.spot(string(part)).address() + address[len(part):]
}

// modelled is the reverse.
func (l layout) modelled(address ir.Address) ir.Address {
	for part, s := range l {
		if rest, ok := strings.CutPrefix(string(address), string(s.address())); ok && s.address().Contains(address) {
			return ir.Address(part + rest)
		}
	}
	return address
}

func (l layout) allWritten(addresses []ir.Address) (all []ir.Address) {
	for _, address := range addresses {
		all = append(all, l.written(address))
	}
	return all
}

// translate puts all that a run has said in the model's addresses.
func (l layout) translate(r *run) {
	for _, result := range []*runtime.Result{&r.preview, &r.result, &r.second} {
		result.Changes = slices.Clone(result.Changes)
		for i, c := range result.Changes {
			result.Changes[i].Address = l.modelled(c.Address)
		}
	}
	for i, e := range r.events {
		r.events[i].Address = l.modelled(e.Address)
	}
	if r.status != nil {
		for i, resource := range r.status.Resources {
			r.status.Resources[i].Address = l.modelled(resource.Address)
		}
	}
}

// refactor moves some of the parts that the stack has, and that the step's edits have left of the same build.
func (h *history) refactor(r *run) {
	var parts []string
	for _, p := range h.design.parts {
		if old := h.applied[0].part(p.name); old != nil && old.nested == p.nested && old.grouped == p.grouped {
			parts = append(parts, p.name)
		}
	}
	h.random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	parts = parts[:min(len(parts), pick(h.random, 1, 2, 2, 6))]
	if len(parts) == 0 {
		return
	}
	next := maps.Clone(h.layout)
	var moves []runtime.Move
	move := func(part string, to spot) {
		moves = append(moves, runtime.Move{From: next.spot(part).address(), To: to.address(), Span: entry})
		next[part] = to
	}
	swaps := len(parts) > 1 && h.chance(30) && !h.swapped
	if swaps { // whole boxes change places
		a, b := next.spot(parts[0]), next.spot(parts[1])
		moves = []runtime.Move{{From: ir.Address(a.name), To: ir.Address(b.name), Span: entry}, {From: ir.Address(b.name), To: ir.Address(a.name), Span: entry}}
		next[parts[0]], next[parts[1]] = spot{b.name, a.box}, spot{a.name, b.box}
		h.note("move: a swap")
	}
	for _, part := range parts[len(moves):] {
		renames := h.chance(60)
		if renames {
			move(part, spot{h.editor().newName(), next.spot(part).box})
			h.note("move: a rename")
		}
		if s := next.spot(part); !renames || s.box == "" && h.chance(30) {
			move(part, spot{s.name, other(h.random, s.box, boxes...)})
			h.note("move: into or out of a template or a group")
		}
	}
	r.unmoved, r.moved = &placing{h.layout, h.moves, h.swapped}, parts
	h.placing, h.program = placing{next, moves, swaps}, nil
	h.note("step: move", moves)
}

// entry stands for a line of a project's file.
var entry = ir.NewFile("hotc.yaml", "entry").Line(1)

// A placing is a layout with the moves that led to it.
type placing struct {
	layout  layout
	moves   []runtime.Move
	swapped bool // the last run had a swap, which the next would take for the same one
}

// checkMoved holds that a preview tells where the resources that it goes on with have come from.
func (h *history) checkMoved(r *run) {
	for _, c := range r.preview.Changes {
		if slices.Contains(r.moved, string(root(c.Address))) && c.Action != runtime.Create && c.Imported == "" && c.From == "" {
			h.faultf("%q moves, and the preview did not say so", c.Address)
		}
	}
}
