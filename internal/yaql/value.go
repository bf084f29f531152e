package yaql

import (
	"maps"
	"math/big"
	"math/bits"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A kind is the Python type of a value, or a union of types.
type kind uint32

const (
	nullKind kind = 1 << iota
	boolKind
	intKind
	floatKind
	textKind
	listKind
	dictKind
	setKind
	iteratorKind
	orderingKind
	valuesKind
	scopeKind
	pairKind
	regexKind
	datetimeKind
	timespanKind
	gapKind
	lambdaKind
	holeKind

	numberKind   = intKind | floatKind
	iterableKind = listKind | setKind | iteratorKind | orderingKind | valuesKind
	knownKind    = holeKind - 1
)

// String names a single kind for messages.
func (k kind) String() string {
	return [...]string{
		"null", "a boolean", "an integer", "a number", "a string", "a list", "a map", "a set", "an iterator",
		"an ordered iterator", "a map's values", "a context", "a => pair", "a regex", "a datetime", "a timespan",
		"a gap between commas", "an expression", "an unknown",
	}[bits.TrailingZeros32(uint32(k))]
}

// A value is a Python object. A nil value is an argument that was not given.
type value interface{ kind() kind }

type (
	null    struct{}
	boolean bool
	integer struct{ *big.Int }
	float   float64
	text    string
	pair    struct{ key, value value }
	hole    struct{ ir.Value }
	gap     struct{} // what stands between the commas of [1,,2]

	// A list is a tuple unless it is mutable. The two are never equal, and a
	// mutable one cannot be a key.
	list struct {
		items   []value
		mutable bool
	}

	// A dict keeps its keys in order, and finds them by their hash.
	dict struct {
		keys, values []value        // see filled
		index        map[string]int // see positions
		mutable      bool
		data         ir.Value // the map that it was converted from, or null
		digest       digest   // of such a dict, once it is known
	}

	// A set is a frozenset, or a view of a dict's keys or items. The view of
	// items has no index, as they need not be hashable.
	set struct {
		items []value
		index map[string]int
		view  bool
	}

	// dictValues is the view of a dict's values, which has no length and no index.
	dictValues struct{ items []value }
)

func (gap) kind() kind         { return gapKind }
func (null) kind() kind        { return nullKind }
func (boolean) kind() kind     { return boolKind }
func (integer) kind() kind     { return intKind }
func (float) kind() kind       { return floatKind }
func (text) kind() kind        { return textKind }
func (*pair) kind() kind       { return pairKind }
func (*hole) kind() kind       { return holeKind }
func (*list) kind() kind       { return listKind }
func (*dict) kind() kind       { return dictKind }
func (*set) kind() kind        { return setKind }
func (*dictValues) kind() kind { return valuesKind }

// is reports whether v is of one of the kinds, which a hole leaves undecided.
func is(v value, kinds kind) bool {
	if v.kind() == holeKind {
		panic(undecided{})
	}
	return v.kind()&kinds != 0
}

func whole(i int) integer { return integer{big.NewInt(int64(i))} }

// truthy is Python's bool.
func truthy(v value) bool {
	switch v := v.(type) {
	case boolean:
		return bool(v)
	case integer:
		return v.Sign() != 0
	case float:
		return v != 0
	case text:
		return v != ""
	case *dict:
		return v.size() > 0
	case timespan:
		return v.micros.Sign() != 0
	}
	if items, ok := stored(v); ok {
		return len(items) > 0
	}
	return !is(v, nullKind)
}

// stored returns the items of a collection that holds them all.
func stored(v value) ([]value, bool) {
	switch v := v.(type) {
	case *list:
		return v.items, true
	case *set:
		return v.items, true
	case *dictValues:
		return v.items, true
	}
	return nil, false
}

// What the parts of a collection cost, in bytes.
const (
	itemSize  = 32
	entrySize = 96
)

func (m *machine) tuple(items ...value) *list {
	m.allocate(len(items)+1, itemSize)
	return &list{items: items}
}

func (m *machine) mutableList(items ...value) *list {
	l := m.tuple(items...)
	l.mutable = true
	return l
}

func (m *machine) newDict() *dict {
	m.allocate(4, entrySize)
	return &dict{index: map[string]int{}}
}

func (m *machine) mutableDict() *dict {
	d := m.newDict()
	d.mutable = true
	return d
}

// put sets a key, and reports whether it is new.
func (m *machine) put(d *dict, key, v value) bool {
	hash := m.hash(key)
	if i, ok := d.index[hash]; ok {
		d.values[i] = v
		return false
	}
	m.step(1)
	m.allocate(1, entrySize)
	d.index[hash] = len(d.keys)
	d.keys, d.values = append(d.keys, key), append(d.values, v)
	return true
}

func (d *dict) size() int { return max(len(d.keys), d.data.Len()) }

// get returns the value of a key, or nil.
func (m *machine) get(d *dict, key value) value {
	hash := m.hash(key)
	if d.keys == nil {
		switch v, ok := d.data.Lookup(hash); {
		case !ok:
			return nil
		case isQuickToConvert(v):
			return m.input(v)
		}
	}
	if i, ok := m.filled(d).positions()[hash]; ok {
		return d.values[i]
	}
	return nil
}

// positions returns the position of each key by its hash. A dict from the data
// gets its index only now, since most are never looked into.
func (d *dict) positions() map[string]int {
	if d.index == nil {
		d.index = make(map[string]int, len(d.keys))
		for i, e := range d.data.Entries() {
			d.index[e.Key] = i
		}
	}
	return d.index
}

// merged returns a new dict with the entries of all, the last one winning.
func (m *machine) merged(first *dict, more ...*dict) *dict {
	m.step(2 * len(first.keys))
	m.allocate(4+len(first.keys), entrySize)
	result := &dict{keys: slices.Clone(first.keys), values: slices.Clone(first.values), index: maps.Clone(first.positions())}
	for _, d := range more {
		for i, key := range d.keys {
			m.put(result, key, d.values[i])
		}
	}
	return result
}

func orElse(v, fallback value) value {
	if v == nil {
		return fallback
	}
	return v
}
