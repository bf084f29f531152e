package yaql

import (
	"cmp"
	"math"
	"math/big"
	"slices"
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
	if a.size() != b.size() {
		return false
	}
	for i, key := range m.filled(a).keys {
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
