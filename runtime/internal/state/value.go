package state

import (
	"bytes"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

// A Value is an ir.Value that survives JSON exactly. What JSON cannot say is
// wrapped in an object with one of the keys below, and a map's own key that
// starts with "$" gets a second one.
type Value struct{ ir.Value }

const (
	secretTag = "$secret"
	floatTag  = "$float" // NaN or an infinity
	bytesTag  = "$bytes" // a string that is not UTF-8, in base64
)

// Of wraps a value.
func Of(v ir.Value) Value { return Value{v} }

// IsZero lets a null be left out. With a receiver that is no pointer, encoding/json would copy each value to ask.
func (v *Value) IsZero() bool { return v.IsNull() && !v.IsSecret() }

// MarshalJSON writes the value with its secrecy.
func (v Value) MarshalJSON() ([]byte, error) {
	if isPlain(v.Value) {
		return v.Value.MarshalJSON()
	}
	return wrap(v.Value, false).MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	if v.Value, err = ir.ParseJSON(string(data)); err == nil && bytes.Contains(data, []byte(`"$`)) {
		v.Value = unwrap(v.Value)
	}
	return err
}

func isPlain(v ir.Value) bool {
	return !v.IsSecret() && isFinite(v) && utf8.ValidString(v.Text()) &&
		!slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return !isPlain(item) }) &&
		!slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return strings.HasPrefix(e.Key, "$") || !isPlain(e.Value) })
}

func isFinite(v ir.Value) bool {
	return v.Kind() != ir.FloatKind || !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
}

func wrap(v ir.Value, inSecret bool) ir.Value {
	tagged := func(tag string, content ir.Value) ir.Value { return ir.Map(ir.Entry{Key: tag, Value: content}) }
	switch {
	case v.IsWhollySecret() && !inSecret:
		return tagged(secretTag, wrap(v, true))
	case !isFinite(v):
		return tagged(floatTag, ir.String(strconv.FormatFloat(v.Float(), 'g', -1, 64)))
	case !utf8.ValidString(v.Text()):
		return tagged(bytesTag, ir.String(base64.StdEncoding.EncodeToString([]byte(v.Text()))))
	case v.Kind() != ir.MapKind:
		return v.MapChildren(func(item ir.Value) ir.Value { return wrap(item, inSecret) })
	}
	entries := make([]ir.Entry, v.Len())
	for i, e := range v.Entries() {
		if strings.HasPrefix(e.Key, "$") {
			e.Key = "$" + e.Key
		}
		entries[i] = ir.Entry{Key: e.Key, Value: wrap(e.Value, inSecret)}
	}
	return ir.Map(entries...)
}

func unwrap(v ir.Value) ir.Value {
	if v.Kind() != ir.MapKind {
		return v.MapChildren(unwrap)
	}
	entries := make([]ir.Entry, v.Len())
	for i, e := range v.Entries() {
		// The checksum has vouched for the content of the tags.
		switch e.Key {
		case secretTag:
			return unwrap(e.Value).Secret()
		case floatTag:
			f, _ := strconv.ParseFloat(e.Value.Text(), 64)
			return ir.Float(f)
		case bytesTag:
			text, _ := base64.StdEncoding.DecodeString(e.Value.Text())
			return ir.String(string(text))
		}
		entries[i] = ir.Entry{Key: strings.TrimPrefix(e.Key, "$"), Value: unwrap(e.Value)}
	}
	return ir.Map(entries...)
}

// Is is stricter than ir.Equal: it tells 1 from true, and a secret from its text.
func (v Value) Is(other ir.Value) bool { return identical(v.Value, other) }

func identical(a, b ir.Value) bool {
	switch {
	case a.Kind() != b.Kind() || a.IsWhollySecret() != b.IsWhollySecret():
		return false
	case a.Kind() == ir.ListKind:
		return slices.EqualFunc(a.Items(), b.Items(), identical)
	case a.Kind() == ir.MapKind:
		return slices.EqualFunc(a.Entries(), b.Entries(), func(x, y ir.Entry) bool { return x.Key == y.Key && identical(x.Value, y.Value) })
	}
	return ir.Equal(a, b) || a.Kind() == ir.FloatKind && a.PythonText() == b.PythonText() // NaN
}
