package python

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/ir"
)

// Identity returns a text that equal known values, and only those, share. As in a
// Python list read from JSON, NaN finds itself.
func Identity(v ir.Value) string { return string(appendIdentity(nil, v)) }

func appendIdentity(b []byte, v ir.Value) []byte {
	switch v.Kind() {
	case ir.StringKind:
		b = strconv.AppendInt(append(b, '"'), int64(len(v.Text())), 10)
		return append(append(b, ':'), v.Text()...)
	case ir.ListKind:
		b = append(b, '[')
		for _, item := range v.Items() {
			b = appendIdentity(b, item)
		}
	case ir.MapKind:
		b = append(b, '{')
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			b = appendIdentity(appendIdentity(b, ir.String(key)), v.Get(key))
		}
	default:
		if whole := Whole(v); whole != nil {
			v = ir.BigInt(whole)
		}
		b = append(b, v.PythonText()...)
	}
	return append(b, ';')
}
