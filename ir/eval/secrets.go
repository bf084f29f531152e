package eval

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// secrets tracks which of the environment's values are those of hidden parameters.
type secrets struct {
	bindings map[*ir.Binding]bool
	boundBy  map[*ir.Parameter][]*ir.Binding
	written  []ir.Span // text in templates that reaches a hidden parameter
	grew     bool      // a binding turned out secret after it was used as a plain one
}

// hiddenByName returns the bindings that name a hidden parameter. A default may
// be meant for a template that these values do not reach, so all templates count.
func hiddenByName(program *ir.Program) map[*ir.Binding]bool {
	hidden, secret := map[string]bool{}, map[*ir.Binding]bool{}
	for _, m := range program.Modules {
		for _, p := range m.Parameters {
			if p.Hidden {
				hidden[p.Name] = true
			}
		}
	}
	for _, b := range slices.Concat(program.Environment.Parameters, program.Environment.Defaults) {
		if hidden[b.Name] || b.Value.IsSecret() {
			secret[b] = true
		}
	}
	return secret
}

func hasNestedHidden(program *ir.Program) bool {
	for _, m := range program.Modules {
		if m != program.Root && slices.ContainsFunc(m.Parameters, func(p *ir.Parameter) bool { return p.Hidden }) {
			return true
		}
	}
	return false
}

func (s *secrets) note(b *ir.Binding, p *ir.Parameter) { s.boundBy[p] = append(s.boundBy[p], b) }

// trace follows a hidden parameter's value back to where it was given.
func (s *secrets) trace(v ir.Value) {
	if v.IsWhollySecret() {
		return
	}
	for step := v.Trail(); step != nil; step = step.Previous {
		for _, b := range s.boundBy[step.Parameter] {
			s.grew = s.grew || !s.bindings[b]
			s.bindings[b] = true
		}
	}
	if origin := v.Origin(); v.Len() == 0 && v.IsKnown() && isSpelledAt(v, origin) {
		s.written = append(s.written, origin)
	}
	for _, item := range v.Items() {
		s.trace(item)
	}
	for _, e := range v.Entries() {
		s.trace(e.Value)
	}
}

// isSpelledAt tells a literal from a function's result, whose origin is the call.
func isSpelledAt(v ir.Value, origin ir.Span) bool {
	const quoting = 16
	return origin.IsValid() && origin.End-origin.Start <= 2*len(v.PythonText())+quoting
}

// list returns the secret bindings in order, and every place where a secret is written.
func (s *secrets) list(program *ir.Program) (bindings []*ir.Binding, places []ir.Span) {
	places = s.written
	for _, b := range slices.Concat(program.Environment.Parameters, program.Environment.Defaults) {
		if s.bindings[b] {
			bindings = append(bindings, b)
			for _, given := range append([]*ir.Binding{b}, b.Overridden...) {
				places = append(places, given.Value.Origin())
			}
		}
	}
	for _, m := range program.Modules {
		for _, p := range m.Parameters {
			if p.Hidden && !ir.InLibrary(m.File) { // whose defaults are empty
				places = append(append(places, p.Default.Place()), lostDefaults(p)...)
			}
		}
	}
	return bindings, slices.DeleteFunc(places, func(s ir.Span) bool { return !s.IsValid() })
}

// lostDefaults finds the defaults that the declaration does not hold: one under a
// misspelt key, and one that is given twice, which only the text still has.
func lostDefaults(p *ir.Parameter) []ir.Span {
	if p.Body == nil {
		return nil
	}
	var places []ir.Span
	for _, pair := range p.Body.Pairs {
		if meant, _ := ir.Nearest(pair.Key, []string{"default", "value"}); meant != "" || pair.Key == "value" {
			places = append(places, pair.Value.Place())
		}
	}
	body, written := p.Body.Span, blockDefault
	if strings.HasPrefix(body.Text(), "{") {
		written = flowDefault
	}
	if strings.Count(strings.ToLower(body.Text()), "default") < 2 && p.Default != nil {
		return places
	}
	for _, match := range written().FindAllStringSubmatchIndex(body.Text(), -1) {
		if at := (ir.Span{File: body.File, Start: body.Start + match[2], End: body.Start + match[3]}); !at.Contains(p.Default.Place()) {
			places = append(places, at)
		}
	}
	return places
}

var (
	blockDefault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*default[ \t]*:[ \t]*(\S(?:.*\S)?)`)
	})
	flowDefault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[{,]\s*["']?default["']?\s*:\s*("(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^,}\n]+)`)
	})
)
