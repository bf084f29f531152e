// Package mutants measures how well `hotc build` knows the services behind Heat.
//
// A base is a small stack that deploys, and a mutant is a base with one change. The changes come
// from the types' schemas and from pools of awkward values, never from hotc's rules. A trial is a
// stack with the verdict of a real cloud, and [Score] compares that with what build says.
package mutants

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir"
)

// A Stack is a base or a mutant.
type Stack struct {
	ID            string // the same for every seed
	Service, Base string
	Change        string // empty for the base itself
	Template      string
	// Parameters name the fixtures that it needs. They have no defaults, so build knows nothing of them.
	Parameters []string
	Admin      bool // it needs an administrator
	Global     bool // it takes names or numbers that all projects share, and so must go at once
}

// Generate returns so many different stacks, or all that there are. Each base comes before its first mutant.
func Generate(seed uint64, count int) ([]Stack, error) {
	bases, pools, err := load()
	if err != nil {
		return nil, err
	}
	var stacks []Stack
	seen := map[string]bool{}
	for _, m := range draw(bases, pools, seed) {
		for _, c := range []change{{resources: func() ir.Value { return m.base.resources }}, m.change} {
			if len(stacks) == count {
				return stacks, nil
			}
			resources := m.base.withSpares(c.resources())
			if key := resources.Sorted().PythonJSON(); !seen[key] {
				seen[key] = true
				stacks = append(stacks, m.base.stack(seed, len(stacks), c.what, resources))
			}
		}
	}
	return stacks, nil
}

type mutant struct {
	base   *base
	change change
	turn   float64
}

// draw puts all mutants in a random order, in which those with more weight tend to come first.
// Each draws its own lot, so a new base or value leaves the order of the others nearly as it is.
func draw(bases []*base, pools pools, seed uint64) (all []mutant) {
	tried := map[string]bool{}
	for _, b := range bases {
		changes, total := b.changes(pools, tried), 0.0
		for _, c := range changes {
			total += c.weight
		}
		for _, c := range changes {
			lot := rand.New(rand.NewPCG(seed, b.hash(c.what))).ExpFloat64()
			all = append(all, mutant{b, c, lot * total / (c.weight * b.share)})
		}
	}
	slices.SortStableFunc(all, func(a, b mutant) int { return cmp.Compare(a.turn, b.turn) })
	return all
}

func (b *base) hash(what string) uint64 {
	sum := sha256.Sum256([]byte(b.service + "/" + b.name + " " + what))
	return binary.BigEndian.Uint64(sum[:])
}

func (b *base) stack(seed uint64, number int, what string, resources ir.Value) Stack {
	s := Stack{ID: fmt.Sprintf("%08x", uint32(b.hash(what))), Service: b.service, Base: b.name, Change: what, Admin: b.admin, Global: b.global}
	template := ir.Map().With("heat_template_version", ir.String("wallaby"))
	if s.Parameters = targets(resources, "get_param"); len(s.Parameters) > 0 {
		parameters := ir.Map()
		for _, name := range s.Parameters {
			parameters = parameters.With(name, ir.Map().With("type", ir.String("string")))
		}
		template = template.With("parameters", parameters)
	}
	const firstSerial, serials = 1100, 2900 // each is good as a VLAN and as a listener's port
	unique := fmt.Sprintf("s%x-%s", seed, s.ID)
	s.Template = hot.YAML(template.With("resources", fill(resources, unique, firstSerial+number%serials)))
	return s
}

// fill replaces the placeholders that keep stacks apart, and writes out long texts.
func fill(v ir.Value, unique string, serial int) ir.Value {
	switch {
	case v.Kind() == ir.MapKind:
		filled := ir.Map()
		for _, e := range v.Entries() {
			filled = filled.With(lengthen(e.Key), fill(e.Value, unique, serial))
		}
		return filled
	case v.Kind() != ir.StringKind:
		return v.MapChildren(func(child ir.Value) ir.Value { return fill(child, unique, serial) })
	case v.Text() == serialMark:
		return ir.Int(int64(serial))
	}
	return ir.String(lengthen(strings.ReplaceAll(v.Text(), "UNIQUE", unique)))
}

const serialMark = "SERIAL"

var repetition = regexp.MustCompile(`.×\d+`)

// lengthen turns a×3 into aaa.
func lengthen(text string) string {
	return repetition.ReplaceAllStringFunc(text, func(match string) string {
		letter, digits, _ := strings.Cut(match, "×")
		times, _ := strconv.Atoi(digits)
		return strings.Repeat(letter, times)
	})
}
