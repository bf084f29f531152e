package secret

import (
	"encoding/base64"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A view is a text with something undone. It knows where each byte came from.
type view struct {
	text    string
	origins []int // one for each byte and one for the end, or nil if nothing has changed
}

func viewOf(text string) view { return view{text: text} }

func (v view) origin(i int) int {
	if v.origins == nil {
		return i
	}
	return v.origins[i]
}

// rewritten returns the view with each piece that read accepts replaced. read gets
// the rest of the text, and returns the length of the piece, or 0.
func (v view) rewritten(read func(rest string) (replacement string, length int)) view {
	var text []byte
	var origins []int
	done := 0
	keep := func(end int) {
		text = append(text, v.text[done:end]...)
		for ; done < end; done++ {
			origins = append(origins, v.origin(done))
		}
	}
	for i := 0; i < len(v.text); {
		replacement, length := read(v.text[i:])
		if length > 0 && replacement != v.text[i:i+length] {
			keep(i)
			text, done = append(text, replacement...), i+length
			for range len(replacement) {
				origins = append(origins, v.origin(i))
			}
		}
		i += max(1, length)
	}
	if done == 0 {
		return v
	}
	keep(len(v.text))
	return view{string(text), append(origins, v.origin(len(v.text)))}
}

// unescaped undoes the escapes of shells, JSON, Python, YAML, URLs and HTML, however
// they are nested. It also undoes what only looks like one, which does no harm, since
// the same is done to the secret.
func (v view) unescaped() view {
	const mostLayers = 6
	for range mostLayers {
		next := v.rewritten(readEscape)
		if len(next.text) == len(v.text) {
			break
		}
		v = next
	}
	return v
}

// unquoted makes one space of each run of quotes and spaces. Shells and YAML write a
// quote as such a run, folding changes spaces, and a URL has + for one.
func (v view) unquoted() view {
	return v.rewritten(func(rest string) (string, int) {
		n := 0
		for n < len(rest) && !isAlphanumeric(rest[n]) && strings.IndexByte(spaces+`'"$+`, rest[n]) >= 0 {
			n++
		}
		return " ", n
	})
}

func readEscape(s string) (string, int) {
	switch s[0] {
	case '\\':
		return readBackslash(s)
	case '%':
		if b, ok := number(s[1:], 2, 16); ok {
			return string([]byte{byte(b)}), len("%00")
		}
	case '&':
		const longest = len("&#x10ffff;")
		if end := strings.IndexByte(s[:min(len(s), longest)], ';'); end > 0 && !strings.ContainsAny(s[1:end], `&\%`) {
			if text := html.UnescapeString(s[:end+1]); !strings.HasSuffix(text, ";") {
				return text, end + 1
			}
		}
	case 0xc2, 0xc3:
		// Python mixes up bytes and the letters of Latin-1, so both become the byte.
		if next := byteAt(s, 1); next&0xc0 == 0x80 {
			return string([]byte{s[0]<<6 | next&0x3f}), 2
		}
	}
	return "", 0
}

// readBackslash takes any number of backslashes for one, as each layer doubles them.
func readBackslash(s string) (string, int) {
	rest := strings.TrimLeft(s, `\`)
	n, letter := len(s)-len(rest), byteAt(rest, 0)
	if i := strings.IndexByte("abeEfnrtv", letter); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v"[i : i+1], n + 1
	}
	if b, ok := number(rest, 3, 8); ok {
		return string([]byte{byte(b)}), n + len("000")
	}
	if b, ok := code(rest, "x", 2); ok {
		return string([]byte{byte(b)}), n + len("x00")
	}
	if r, ok := code(rest, "U", 8); ok {
		return string(r), n + len("U00000000")
	}
	r, ok := code(rest, "u", 4)
	if !ok {
		return "", n
	}
	second := strings.TrimLeft(rest[len("u0000"):], `\`)
	if low, ok := code(second, "u", 4); ok && utf16.IsSurrogate(r) {
		return string(utf16.DecodeRune(r, low)), len(s) - len(second) + len("u0000")
	}
	return string(r), n + len("u0000")
}

// code reads a letter and so many hexadecimal digits.
func code(s, letter string, length int) (rune, bool) {
	if rest, ok := strings.CutPrefix(s, letter); ok {
		return number(rest, length, 16)
	}
	return 0, false
}

func number(s string, length, base int) (rune, bool) {
	if len(s) < length || !isAlphanumeric(s[0]) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:length], base, 31)
	return rune(n), err == nil
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// findInBase64 takes all the letters of a view that base64 could have written for one
// stream, so that it does not matter how lines are wrapped or where the data starts.
func findInBase64(v view, find func(decoded string) []match) []match {
	var letters []byte
	var places []int
	for i := range len(v.text) {
		if c := v.text[i]; isBase64(c) {
			if url := strings.IndexByte("-_", c); url >= 0 {
				c = "+/"[url]
			}
			letters, places = append(letters, c), append(places, i)
		}
	}
	stream := string(letters)
	var found []match
	for skip := 0; skip < 4 && (len(stream)-skip)*3/4 >= shortSecret; skip++ {
		decoded, _ := base64.RawStdEncoding.DecodeString(stream[skip:]) // a last letter may be left over
		for _, m := range find(string(decoded)) {
			found = append(found, match{places[skip+m.start*4/3], places[skip+(m.end*4-1)/3] + 1, m.weak})
		}
	}
	return found
}

// widened makes matches in base64 cover whole words, with their padding.
func widened(v view, matches []match) (words []match) {
	end := 0
	for _, m := range merged(matches) {
		for m.start > end && isBase64(v.text[m.start-1]) {
			m.start--
		}
		end = max(end, m.end)
		for isBase64(byteAt(v.text, end)) || byteAt(v.text, end) == '=' {
			end++
		}
		words = append(words, match{m.start, end, m.weak})
	}
	return words
}
