package function

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// manyPlaceholders is where indexing a text beats scanning it for each one.
const manyPlaceholders = 256

// A placeholder is a non-empty key with the value that takes its place.
type placeholder struct {
	key   string
	value ir.Value // once it is used, as Inserted gives it
	used  bool
}

// A substitution replaces placeholders in a string that may have holes. Each
// claims its occurrences in turn, so longer ones come first, and what is put in
// is not searched again.
type substitution struct {
	placeholders []placeholder
	out          builder
}

func (s *substitution) apply(call arg, template ir.Value) (ir.Value, *Fault) {
	switch {
	case len(s.placeholders) == 0 && shapesOf(template) == aString:
		return template, nil
	case template.Kind() == ir.UnknownKind:
		s.replaceAroundHoles(template)
	case template.IsHole():
		return template, nil
	default:
		s.replace(template.Text(), template.IsSecret())
	}
	result, fault := s.out.result(call)
	return result.SecretIf(template.IsSecret()), fault
}

// replaceAroundHoles replaces in the known parts of a string. An unknown part
// may hold any placeholder, or a piece of one. So it takes on the sources of all
// the values, and swallows the known text that such a placeholder could reach.
func (s *substitution) replaceAroundHoles(template ir.Value) {
	var values []ir.Value
	keyBytes := 0
	for _, p := range s.placeholders {
		values, keyBytes = append(values, p.value), keyBytes+len(p.key)
	}
	anyValue, parts := unknown(ir.StringType, values...), template.Parts()
	if keyBytes*template.Size() > maxScanned || len(parts)*len(anyValue.Sources()) > maxItems {
		s.out.add(unknown(ir.StringType, template, anyValue))
		return
	}
	parts = joinKnown(parts)
	isOpen := func(i int) bool { return 0 <= i && i < len(parts) && parts[i].Kind() == ir.UnknownKind }
	for i, part := range parts {
		switch {
		case isOpen(i):
			s.out.add(unknown(ir.StringType, part, anyValue).Like(part))
		case part.IsHole():
			s.out.add(part)
		default:
			s.replace(s.settled(part.Text(), isOpen(i-1), isOpen(i+1)), template.IsSecret())
		}
	}
}

// joinKnown returns the parts with no empty text, and no two texts side by side.
func joinKnown(parts []ir.Value) []ir.Value {
	var b builder
	b.add(parts...)
	b.flush()
	return b.parts
}

// settled trims from text's open ends whatever depends on the unknown beyond them.
func (s *substitution) settled(text string, openStart, openEnd bool) string {
	from, to := 0, len(text)
	for _, p := range s.placeholders {
		if openStart && openEnd && strings.Contains(p.key, text) {
			return ""
		}
		for n := 1; n < len(p.key) && n <= len(text); n++ {
			if openStart && strings.HasSuffix(p.key, text[:n]) {
				from = max(from, n)
			}
			if openEnd && strings.HasPrefix(p.key, text[len(text)-n:]) {
				to = min(to, len(text)-n)
			}
		}
	}
	for from < to && s.straddles(text, from) {
		from++
	}
	for from < to && s.straddles(text, to) {
		to--
	}
	return text[from:max(from, to)]
}

// straddles reports whether a placeholder occurs across the offset.
func (s *substitution) straddles(text string, offset int) bool {
	return slices.ContainsFunc(s.placeholders, func(p placeholder) bool {
		reach := len(p.key) - 1
		return strings.Contains(text[max(0, offset-reach):min(len(text), offset+reach)], p.key)
	})
}

type match struct {
	start int
	*placeholder
}

func (s *substitution) replace(text string, secret bool) {
	done := 0
	for _, m := range s.matches(text) {
		if !m.used {
			m.used, m.value = true, Inserted(m.value)
		}
		s.out.add(ir.String(text[done:m.start]).SecretIf(secret), m.value)
		done = m.start + len(m.key)
	}
	s.out.add(ir.String(text[done:]).SecretIf(secret))
}

// matches returns the claimed occurrences in order. Too many fill the builder.
func (s *substitution) matches(text string) []match {
	find := func(key string) []int { return occurrences(text, key) }
	if n := len(s.placeholders); n > manyPlaceholders || n*len(text) > maxScanned {
		index := suffixarray.New([]byte(text))
		find = func(key string) []int { return slices.Sorted(slices.Values(index.Lookup([]byte(key), maxItems+1))) }
	}
	var matches []match
	claimed := make([]byte, len(text)/8+1) // a bit for each byte
	isClaimed := func(at int) bool { return claimed[at/8]&(1<<(at%8)) != 0 }
	for i := range s.placeholders {
		p := &s.placeholders[i]
		starts := find(p.key)
		if s.out.pieces += len(starts); s.out.full() || len(starts) > mostOccurrences(p.key) {
			s.out.pieces = maxItems + 1
			return nil
		}
		for _, start := range starts {
			// An earlier claim is no shorter, so it covers an end if it overlaps.
			if end := start + len(p.key); !isClaimed(start) && !isClaimed(end-1) {
				for at := start; at < end; at++ {
					claimed[at/8] |= 1 << (at % 8)
				}
				matches = append(matches, match{start, p})
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return a.start - b.start })
	return matches
}

// mostOccurrences is low for a long key, since overlapping ones are each read in full.
func mostOccurrences(key string) int { return min(maxItems, maxScanned/len(key)) }

// occurrences returns where key starts in text, overlaps included. It stops
// once they are too many.
func occurrences(text, key string) []int {
	var starts []int
	for from := 0; len(starts) <= mostOccurrences(key); from++ {
		i := strings.Index(text[from:], key)
		if i < 0 {
			break
		}
		from += i
		starts = append(starts, from)
	}
	return starts
}
