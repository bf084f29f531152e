package yaql

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
)

// equal is Python's ==.
func (m *machine) equal(a, b value) bool {
	defer m.enter().leave()
	if numericA, numericB := is(a, numberKind|boolKind), is(b, numberKind|boolKind); numericA && numericB {
		order, ok := compareNumbers(a, b)
		return ok && order == 0
	}
	if a.kind() != b.kind() {
		return false
	}
	switch a := a.(type) {
	case *list:
		b := b.(*list)
		return a.mutable == b.mutable && slices.EqualFunc(a.items, b.items, m.equal)
	case *dict:
		return m.equalDicts(a, b.(*dict))
	case *set:
		return len(a.items) == len(b.(*set).items) && m.subset(a, b.(*set))
	case datetime, timespan, *regex:
		return m.hash(a) == m.hash(b)
	}
	m.weigh(a)
	return a == b
}

func (m *machine) equalDicts(a, b *dict) bool {
	if len(a.keys) != len(b.keys) {
		return false
	}
	for i, key := range a.keys {
		if other := m.get(b, key); other == nil || !m.equal(a.values[i], other) {
			return false
		}
	}
	return true
}

// compareNumbers orders two numbers or booleans exactly. NaN has no order.
func compareNumbers(a, b value) (order int, ok bool) {
	x, floatA := a.(float)
	y, floatB := b.(float)
	switch {
	case math.IsNaN(float64(x)) || math.IsNaN(float64(y)):
		return 0, false
	case floatA && floatB:
		return cmp.Compare(x, y), true
	case floatA:
		return big.NewFloat(float64(x)).Cmp(new(big.Float).SetInt(bigOf(b))), true
	case floatB:
		return new(big.Float).SetInt(bigOf(a)).Cmp(big.NewFloat(float64(y))), true
	}
	return bigOf(a).Cmp(bigOf(b)), true
}

// hash returns a string that is the same for equal values and for no others.
// A text is its own hash; the rest start with a byte that UTF-8 does not use.
func (m *machine) hash(v value) string {
	defer m.enter().leave()
	m.weigh(v)
	if t, ok := v.(text); ok {
		return string(t)
	}
	d, _ := v.(*dict)
	if d != nil && d.hash != "" {
		m.step(len(d.hash) / bytesPerStep)
		return d.hash
	}
	hash := "\xff" + m.identity(v)
	m.allocate(len(hash), 1)
	if d != nil && !d.data.IsNull() {
		d.hash = hash
	}
	return hash
}

func (m *machine) identity(v value) string {
	switch v := v.(type) {
	case null:
		return "null"
	case gap:
		return "gap"
	case boolean, integer:
		return bigOf(v).Text(16)
	case float:
		if f := float64(v); f == math.Trunc(f) && !math.IsInf(f, 0) {
			return m.truncate(v).Text(16)
		}
		return "~" + m.repr(v)
	case datetime:
		return "@" + strconv.FormatInt(v.UnixMicro(), 10)
	case timespan:
		return "+" + v.micros.String()
	case *regex:
		return "/" + v.flags + "/" + v.source
	}
	if is(v, listKind|dictKind|setKind) {
		return m.collectionIdentity(v)
	}
	m.hashed = append(m.hashed, v) // so that no other value takes its address
	return fmt.Sprintf("%p", v)
}

func (m *machine) collectionIdentity(v value) string {
	part := func(v value) string {
		hash := m.hash(v)
		m.allocate(len(hash), 1)
		return strconv.Itoa(len(hash)) + ":" + hash
	}
	items, _ := stored(v)
	parts := collect.Map(items, part)
	var hashable bool
	switch v := v.(type) {
	case *list:
		hashable = !v.mutable
	case *set:
		hashable = !v.view
		slices.Sort(parts)
	case *dict:
		hashable = !v.mutable
		for i, key := range v.keys {
			parts = append(parts, part(key)+part(v.values[i]))
		}
		slices.Sort(parts)
	}
	if !hashable {
		m.fail("%s that YAQL built in this way cannot be a key or a member of a set", v.kind())
	}
	return v.kind().String() + strings.Join(parts, "")
}
