package resource

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// refuse finds fault when the term holds. The message follows the subject's name.
func refuse(t term, message, help string) check {
	return func(s scope) *ir.Diagnostic {
		if t.holds(s) != ir.Yes {
			return nil
		}
		return s.blame(t.keys, help, "%s %s", s.subject(), message)
	}
}

// blame returns a finding at the first of the keys that is written, and shows the others.
func (s scope) blame(keys []string, help, format string, args ...any) *ir.Diagnostic {
	var d *ir.Diagnostic
	for i, key := range keys {
		v := s.key(key)
		if _, exact := v.Written(); v.IsNull() || !exact && v.Trail() == nil || slices.Contains(keys[:i], key) {
			continue
		}
		note := key + " is given here"
		if v.early() == ir.Yes {
			note = key + " is still empty when Heat validates the stack"
		} else if v.Kind() == ir.StringKind && !v.Truthy() {
			note = key + " is given here, though empty"
		}
		if d == nil {
			d = v.fault(help, format, args...)
			d.Label = note
		} else {
			*d = v.Note(*d, "%s", note)
		}
	}
	if d == nil {
		return s.fault(help, format, args...)
	}
	return d
}

// conflict finds fault when both terms hold.
func conflict(a, b term) check {
	return refuse(both(a, b), fmt.Sprintf("cannot have %s together with %s", a.text, b.text), "remove one of them")
}

// atMostOne finds fault when two of the terms hold.
func atMostOne(terms ...term) check {
	var pairs []check
	for i, a := range terms {
		for _, b := range terms[i+1:] {
			pairs = append(pairs, conflict(b, a))
		}
	}
	return first(pairs...)
}

// atLeastOne finds fault when none of the terms holds.
func atLeastOne(terms ...term) check {
	t := either(terms...)
	return refuse(not(t), "needs "+t.text, "set one of them")
}

func exactlyOne(terms ...term) check { return first(atMostOne(terms...), atLeastOne(terms...)) }

// requires finds fault when a holds and b does not.
func requires(a, b term) check {
	return refuse(both(a, not(b)), fmt.Sprintf("has %s, which needs %s", a.text, b.text), "set "+b.text)
}

// ordered finds fault unless the numbers that are given rise or stay.
func ordered(keys ...string) check {
	return func(s scope) *ir.Diagnostic {
		for i, low := range keys {
			for _, high := range keys[i+1:] {
				a, knownA := s.key(low).number()
				b, knownB := s.key(high).number()
				if knownA && knownB && a > b {
					return s.blame([]string{low, high}, fmt.Sprintf("lower %s or raise %s", low, high),
						"%s is %s, which is above the %s of %s", low, s.Get(low), high, s.Get(high))
				}
			}
		}
		return nil
	}
}

// first returns the first fault that the checks find.
func first(list ...check) check {
	return func(s scope) *ir.Diagnostic {
		for _, c := range list {
			if d := c(s); d != nil {
				return d
			}
		}
		return nil
	}
}

// when applies checks only if the term is certain to hold.
func when(t term, list ...check) check {
	inner := first(list...)
	return func(s scope) *ir.Diagnostic {
		if t.holds(s) != ir.Yes {
			return nil
		}
		return inner(s)
	}
}

// within applies checks to the map under a key, or to each map of the list there.
func within(key string, list ...check) check {
	inner := first(list...)
	return func(s scope) *ir.Diagnostic {
		if s.lacks(key) {
			return nil
		}
		v := s.key(key)
		if v.Kind() == ir.MapKind && v.early() != ir.Yes {
			return inner(v)
		}
		for _, entry := range v.entries() {
			if d := inner(entry); d != nil {
				return d
			}
		}
		return nil
	}
}

// entries returns the maps in a list, as far as validation sees them.
func (s scope) entries() (list []scope) {
	if s.Len() == 0 || s.early() != ir.No {
		return nil
	}
	for _, item := range s.Elements() {
		if entry := (scope{item, s.target}); item.Kind() == ir.MapKind && entry.early() != ir.Yes {
			list = append(list, entry)
		}
	}
	return list
}

// some holds when the term does for an entry of the list under the key.
func some(key string, t term) term {
	return term{t.text + " in " + key, []string{key}, func(s scope) ir.Truth {
		v, answer := s.key(key), ir.No
		entries := v.entries()
		if !v.known() || len(entries) < v.Len() {
			answer = ir.Maybe
		}
		for _, entry := range entries {
			answer = max(answer, t.holds(entry))
		}
		return answer
	}}
}

// since holds when the target names this release or a later one. With no release
// named it is Maybe, so that neither the old check nor the new one applies.
func since(release string) term {
	return term{holds: func(s scope) ir.Truth { return s.target.Since(release) }}
}

// someQuota is the check of every quota type: the project alone is not enough.
func someQuota(s scope) *ir.Diagnostic {
	if s.IsHole() || slices.ContainsFunc(s.Entries(), func(e ir.Entry) bool { return e.Key != "project" && !e.Value.IsNull() }) {
		return nil
	}
	return s.fault("set at least one limit", "%s sets no quota", s.subject())
}
