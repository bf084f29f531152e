package function

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

var _ = define(Function{
	Names: []string{"list_concat"}, Usage: "[list, list, ...]", Result: ir.ListType,
	Doc:    "Several lists as one.",
	Passes: true, run: func(a arg) (ir.Value, *Fault) { return listConcat(a, false) },
})

var _ = define(Function{
	Names: []string{"list_concat_unique"}, Usage: "[list, list, ...]", Result: ir.ListType,
	Doc:    "Several lists as one, with each item once.",
	Passes: true, run: func(a arg) (ir.Value, *Fault) { return listConcat(a, true) },
})

// listConcat joins lists. With unique, only the first of equal items stays.
func listConcat(a arg, unique bool) (ir.Value, *Fault) {
	if fault := a.want("the arguments", aList); fault != nil {
		return fail(fault)
	}
	open, count := a.IsHole(), 0
	for i, list := range a.Items() {
		if fault := a.item(i).want("each argument", aList|aNull); fault != nil {
			return fail(fault)
		}
		open, count = open || list.IsHole(), count+list.Len()
	}
	switch {
	case count > maxItems:
		return fail(a.tooLarge())
	case open:
		return unknown(ir.ListType, a.Value), nil
	}
	items := slices.Concat(collect.Map(a.Items(), ir.Value.Items)...)
	if !unique {
		return ir.List(items...), nil
	}
	seen := newSet()
	return without(items, a.Value, func(item ir.Value) ir.Truth {
		answer := seen.has(item)
		if answer == ir.No {
			seen.add(item)
		}
		return answer
	}), nil
}

// without returns the items that are not dropped, or, if that is not settled,
// an unknown list computed from inputs.
func without(items []ir.Value, inputs ir.Value, dropped func(ir.Value) ir.Truth) ir.Value {
	var kept []ir.Value
	for _, item := range items {
		switch dropped(item) {
		case ir.Maybe:
			return unknown(ir.ListType, inputs)
		case ir.No:
			kept = append(kept, item)
		case ir.Yes:
		}
	}
	return ir.List(kept...)
}

var _ = define(Function{
	Names: []string{"filter"}, Usage: "[[unwanted, ...], list]", Result: ir.ListType,
	Doc:      "A list without the given values.",
	Separate: true, Passes: true, check: checkPair, run: filter,
})

func filter(a arg) (ir.Value, *Fault) {
	unwanted, list := a.item(0), a.item(1)
	if python.Truth(list.Value) == ir.No {
		return list.Value, nil // whatever its shape
	}
	if fault := list.wantOrEmpty("the second argument", aList); fault != nil || list.IsHole() {
		return unknown(list.Type().Kind, a.Value), fault
	}
	if fault := unwanted.wantOrEmpty("the first argument", aList); fault != nil || unwanted.IsHole() {
		return unknown(ir.ListType, a.Value), fault
	}
	kept := without(list.Items(), a.Value, newSet(unwanted.Items()...).has)
	return kept.SecretIf(list.IsWhollySecret() || unwanted.IsSecret()), nil
}

// Contains looks for a value in a list.
var Contains = define(Function{
	Names: []string{"contains"}, Usage: "[value, list]", Result: ir.BooleanType,
	Doc:      "Whether a list has a value.",
	Separate: true, check: checkPair, run: contains,
})

func contains(a arg) (ir.Value, *Fault) {
	value, sequence := a.item(0), a.item(1)
	answer := ir.Maybe
	switch {
	case sequence.Kind() == ir.ListKind:
		answer = newSet(sequence.Items()...).has(value.Value)
	case !mayBe(sequence.Value, aList|aString):
		return fail(sequence.want("the second argument", aList))
	case !mayBe(sequence.Value, aList) && !mayBe(value.Value, aString):
		fault := value.faultf("%s can find only a string in a string, not %s", a.fn, describe(value.Value))
		fault.Uncertain = isGuess(value.Value) || isGuess(sequence.Value)
		return fail(fault)
	case a.IsKnown(): // to Python a string is a sequence, of all its substrings
		answer = ir.TruthOf(strings.Contains(sequence.Text(), value.Text()))
	}
	return boolean(answer, a.Value), nil
}

// Equals is equals and Fn::Equals.
var Equals = define(Function{
	Names: []string{"equals", "Fn::Equals"}, Usage: "[value, value]", Result: ir.BooleanType,
	Doc:      "Whether two values are equal.",
	Separate: true, check: checkPair, run: equals,
})

func equals(a arg) (ir.Value, *Fault) {
	return boolean(compare(a.item(0).Value, a.item(1).Value), a.Value), nil
}

func boolean(answer ir.Truth, inputs ir.Value) ir.Value {
	if answer == ir.Maybe {
		return unknown(ir.BooleanType, inputs)
	}
	return ir.Bool(answer == ir.Yes).SecretIf(inputs.IsSecret())
}
