package ir_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestCompare(t *testing.T) {
	hole := ir.Unknown(ir.AnyType.Plain())
	one, two := ir.Int(1), ir.Int(2)
	pairs := map[ir.Truth][]ir.Value{
		ir.Yes: append(data(t, `[
			[1, 1.0], [true, 1], [false, -0.0], [null, null], ["é", "é"], [Infinity, Infinity],
			[18446744073709551616, 18446744073709551616.0], [{"a": 1, "b": [2]}, {"b": [2.0], "a": true}]
		]`).Items(), ir.List(ir.Reference("a"), ir.Reference("a")), ir.List(one, one.Secret())),
		ir.No: append(data(t, `[
			[1, "1"], [true, 2], [null, false], ["", null], [[], {}], [[1, 2], [2, 1]], [NaN, NaN], [1, Infinity],
			[9007199254740993, 9007199254740992.0], [9223372036854775807, 9223372036854775808],
			[{"a": null}, {"b": null}], [{"a": 1}, {"a": 1, "b": 2}]
		]`).Items(), ir.List(ir.List(hole, one), ir.List(one, two)), ir.List(ir.List(hole), ir.List())),
		ir.Maybe: {
			ir.List(hole, hole), ir.List(ir.Poison(), one), ir.List(ir.Reference("a"), ir.Reference("b")),
			ir.List(ir.List(hole, one), ir.List(two, one)),
		},
	}
	for want, list := range pairs {
		for _, pair := range list {
			a, b := pair.Items()[0], pair.Items()[1]
			if ir.Compare(a, b) != want || ir.Compare(b, a) != want || ir.Equal(a, b) != (want == ir.Yes) {
				t.Errorf("%s: got %d and %d, want %d", pair, ir.Compare(a, b), ir.Compare(b, a), want)
			}
		}
	}
}

func TestMapKeepsFirstPlaceAndLastValue(t *testing.T) {
	for _, size := range []int{3, 40} { // scanned, and indexed
		var entries []ir.Entry
		var keys []string
		for i := range size {
			keys = append(keys, strconv.Itoa(size-i))
			entries = append(entries, ir.Entry{Key: keys[i], Value: ir.Poison()})
		}
		for _, key := range slices.Backward(keys) {
			entries = append(entries, ir.Entry{Key: key, Value: ir.String(key)})
		}
		m := ir.Map(entries...)
		if !slices.Equal(m.Keys(), keys) || m.Get("2").Text() != "2" || !m.IsKnown() {
			t.Errorf("got %s", m)
		}
		if less := m.Without("2"); less.Len() != size-1 || !less.Get("2").IsNull() || m.Get("2").IsNull() {
			t.Errorf("without 2, %s gave %s", m, less)
		}
	}
}

func TestHolesCarrySources(t *testing.T) {
	attribute := ir.Source{Node: "a", Name: "ip"}
	hole := ir.Unknown(ir.StringType.Plain(), attribute)
	text := ir.Concat(ir.Concat(ir.String("x"), hole), ir.Reference("b"), hole)
	if got := ir.List(text.Parts()...).String(); got != `["x", (unknown), (id of b), (unknown)]` {
		t.Errorf("parts: got %s", got)
	}
	derived := ir.Derived(ir.ListType.Plain(), ir.List(text), ir.Int(1).Secret())
	if !slices.Equal(derived.Sources(), []ir.Source{attribute, {Node: "b"}}) || !derived.IsSecret() {
		t.Errorf("got %s from %v", derived, derived.Sources())
	}
	if got := ir.Concat(hole, ir.Poison()); got.Kind() != ir.PoisonKind {
		t.Errorf("poison gave %s", got)
	}
}
