package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxDigits is Python's own limit on turning text into an integer.
const maxDigits = 4300

// ParseJSON reads JSON as Python does: keys keep their order, 1.0 stays a
// float, integers have any size, and NaN and Infinity are numbers. Its errors do
// not quote the text, which may be secret.
func ParseJSON(text string) (Value, error) {
	// Valid also bounds the nesting, and with it the recursion below.
	standard := []byte(text)
	if !json.Valid(standard) && !json.Valid(blankNonFinite(standard)) {
		return Value{}, errors.New("not valid JSON")
	}
	r := jsonReader{rest: text}
	return r.value()
}

// UnmarshalJSON reads what MarshalJSON wrote. JSON does not record secrecy.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = ParseJSON(string(data))
	return err
}

// nonFinite has the numbers that Python adds to JSON.
var nonFinite = [...]string{"NaN", "-Infinity", "Infinity"}

// blankNonFinite overwrites each such number with spaces and a final 0, so that
// Go takes it for a number.
func blankNonFinite(text []byte) []byte {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case quoted && text[i] == '\\':
			i++
		case !quoted:
			for _, word := range nonFinite {
				if bytes.HasPrefix(text[i:], []byte(word)) {
					copy(text[i:], strings.Repeat(" ", len(word)-1)+"0")
				}
			}
		}
	}
	return text
}

// A jsonReader walks a text that is known to be valid, so it can pass over
// commas and colons as it does over space. json.Decoder's tokens cost many times
// as much, which the catalog and the state would feel.
type jsonReader struct {
	rest string
	open []Entry // of the lists and maps that are being read, so that each is allocated once, at its size
}

// peek moves to the next token and returns its first byte.
func (r *jsonReader) peek() byte {
	for r.rest[0] <= ' ' || r.rest[0] == ',' || r.rest[0] == ':' {
		r.rest = r.rest[1:]
	}
	return r.rest[0]
}

func (r *jsonReader) take(length int) (token string) {
	token, r.rest = r.rest[:length], r.rest[length:]
	return token
}

func (r *jsonReader) value() (Value, error) {
	switch r.peek() {
	case '"':
		return r.quoted()
	case '[', '{':
		return r.collection()
	}
	length := strings.IndexAny(r.rest, ",]} \t\r\n")
	if length < 0 {
		length = len(r.rest)
	}
	switch word := r.take(length); word {
	case "null":
		return Null(), nil
	case "true", "false":
		return Bool(word == "true"), nil
	default:
		return jsonNumber(word)
	}
}

func (r *jsonReader) quoted() (Value, error) {
	end := 1
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end++
		}
	}
	token := r.take(end + 1)
	if !strings.Contains(token, `\`) && utf8.ValidString(token) {
		return String(token[1:end]), nil
	}
	var text string
	err := json.Unmarshal([]byte(token), &text)
	return String(text), err
}

func jsonNumber(text string) (Value, error) {
	switch {
	case strings.ContainsAny(text, "NI") && !slices.Contains(nonFinite[:], text):
		return Value{}, errors.New("not valid JSON") // such as NaN.5
	case strings.ContainsAny(text, "NI.eE"):
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as in Python
		return Float(f), nil
	case len(strings.TrimPrefix(text, "-")) > maxDigits:
		return Value{}, errors.New("a number has too many digits")
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(i), nil
	}
	i, _ := new(big.Int).SetString(text, 10)
	return BigInt(i), nil
}

func (r *jsonReader) collection() (Value, error) {
	isMap := r.take(1) == "{"
	first := len(r.open)
	for r.peek() != ']' && r.peek() != '}' {
		var key Value
		if isMap {
			key, _ = r.quoted() // a valid text has only valid keys
		}
		item, err := r.value()
		if err != nil {
			return Value{}, err
		}
		r.open = append(r.open, Entry{key.text, item})
	}
	r.take(1)
	entries := r.open[first:]
	r.open = r.open[:first]
	if isMap {
		return Map(append([]Entry{}, entries...)...), nil
	}
	items := slices.Grow([]Value(nil), len(entries))
	for _, e := range entries {
		items = append(items, e.Value)
	}
	return List(items...), nil
}
