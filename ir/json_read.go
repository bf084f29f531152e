package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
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
	r := jsonReader{json.NewDecoder(bytes.NewReader(standard)), text}
	r.UseNumber()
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
// Go's decoder gives a token that ends where the number did.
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

// A jsonReader decodes the standard form of a text.
type jsonReader struct {
	*json.Decoder
	original string
}

func (r jsonReader) value() (Value, error) {
	token, err := r.Token()
	switch token := token.(type) {
	case bool:
		return Bool(token), nil
	case string:
		return String(token), nil
	case json.Number:
		return r.number(token.String())
	case json.Delim:
		return r.collection(token == '{')
	}
	return Null(), err
}

func (r jsonReader) number(text string) (Value, error) {
	read := r.original[:r.InputOffset()]
	written := read[strings.LastIndexAny(read, "[,: \t\r\n")+1:]
	switch {
	case written != text && !slices.Contains(nonFinite[:], written):
		return Value{}, errors.New("not valid JSON") // such as NaN.5
	case written != text || strings.ContainsAny(text, ".eE"):
		f, _ := strconv.ParseFloat(written, 64) // out of range is infinite, as in Python
		return Float(f), nil
	case len(strings.TrimPrefix(text, "-")) > maxDigits:
		return Value{}, errors.New("a number has too many digits")
	}
	i, _ := new(big.Int).SetString(text, 10)
	return BigInt(i), nil
}

func (r jsonReader) collection(isMap bool) (Value, error) {
	var items []Value
	for r.More() {
		item, err := r.value()
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	if _, err := r.Token(); err != nil || !isMap {
		return List(items...), err
	}
	entries := make([]Entry, len(items)/2)
	for i := range entries {
		entries[i] = Entry{items[2*i].text, items[2*i+1]}
	}
	return Map(entries...), nil
}
