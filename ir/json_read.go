package ir

import (
	"encoding/json"
	"errors"
	"math/big"
	"strconv"
	"strings"
)

// maxDigits is Python's own limit on turning text into an integer.
const maxDigits = 4300

// ParseJSON reads JSON as Python does: keys keep their order, 1.0 stays a
// float, and integers have any size. Its errors do not quote the text, which
// may be secret.
func ParseJSON(text string) (Value, error) {
	// Valid also bounds the nesting, and with it the recursion below.
	if !json.Valid([]byte(text)) {
		return Value{}, errors.New("not valid JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decodeJSON(decoder)
}

// UnmarshalJSON reads what MarshalJSON wrote. JSON does not record secrecy.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = ParseJSON(string(data))
	return err
}

func decodeJSON(decoder *json.Decoder) (Value, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case bool:
		return Bool(token), nil
	case string:
		return String(token), nil
	case json.Number:
		return decodeNumber(token.String())
	case json.Delim:
		return decodeCollection(decoder, token == '{')
	}
	return Null(), err
}

func decodeNumber(text string) (Value, error) {
	if strings.ContainsAny(text, ".eE") {
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as in Python
		return Float(f), nil
	}
	if len(text) > maxDigits {
		return Value{}, errors.New("a number has too many digits")
	}
	i, _ := new(big.Int).SetString(text, 10)
	return BigInt(i), nil
}

func decodeCollection(decoder *json.Decoder, isMap bool) (Value, error) {
	var items []Value
	for decoder.More() {
		item, err := decodeJSON(decoder)
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || !isMap {
		return List(items...), err
	}
	entries := make([]Entry, len(items)/2)
	for i := range entries {
		entries[i] = Entry{items[2*i].text, items[2*i+1]}
	}
	return Map(entries...), nil
}
