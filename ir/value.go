package ir

import (
	"math"
	"math/big"
)

// Kind is the outermost shape of a value.
type Kind uint8

// The kinds of value. The last three are holes: see the package comment.
const (
	NullKind Kind = iota
	BoolKind
	IntKind
	FloatKind
	StringKind
	ListKind
	MapKind
	UnknownKind
	ReferenceKind
	PoisonKind
)

// String returns the kind's name as messages use it.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "integer", "number", "string", "list", "map", "unknown", "reference", "invalid"}[k]
}

// traits summarise a whole value, so that asking does not walk it.
type traits uint8

const (
	hasHole traits = 1 << iota
	hasPoison
	hasSecret
	hasSignature
	allSecret // the value itself is secret, a map's keys included
)

// A Value is immutable template data. The zero Value is null. Accessors of the
// wrong kind return their zero.
type Value struct {
	kind   Kind
	traits traits
	files  fileSet // of all the places in it, and perhaps others
	bits   uint64  // a boolean, an integer, a float; the size of a list or map
	text   string  // a string; the digits of an integer beyond 64 bits; a reference's address
	body   *body
	trail  *Step
}

// body holds what does not fit in a Value.
type body struct {
	items   []Value // a list's items, or the parts of a string with holes
	entries []Entry
	index   map[string]int // only for large maps
	typ     *Type
	sources []Source
	inputs  *Value // of a string that a function has put together

	signature string // of an unknown
}

// Null returns the null value.
func Null() Value { return Value{} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{kind: BoolKind, bits: 1}
	}
	return Value{kind: BoolKind}
}

// Int returns an integer.
func Int(i int64) Value { return Value{kind: IntKind, bits: uint64(i)} }

// BigInt returns an integer of any size, as Python has them.
func BigInt(i *big.Int) Value {
	switch {
	case i.IsInt64():
		return Int(i.Int64())
	case i.Sign() < 0:
		return Value{kind: IntKind, bits: 1 << 63, text: i.String()}
	}
	return Value{kind: IntKind, bits: math.MaxInt64, text: i.String()}
}

// Float returns a number with a fraction. 1.0 stays apart from 1.
func Float(f float64) Value { return Value{kind: FloatKind, bits: math.Float64bits(f)} }

// String returns a string.
func String(s string) Value { return Value{kind: StringKind, text: s} }

// Kind returns the value's shape.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.kind == NullKind }

// IsNumber reports whether v is an integer or a float.
func (v Value) IsNumber() bool { return v.kind == IntKind || v.kind == FloatKind }

// Bool returns a boolean's value.
func (v Value) Bool() bool { return v.kind == BoolKind && v.bits != 0 }

// Int returns an integer's value, clamped to 64 bits.
func (v Value) Int() int64 {
	if v.kind != IntKind {
		return 0
	}
	return int64(v.bits)
}

// BigInt returns an integer's exact value.
func (v Value) BigInt() *big.Int {
	if v.kind == IntKind && v.text != "" {
		i, _ := new(big.Int).SetString(v.text, 10)
		return i
	}
	return big.NewInt(v.Int())
}

// Float returns the value of a float or an integer.
func (v Value) Float() float64 {
	switch {
	case v.kind == FloatKind:
		return math.Float64frombits(v.bits)
	case v.kind == IntKind && v.text != "":
		f, _ := v.BigInt().Float64()
		return f
	}
	return float64(v.Int())
}

// Text returns a string's value, secret or not.
func (v Value) Text() string {
	if v.kind != StringKind {
		return ""
	}
	return v.text
}

// Truthy reports whether Python takes a known value for true.
func (v Value) Truthy() bool {
	switch v.kind {
	case BoolKind, IntKind:
		return v.bits != 0
	case FloatKind:
		return v.Float() != 0
	case StringKind:
		return v.text != ""
	case ListKind, MapKind:
		return v.Len() > 0
	default:
		return false
	}
}

// Size estimates the bytes that v takes when written out. Values share their
// parts, so it can be far above the memory that v holds.
func (v Value) Size() int {
	const overhead = 8
	switch v.kind {
	case ListKind, MapKind, UnknownKind:
		return int(v.bits) + overhead
	default:
		return len(v.text) + overhead
	}
}

// IsSecret reports whether v or anything in it is secret.
func (v Value) IsSecret() bool { return v.traits&hasSecret != 0 }

// IsWhollySecret reports whether v was marked as a whole, so that even its keys
// and its length are not to be shown.
func (v Value) IsWhollySecret() bool { return v.traits&allSecret != 0 }

// Secret returns v marked secret, with everything in it.
func (v Value) Secret() Value {
	if v.IsWhollySecret() {
		return v
	}
	v = v.MapChildren(Value.Secret)
	if v.kind == UnknownKind && v.body.items != nil {
		b := *v.body
		b.items, v.body = List(b.items...).Secret().Items(), &b
	}
	v.traits |= hasSecret | allSecret
	return v
}

// SecretIf returns v, marked secret if the condition holds.
func (v Value) SecretIf(secret bool) Value {
	if secret {
		return v.Secret()
	}
	return v
}

// A Step is one place that a value passed unchanged. The last in the chain is
// where it was written or computed.
type Step struct {
	Span      Span
	Parameter *Parameter // the parameter that was read at Span, if one was
	Previous  *Step

	origin *Step // the earliest of the previous steps that has a place
}

// Trail returns the latest place that v passed, or nil.
func (v Value) Trail() *Step { return v.trail }

// At returns v as written or computed at span, with no earlier trail.
func (v Value) At(span Span) Value {
	v.trail, v.files = &Step{Span: span}, v.files|span.files()
	return v
}

// Via returns v with one more step on its trail. parameter may be nil.
func (v Value) Via(span Span, parameter *Parameter) Value {
	v.trail, v.files = &Step{span, parameter, v.trail, v.trail.earliest()}, v.files|span.files()
	return v
}

// Like returns v as the converted form of other, with its trail and its secrecy.
func (v Value) Like(other Value) Value {
	v.trail, v.files = other.trail, v.files|other.files
	container := v.kind == other.kind && (v.kind == ListKind || v.kind == MapKind)
	return v.SecretIf(other.IsWhollySecret() || other.IsSecret() && !container)
}

// MadeFrom returns a string, which may have holes, that remembers the arguments from
// which a function has put it together. Any other value is returned as it is.
func (v Value) MadeFrom(arguments Value) Value {
	if v.kind == StringKind || v.kind == UnknownKind {
		var b body
		if v.body != nil {
			b = *v.body
		}
		b.inputs, v.body, v.files = &arguments, &b, v.files|arguments.files
	}
	return v
}

// Inputs returns what MadeFrom was given, or null.
func (v Value) Inputs() Value {
	if v.body == nil || v.body.inputs == nil {
		return Null()
	}
	return *v.body.inputs
}

// Origin returns the place where v was written or computed, if that is known.
func (v Value) Origin() Span {
	if step := v.trail.earliest(); step != nil {
		return step.Span
	}
	return Span{}
}

// earliest returns the first step up to s that has a place, or nil.
func (s *Step) earliest() *Step {
	switch {
	case s != nil && s.origin != nil:
		return s.origin
	case s != nil && s.Span.IsValid():
		return s
	}
	return nil
}
