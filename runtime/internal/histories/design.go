package histories

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/ir"
)

// A design is a template and its flags. One that has been applied is never changed.
type design struct {
	parts []*part
	flags map[string]string
}

// A part is one resource of the root template.
type part struct {
	name string
	kind Kind
	// nested puts the resource in a template of its own, and grouped puts either in a group.
	nested, grouped bool
	count           int // of the group, or fromFlag
	policy          policy

	title   string // of a named kind
	variant string // a zone, imported, or a random string's length
	size    int
	image   string
	note    string // a text, or the name of a parameter
	byID    bool   // it gives a network's id in place of its name
	gateway bool   // a router sets its own
	doomed  bool   // a server takes its volume along when it is deleted
	uses    map[Kind]string
}

// A policy says where a part has deletion_policy: Retain.
type policy uint8

const (
	deleted      policy = iota
	retained            // on the resource itself
	retainedWith        // on the group or the nested stack around it
)

const (
	fromFlag = -1
	imported = "imported"
	inner    = "it" // the resource of a nested template

	// The root template's parameters.
	countFlag, noteFlag, passwordFlag = "count", "remark", "password"
)

var defaults = map[string]string{countFlag: "1", noteFlag: "usual"}

func (d *design) flag(name string) string {
	if value, ok := d.flags[name]; ok {
		return value
	}
	return defaults[name]
}

func (d *design) clone() *design {
	c := &design{flags: maps.Clone(d.flags)}
	for _, p := range d.parts {
		own := *p
		own.uses = maps.Clone(p.uses)
		c.parts = append(c.parts, &own)
	}
	return c
}

func (d *design) part(name string) *part {
	if i := slices.IndexFunc(d.parts, func(p *part) bool { return p.name == name }); i >= 0 {
		return d.parts[i]
	}
	return nil
}

// needs lists what a link joins, and mayUse what any other kind can refer to.
var (
	needs  = map[Kind][]Kind{Association: {FloatingIP, Port}, Gateway: {Router}, Attachment: {Volume, Server}}
	mayUse = map[Kind][]Kind{
		Server: {Port, KeyPair, Volume, Random}, Port: {Network}, FloatingIP: {Port}, Volume: {Random},
	}
)

// mend drops what an edit has left without sense: a reference to nothing, a second
// claim on what only one can have, and a link that lacks an end.
func (d *design) mend() {
	claimed := map[[2]string]bool{}
	claim := func(name, as string) bool {
		free := !claimed[[2]string{name, as}]
		claimed[[2]string{name, as}] = true
		return free
	}
	d.parts = slices.DeleteFunc(d.parts, func(p *part) bool { return p.kind.IsNamed() && !claim(p.title, string(p.kind)) })
	for _, p := range d.parts {
		p.gateway = p.gateway && claim(p.name, "link")
		for _, kind := range slices.Concat(needs[p.kind], mayUse[p.kind]) {
			if used := d.part(p.uses[kind]); used == nil || used.kind != kind || !p.mayClaim(used, claim) {
				delete(p.uses, kind)
			}
		}
	}
	d.parts = slices.DeleteFunc(d.parts, func(p *part) bool { return len(p.uses) < len(needs[p.kind]) })
}

func (p *part) mayClaim(used *part, claim func(name, as string) bool) bool {
	switch {
	case used.grouped:
		return false
	case !slices.Contains([]Kind{Port, Volume, FloatingIP, Router}, used.kind):
		return true
	case p.grouped || used.uses[Network] != "": // such a network has no subnet
		return false
	case used.kind == Port && p.kind != Server:
		return claim(used.name, "address") && (p.kind == Association || claim(p.name, "link"))
	}
	return claim(used.name, "link")
}

// A want is what a design asks of the cloud at one address.
type want struct {
	*part
	address ir.Address
	id      string // of a named kind
	variant string
	Settings
	// base is what the object is built on, link what it leads to, and linker the resource that says so.
	base, link *want
	linker     ir.Address
}

// outside stands for the public network.
var outside = &want{}

// wants lists the design's resources. removed has the members that groups leave out.
func (d *design) wants(removed map[string][]string) (all []*want) {
	single := map[string]*want{}
	for _, p := range d.parts {
		for _, member := range d.members(p, removed[p.name]) {
			w := &want{part: p, address: p.address(member), id: p.id(member), variant: d.variant(p)}
			w.Settings = Settings{Size: p.size, Image: p.image, Note: p.note}
			if p.note == noteFlag || p.note == passwordFlag {
				w.Note = d.flag(p.note)
			}
			all, single[p.name] = append(all, w), w
		}
	}
	for _, w := range all {
		w.join(func(kind Kind) *want { return single[w.uses[kind]] })
	}
	return all
}

func (w *want) join(used func(Kind) *want) {
	link := func(from, to *want) {
		if from != nil && to != nil {
			from.link, from.linker = to, w.address
		}
	}
	switch w.kind {
	case Port:
		w.base = used(Network)
	case Server:
		w.base = used(Volume)
		link(used(Volume), w)
		link(used(Port), w)
	case FloatingIP:
		link(w, used(Port))
	case Association:
		link(used(FloatingIP), used(Port))
	case Attachment:
		link(used(Volume), used(Server))
	case Gateway:
		link(used(Router), outside)
	case Router:
		if w.gateway {
			link(w, outside)
		}
	}
}

// members names a group's members. Any other part has one, with no name.
func (d *design) members(p *part, removed []string) (names []string) {
	if !p.grouped {
		return []string{""}
	}
	count := p.count
	if count == fromFlag {
		count, _ = strconv.Atoi(d.flag(countFlag))
	}
	for i := 0; len(names) < count; i++ {
		if name := strconv.Itoa(i); !slices.Contains(removed, name) {
			names = append(names, name)
		}
	}
	return names
}

func (p *part) address(member string) ir.Address {
	address := ir.Address(p.name)
	if p.grouped {
		address = address.Child(member)
	}
	if p.nested {
		address = address.Child(inner)
	}
	return address
}

func (p *part) id(member string) string {
	if !p.kind.IsNamed() {
		return ""
	}
	return p.title + member
}

// variant sums up the settings of a part that only a replacement changes.
func (d *design) variant(p *part) string {
	variant := p.variant
	if key := d.part(p.uses[KeyPair]); key != nil {
		variant += "+" + key.title
	}
	if p.doomed && p.uses[Volume] != "" {
		variant += doomedSuffix
	}
	return variant
}

const doomedSuffix = "+doomed"
