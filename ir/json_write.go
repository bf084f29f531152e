package ir

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MarshalJSON writes a known value, secrets included, with its keys in order
// and 1.0 apart from 1. JSON has no NaN or infinity, so they become strings.
func (v Value) MarshalJSON() ([]byte, error) {
	if !v.IsKnown() {
		return nil, errors.New("the value is not known yet")
	}
	return v.appendJSON(nil, false), nil
}

// PythonJSON returns what Python's json.dumps gives for a known value. It does
// not mask secrets.
func (v Value) PythonJSON() string { return string(v.appendJSON(nil, true)) }

// Sorted returns v with the keys of all its maps in order.
func (v Value) Sorted() Value {
	v = v.MapChildren(Value.Sorted)
	if v.kind != MapKind {
		return v
	}
	byKey := func(a, b Entry) int { return strings.Compare(a.Key, b.Key) }
	return Map(slices.SortedFunc(slices.Values(v.Entries()), byKey)...).Like(v)
}

func (v Value) appendJSON(b []byte, python bool) []byte {
	switch v.kind {
	case BoolKind:
		return append(b, [...]string{"false", "true"}[v.bits]...)
	case IntKind:
		return append(b, v.digits()...)
	case FloatKind:
		return appendJSONFloat(b, v.Float(), python)
	case StringKind:
		return appendJSONString(b, v.text, python)
	case ListKind:
		b = append(b, '[')
		for i, item := range v.body.items {
			if i > 0 {
				b = appendSeparator(b, ',', python)
			}
			b = item.appendJSON(b, python)
		}
		return append(b, ']')
	case MapKind:
		b = append(b, '{')
		for i, e := range v.body.entries {
			if i > 0 {
				b = appendSeparator(b, ',', python)
			}
			b = appendSeparator(appendJSONString(b, e.Key, python), ':', python)
			b = e.Value.appendJSON(b, python)
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

func appendSeparator(b []byte, separator byte, python bool) []byte {
	if python {
		return append(b, separator, ' ')
	}
	return append(b, separator)
}

func appendJSONFloat(b []byte, f float64, python bool) []byte {
	text := floatRepr(f)
	if !math.IsNaN(f) && !math.IsInf(f, 0) {
		return append(b, text...)
	}
	name := strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(text)
	if python {
		return append(b, name...)
	}
	return appendJSONString(b, name, true)
}

func appendJSONString(b []byte, s string, asciiOnly bool) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r >= ' ' && (r <= '~' || !asciiOnly):
			b = utf8.AppendRune(b, r)
		case strings.ContainsRune("\n\r\t\b\f", r):
			b = append(b, '\\', "nrtbf"[strings.IndexRune("\n\r\t\b\f", r)])
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				b = fmt.Appendf(b, `\u%04x`, unit)
			}
		}
	}
	return append(b, '"')
}
