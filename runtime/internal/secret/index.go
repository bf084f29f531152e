package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

const (
	// shortSecret is the length below which a secret counts only as a whole word,
	// since inside one it would match by chance.
	shortSecret = 4
	// telling is the length from which a line of a secret, or a part of a key, is
	// no accident.
	telling = 8
	// base64Depth allows for an encoded file in encoded user data.
	base64Depth = 2
)

// An Index finds secrets in a time that does not depend on their number. The zero
// Index is empty. It is safe for concurrent use.
type Index struct {
	mu       sync.RWMutex
	added    map[string]bool
	patterns trie
}

// A pattern is a text to look for.
type pattern struct {
	// weak is set for a short line of a secret. It is masked, but taints nothing.
	weak bool
	// before and after say that the secret goes on there with quotes or the like.
	before, after bool
}

// Add makes the index find these secrets too.
func (x *Index) Add(secrets Set) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.added == nil {
		x.added = map[string]bool{}
	}
	for _, secret := range secrets {
		if x.added[secret] {
			continue
		}
		x.added[secret] = true
		x.add(secret, false)
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); line != secret && len(line) >= shortSecret {
				x.add(line, len(line) < telling)
			}
		}
	}
}

func (x *Index) add(text string, weak bool) {
	x.patterns.insert(text, pattern{weak: weak})
	text = strings.TrimSpace(text)
	bare := viewOf(text).unescaped().unquoted().text
	x.patterns.insert(strings.Trim(bare, " "), pattern{
		weak:   weak,
		before: strings.HasPrefix(bare, " ") || strings.HasPrefix(text, `\`),
		after:  strings.HasSuffix(bare, " ") || strings.HasSuffix(text, `\`),
	})
}

// Taint marks the strings and numbers in v that repeat a secret, and the maps that
// have one for a key.
func (x *Index) Taint(v ir.Value) ir.Value {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if len(x.added) == 0 {
		return v
	}
	return x.taint(v)
}

func (x *Index) taint(v ir.Value) ir.Value {
	if v.IsWhollySecret() {
		return v
	}
	isSecretKey := func(key string) bool {
		return slices.ContainsFunc(x.find(key, base64Depth), func(m match) bool { return !m.weak && m.end-m.start >= min(len(key), telling) })
	}
	isSecretText := func(text string) bool {
		return x.added[text] || !v.IsNumber() && slices.ContainsFunc(x.find(text, base64Depth), func(m match) bool { return !m.weak })
	}
	if slices.ContainsFunc(v.Keys(), isSecretKey) || slices.ContainsFunc(textsOf(v), isSecretText) {
		return v.Secret()
	}
	return v.MapChildren(x.taint)
}

// Mask hides the secrets in a message, also where it quotes them, encodes them or
// repeats one line of them. A message must be masked before it is cut.
func (x *Index) Mask(message string) string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var masked strings.Builder
	done := 0
	for _, m := range merged(x.find(message, base64Depth)) {
		masked.WriteString(message[done:m.start])
		masked.WriteString(ir.Mask)
		done = m.end
	}
	return masked.String() + message[done:]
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
func (x *Index) find(text string, depth int) []match {
	isDecoded := depth < base64Depth
	found := x.findIn(viewOf(text), text, isDecoded)
	plain := viewOf(text).unescaped()
	if bare := plain.unquoted(); bare.text != text {
		found = append(found, x.findIn(bare, text, isDecoded)...)
	}
	if depth == 0 {
		return found
	}
	encoded := findInBase64(plain, func(decoded string) []match { return x.find(decoded, depth-1) })
	if !isDecoded {
		encoded = widened(plain, encoded)
	}
	for _, m := range encoded {
		found = append(found, match{plain.origin(m.start), plain.origin(m.end), m.weak})
	}
	return found
}

func (x *Index) findIn(v view, original string, isDecoded bool) (found []match) {
	for start := range len(v.text) {
		x.patterns.eachPrefix(v.text[start:], func(length int, p pattern) {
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
