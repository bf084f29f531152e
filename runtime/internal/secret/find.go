package secret

import (
	"slices"
	"strings"
)

// A finder searches the patterns of several indexes as one.
type finder []*trie

func (f finder) eachPrefix(text string, visit func(length int, p pattern)) {
	for _, t := range f {
		t.eachPrefix(text, visit)
	}
}

// A match is a range of a text that gives a secret away.
type match struct {
	start, end int
	weak       bool
}

// merged sorts matches, and joins those that overlap or touch.
func merged(matches []match) (all []match) {
	slices.SortFunc(matches, func(a, b match) int { return a.start - b.start })
	for _, m := range matches {
		if last := len(all) - 1; last >= 0 && m.start <= all[last].end {
			all[last].end, all[last].weak = max(all[last].end, m.end), all[last].weak && m.weak
		} else {
			all = append(all, m)
		}
	}
	return all
}

// find looks in the text as it is, without its escapes and quotes, and in what it
// gives as base64.
func (f finder) find(text string, depth int) []match {
	isDecoded := depth < base64Depth
	found := f.findIn(viewOf(text), text, isDecoded)
	plain := viewOf(text).unescaped()
	if bare := plain.unquoted(); bare.text != text {
		found = append(found, f.findIn(bare, text, isDecoded)...)
	}
	if depth == 0 {
		return found
	}
	encoded := findInBase64(plain, func(decoded string) []match { return f.find(decoded, depth-1) })
	if !isDecoded {
		encoded = widened(plain, encoded)
	}
	for _, m := range encoded {
		found = append(found, match{plain.origin(m.start), plain.origin(m.end), m.weak})
	}
	return found
}

func (f finder) findIn(v view, original string, isDecoded bool) (found []match) {
	for start := range len(v.text) {
		f.eachPrefix(v.text[start:], func(length int, p pattern) {
			end := start + length
			// Most of what is decoded is noise, in which anything short turns up.
			if isDecoded && length < shortSecret || !standsAlone(v.text[:start], v.text[start:end], v.text[end:]) {
				return
			}
			m := match{v.origin(start), v.origin(end), p.weak}
			if p.before && !isDecoded && strings.HasSuffix(v.text[:start], " ") {
				m.start -= len(strings.TrimLeft(original[v.origin(start-1):m.start], spaces))
			}
			if p.after && !isDecoded && end < len(v.text) && v.text[end] == ' ' {
				m.end += len(strings.TrimRight(original[m.end:v.origin(end+1)], spaces))
			}
			found = append(found, m)
		})
	}
	return found
}

// standsAlone reports whether a secret that is found between two texts is more than
// a chance part of a longer word or number.
func standsAlone(before, secret, after string) bool {
	last := func(back int) byte { return byteAt(before, len(before)-back) }
	switch {
	case len(secret) < shortSecret:
		isWord := !continuesWord(last(1), last(2)) && !continuesWord(byteAt(after, 0), byteAt(after, 1))
		return isWord && (len(secret) > 1 || len(before)+len(after) == 0 || strings.IndexByte(`"'=`, last(1)) >= 0)
	case strings.Trim(secret, digits+".") == "":
		const hex = "abcdef" // ids are full of short numbers
		inID := strings.IndexByte(hex, last(1)) >= 0 && strings.IndexByte(hex, byteAt(after, 0)) >= 0 && len(secret) < telling
		return !inID && !isDigit(last(1)) && !isDigit(byteAt(after, 0))
	}
	return true
}

// continuesWord takes the two bytes beside a word, the nearer first. A name or an
// address such as 10.0.0.1 is one word.
func continuesWord(near, far byte) bool {
	return isAlphanumeric(near) || strings.IndexByte("._-", near) >= 0 && isAlphanumeric(far)
}

func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

const (
	digits = "0123456789"
	spaces = " \t\r\n\v\f"
)

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
