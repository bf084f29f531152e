package histories

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// An editor makes random edits to a design.
type editor struct {
	*design
	random *rand.Rand
	names  *int // how many parts the history has named
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// other picks a choice that is not the present one.
func other[T comparable](random *rand.Rand, present T, choices ...T) T {
	return pick(random, slices.DeleteFunc(slices.Clone(choices), func(choice T) bool { return choice == present })...)
}

func (e editor) chance(percent int) bool { return e.random.IntN(100) < percent }

// An edit changes one part, or reports that it does not fit it.
type edit struct {
	name   string
	weight int
	do     func(editor, *part) bool
}

var edits = []edit{
	{"add", 3, func(e editor, _ *part) bool { return e.grow() }},
	{"remove", 3, editor.remove},
	{"rename", 4, editor.rename},
	{"nest or group", 2, editor.rewrap},
	{"replace", 6, editor.vary},
	{"update", 4, editor.update},
	{"resize", 3, editor.resize},
	{"rebuild", 4, func(e editor, p *part) bool {
		return p.kind == Server && set(&p.image, other(e.random, p.image, Images...))
	}},
	{"refer elsewhere", 4, editor.rewire},
	{"inline a link, or back", 5, editor.inline},
	{"name to id, or back", 2, func(_ editor, p *part) bool {
		return slices.Contains([]Kind{Server, Port, FloatingIP, Router, Gateway}, p.kind) && set(&p.byID, !p.byID)
	}},
	{"change the policy", 3, editor.retain},
	{"scale", 6, func(e editor, p *part) bool {
		return p.grouped && set(&p.count, other(e.random, p.count, 0, 1, 2, fromFlag))
	}},
	{"change a flag", 1, editor.reflag},
}

func set[T any](place *T, value T) bool {
	*place = value
	return true
}

// edit makes one edit, and returns its name and that of the part.
func (e editor) edit() (name, part string) {
	total := 0
	for _, candidate := range edits {
		total += candidate.weight
	}
	for {
		i, n := 0, e.random.IntN(total)
		for ; n >= edits[i].weight; i++ {
			n -= edits[i].weight
		}
		p := pick(e.random, e.parts...)
		if part = p.name; edits[i].do(e, p) {
			e.mend()
			return edits[i].name, part
		}
	}
}

// mostParts keeps histories quick. A link may bring its ends along on top of it.
const mostParts = 6

func (e editor) grow() bool {
	if len(e.parts) >= mostParts {
		return false
	}
	p := e.add(pick(e.random, Volume, Volume, Container, Container, KeyPair, Server, Server, Port, FloatingIP, Router, Association, Gateway, Attachment))
	if !p.kind.isLink() && e.chance(25) {
		p.grouped, p.count = true, pick(e.random, 1, 2, 2, fromFlag)
	}
	if !p.kind.isLink() && e.chance(20) {
		e.retain(p)
	}
	for _, kind := range mayUse[p.kind] {
		if len(e.parts) < mostParts && e.chance(map[Kind]int{Port: 60, KeyPair: 25, Volume: 20, Random: 15, Network: 50}[kind]) {
			p.uses[kind] = e.some(kind).name
		}
	}
	e.mend()
	return true
}

func (e editor) newName() string {
	*e.names++
	return "r" + strconv.Itoa(*e.names)
}

var (
	titles = []string{"ant", "bee", "cat", "dog"}
	notes  = []string{"first", "second", noteFlag, passwordFlag}
)

func (e editor) add(kind Kind) *part {
	p := &part{name: e.newName(), kind: kind, nested: e.chance(20), byID: e.chance(20), uses: map[Kind]string{}}
	switch kind {
	case Volume:
		p.size, p.note = 1, pick(e.random, notes...)
	case Container:
		p.title, p.note = pick(e.random, titles...), pick(e.random, notes[:3]...)
	case KeyPair:
		p.title, p.variant = pick(e.random, titles...), pick(e.random, "", imported)
	case Server:
		p.image, p.note, p.doomed = Images[0], pick(e.random, notes...), e.chance(40)
	case Router:
		p.gateway = e.chance(30)
	case Random:
		p.variant = strconv.Itoa(randomLength)
	}
	for _, end := range needs[kind] {
		p.uses[end] = e.some(end).name
	}
	e.parts = append(e.parts, p)
	return p
}

// randomLength is the least that a random string has, and more than any other note but the password.
const randomLength = 20

// some returns a part of a kind that can be referred to. It may be a new one.
func (e editor) some(kind Kind) *part {
	found := slices.DeleteFunc(slices.Clone(e.parts), func(p *part) bool { return p.kind != kind || p.grouped })
	if len(found) == 0 || e.chance(30) {
		return e.add(kind)
	}
	return pick(e.random, found...)
}

func (e editor) remove(p *part) bool {
	rest := slices.DeleteFunc(slices.Clone(e.parts), func(q *part) bool { return q == p })
	return slices.ContainsFunc(rest, func(q *part) bool { return !q.kind.isLink() }) && set(&e.parts, rest)
}

func (e editor) rename(p *part) bool {
	name := e.newName()
	for _, user := range e.parts {
		if user.uses[p.kind] == p.name {
			user.uses[p.kind] = name
		}
	}
	return set(&p.name, name)
}

func (e editor) rewrap(p *part) bool {
	if p.kind.isLink() || e.chance(70) {
		p.nested = !p.nested
	} else {
		p.grouped, p.count = !p.grouped, 1
	}
	if p.policy != deleted {
		p.policy = pick(e.random, p.policies()...)
	}
	return true
}

// policies lists the ways in which a part can be retained.
func (p *part) policies() (all []policy) {
	if p.nested || !p.grouped {
		all = append(all, retained)
	}
	if p.nested || p.grouped {
		all = append(all, retainedWith)
	}
	return all
}

func (e editor) retain(p *part) bool {
	return !p.kind.isLink() && set(&p.policy, other(e.random, p.policy, append(p.policies(), deleted)...))
}

// vary changes what cannot change in place.
func (e editor) vary(p *part) bool {
	switch {
	case p.kind == Volume || p.kind == Server:
		return set(&p.variant, other(e.random, p.variant, "", "nova"))
	case p.kind == Random:
		return set(&p.variant, other(e.random, p.variant, strconv.Itoa(randomLength), strconv.Itoa(randomLength+1)))
	case p.kind == KeyPair && e.chance(50):
		return set(&p.variant, other(e.random, p.variant, "", imported))
	case !p.kind.IsNamed():
		return false
	}
	title := other(e.random, p.title, titles...)
	for _, q := range e.parts {
		if q.kind == p.kind && q.title == title {
			q.title = p.title
		}
	}
	return set(&p.title, title)
}

func (e editor) update(p *part) bool {
	return p.note != "" && set(&p.note, other(e.random, p.note, notes...))
}

func (e editor) resize(p *part) bool {
	return p.kind == Volume && set(&p.size, other(e.random, p.size, 1, 2, 3))
}

func (e editor) rewire(p *part) bool {
	kinds := slices.Concat(needs[p.kind], mayUse[p.kind])
	if len(kinds) == 0 {
		return false
	}
	kind := pick(e.random, kinds...)
	if p.uses[kind] != "" && !p.kind.isLink() && e.chance(50) {
		delete(p.uses, kind)
		return true
	}
	if len(e.parts) > mostParts {
		return false
	}
	before := p.uses[kind]
	p.uses[kind] = e.some(kind).name
	return p.uses[kind] != before
}

// inline turns a link into a property of one of its ends, or such a property into a link.
func (e editor) inline(p *part) bool {
	link := func(kind Kind, uses map[Kind]string) bool {
		return set(&e.parts, append(e.parts, &part{name: e.newName(), kind: kind, uses: uses}))
	}
	switch {
	case p.kind == Gateway:
		e.part(p.uses[Router]).gateway = true
		return e.remove(p)
	case p.kind == Association:
		e.part(p.uses[FloatingIP]).uses[Port] = p.uses[Port]
		return e.remove(p)
	case p.gateway:
		p.gateway = false
		return link(Gateway, map[Kind]string{Router: p.name})
	case p.kind == FloatingIP && p.uses[Port] != "":
		defer delete(p.uses, Port)
		return link(Association, map[Kind]string{FloatingIP: p.name, Port: p.uses[Port]})
	}
	return false
}

func (e editor) reflag(*part) bool {
	switch name := pick(e.random, countFlag, noteFlag, passwordFlag); name {
	case countFlag:
		e.flags[name] = other(e.random, e.flag(name), "0", "1", "2")
	case noteFlag:
		e.flags[name] = other(e.random, e.flag(name), "usual", "unusual")
	default:
		e.flags[name] = other(e.random, e.flag(name), passwords...)
	}
	return true
}

// passwords must show in nothing that a run reports.
var passwords = []string{"canary-in-the-mine", "canary-in-the-cage"}
