package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Mask is shown in place of a secret.
	Mask = "******"
	// maxShown is the most code points of a value that a message shows.
	maxShown = 80
)

// String returns v for a message: short, on one line, with secrets masked.
func (v Value) String() string {
	var b strings.Builder
	v.show(&b)
	if text := []rune(b.String()); len(text) > maxShown {
		return string(text[:maxShown-1]) + "…"
	}
	return b.String()
}

// GoString keeps %#v from printing a secret.
func (v Value) GoString() string { return v.String() }

func (v Value) show(b *strings.Builder) {
	const enough = maxShown * utf8.UTFMax
	switch {
	case b.Len() > enough:
	case v.IsWhollySecret():
		b.WriteString(Mask)
	case v.kind == ReferenceKind:
		fmt.Fprintf(b, "(id of %s)", v.text)
	case v.IsHole():
		fmt.Fprintf(b, "(%s)", v.kind)
	case v.kind == StringKind:
		b.WriteString(strconv.Quote(v.text[:min(len(v.text), enough)]))
	case v.kind == ListKind || v.kind == MapKind:
		v.writeCollection(b, Value.show)
	case v.kind == NullKind || v.kind == BoolKind:
		b.Write(v.appendJSON(nil, false))
	default:
		v.writeRepr(b)
	}
}

// PythonText returns what Python's str gives for a known value, which is how
// Heat turns data into a string. It does not mask secrets.
func (v Value) PythonText() string {
	if v.kind == StringKind {
		return v.text
	}
	var b strings.Builder
	v.writeRepr(&b)
	return b.String()
}

func (v Value) writeRepr(b *strings.Builder) {
	switch v.kind {
	case NullKind:
		b.WriteString("None")
	case BoolKind:
		b.WriteString([...]string{"False", "True"}[v.bits])
	case IntKind:
		b.WriteString(v.digits())
	case FloatKind:
		b.WriteString(floatRepr(v.Float()))
	case StringKind:
		writeStringRepr(b, v.text)
	case ListKind, MapKind:
		v.writeCollection(b, Value.writeRepr)
	default:
		v.show(b)
	}
}

func (v Value) writeCollection(b *strings.Builder, write func(Value, *strings.Builder)) {
	brackets := "[]"
	if v.kind == MapKind {
		brackets = "{}"
	}
	b.WriteByte(brackets[0])
	for i := range v.Len() {
		if i > 0 {
			b.WriteString(", ")
		}
		if v.kind == ListKind {
			write(v.body.items[i], b)
			continue
		}
		write(String(v.body.entries[i].Key), b)
		b.WriteString(": ")
		write(v.body.entries[i].Value, b)
	}
	b.WriteByte(brackets[1])
}

func (v Value) digits() string {
	if v.text != "" {
		return v.text
	}
	return strconv.FormatInt(v.Int(), 10)
}

func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func writeStringRepr(b *strings.Builder, s string) {
	quote := '\''
	if strings.ContainsRune(s, '\'') && !strings.ContainsRune(s, '"') {
		quote = '"'
	}
	b.WriteRune(quote)
	for _, r := range s {
		switch control := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case control >= 0:
			b.WriteString(`\` + "nrt"[control:control+1])
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(b, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(b, `\u%04x`, r)
		default:
			fmt.Fprintf(b, `\U%08x`, r)
		}
	}
	b.WriteRune(quote)
}
