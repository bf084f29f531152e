package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// Repeat copies a template.
var Repeat = define(Function{
	Names: []string{"repeat"}, Usage: "{for_each: {placeholder: [item, ...]}, template: value}", Result: ir.ListType,
	Doc:  "A list with a copy of the template for each combination of values.",
	Keys: []string{"for_each", "template", "permutations"}, Separate: true, Passes: true, check: checkRepeat, run: repeat,
})

// mayRunInStep is true of the variant in which "permutations: false" runs the loops in step.
func mayRunInStep(a arg) bool { return a.variant == "RepeatWithNestedLoop" }

func checkRepeat(a arg) *Fault {
	forEach := a.field("for_each")
	forEach.stage = Validated
	fault := cmp.Or(a.wantFields("for_each", "template"), forEach.want("for_each", aMap))
	if fault == nil && mayRunInStep(a) && a.has("permutations") {
		return a.field("permutations").wantWritten("permutations", aBoolean)
	}
	return fault
}

// A loop is a placeholder with the items that it runs over.
type loop struct {
	key   string
	items arg // a list, null or a hole
}

func repeat(a arg) (ir.Value, *Fault) {
	forEach, template := a.field("for_each"), a.Get("template")
	inStep := mayRunInStep(a) && a.Get("permutations").Kind() == ir.BoolKind && !a.Get("permutations").Bool()
	loops, fault := loopsOf(forEach, inStep)
	if fault != nil {
		return fail(fault)
	}
	isEmpty := func(l loop) bool { return !l.items.IsHole() && l.items.Len() == 0 }
	isOpen := func(l loop) bool { return l.items.IsHole() }
	switch {
	case slices.ContainsFunc(loops, isEmpty):
		return ir.List(), nil
	case forEach.IsHole() || slices.ContainsFunc(loops, isOpen):
		return ir.Derived(&ir.Type{Kind: ir.ListType, Elem: template.Type().Kind.Plain()}, a.Value), nil
	}
	e := expansion{call: a, loops: loops, chosen: make([]int, len(loops)), keys: indexKeys(loops)}
	return e.all(template, inStep)
}

func loopsOf(forEach arg, inStep bool) ([]loop, *Fault) {
	if fault := forEach.want("for_each", aMap); fault != nil {
		return nil, fault
	}
	if python.Truth(forEach.Value) == ir.No {
		return nil, forEach.faultf("for_each of %s needs at least one placeholder", forEach.fn)
	}
	allowed := aList | aNull
	if forEach.variant != "Repeat" && !inStep { // later variants run over a map's keys
		allowed |= aMap
	}
	var loops []loop
	length := -1
	for _, e := range forEach.Entries() {
		items := forEach.field(e.Key)
		if fault := items.want("a for_each value", allowed); fault != nil {
			return nil, fault
		}
		if inStep && items.Kind() == ir.ListKind {
			if length >= 0 && items.Len() != length {
				return nil, items.faultf("the lists of %s differ in length, and permutations is false", forEach.fn).
					helpf("give each placeholder the same number of items")
			}
			length = items.Len()
		}
		loops = append(loops, loop{e.Key, items.iterated()})
	}
	return loops, nil
}

// loopCost is what a look at one loop counts as, in bytes that are searched.
const loopCost = 16

// A keyIndex spares a short text the search for each of very many placeholders.
type keyIndex struct {
	positions map[string]int // of their loops
	lengths   []int
}

func indexKeys(loops []loop) (x keyIndex) {
	if len(loops) > manyPlaceholders {
		for i, l := range loops {
			collect.Put(&x.positions, l.key, i)
			x.lengths = collect.Add(x.lengths, len(l.key))
		}
	}
	return x
}

// An expansion makes the copies of a template. It stops at its first fault.
type expansion struct {
	call    arg
	loops   []loop
	chosen  []int // each loop's item for the present copy
	misfit  int   // the first loop whose item there is no string, or else their number
	keys    keyIndex
	size    int // of the strings made so far
	scanned int
	fault   *Fault
}

func (e *expansion) all(template ir.Value, inStep bool) (ir.Value, *Fault) {
	count := e.loops[0].items.Len()
	for _, l := range e.loops[1:] {
		if !inStep {
			count = min(count*l.items.Len(), maxItems+1)
		}
	}
	if count*template.Size() > maxSize || count*len(e.loops)*loopCost > maxScanned || count*countValues(template) > maxItems {
		return fail(e.call.tooLarge())
	}
	copies := make([]ir.Value, count)
	for n := range copies {
		rest := n
		e.misfit = len(e.loops)
		for i, l := range slices.Backward(e.loops) {
			if e.chosen[i] = rest % l.items.Len(); !mayBe(e.item(i), aString) {
				e.misfit = i
			}
			if !inStep {
				rest /= l.items.Len()
			}
		}
		if copies[n] = e.copy(template); e.fault != nil {
			return fail(e.fault)
		}
	}
	return ir.List(copies...), nil
}

func countValues(v ir.Value) int {
	n := 1
	for _, child := range inspect.Children(v) {
		n += countValues(child)
	}
	return n
}

func (e *expansion) item(i int) ir.Value { return e.loops[i].items.Items()[e.chosen[i]] }

func (e *expansion) copy(v ir.Value) ir.Value {
	switch {
	case e.fault != nil || !mayBe(v, aString|aList|aMap) && !isGuess(v):
		return v
	case v.Kind() == ir.ListKind:
		return v.MapChildren(e.copy)
	case v.Kind() == ir.MapKind:
		return e.copyMap(v)
	case shapesOf(v) == aString && !isGuess(v):
		return e.copyString(v)
	}
	if e.scanned += len(e.loops) * loopCost; e.scanned > maxScanned {
		e.fault = e.call.tooLarge()
	}
	inputs := []ir.Value{v}
	for i := range e.loops {
		inputs = append(inputs, e.item(i))
	}
	return unknown(v.Type().Kind, inputs...).Like(v)
}

func (e *expansion) copyMap(m ir.Value) ir.Value {
	keys, entries := make([]ir.Value, m.Len()), make([]ir.Entry, m.Len())
	for i, entry := range m.Entries() {
		keys[i] = e.copy(ir.String(entry.Key))
		entries[i] = ir.Entry{Key: keys[i].Text(), Value: e.copy(entry.Value)}
	}
	allKeys := ir.List(keys...)
	if allKeys.IsKnown() {
		return ir.Map(entries...).Like(m).SecretIf(allKeys.IsSecret())
	}
	return unknown(ir.MapType, allKeys, ir.List(collect.Map(entries, func(e ir.Entry) ir.Value { return e.Value })...)).Like(m)
}

// copyString replaces one placeholder after another, so a later one is also
// found in what an earlier one put in.
func (e *expansion) copyString(s ir.Value) ir.Value {
	// Python refuses an item that is no string even where it has no use for it.
	if i := e.misfit; i < len(e.loops) {
		e.fault = e.loops[i].items.item(e.chosen[i]).want("an item", aString).
			helpf("quote it, or take the list from a comma_delimited_list parameter, whose items are strings")
		return s
	}
	for i := e.nextLoop(s, 0); i < len(e.loops); i = e.nextLoop(s, i+1) {
		if s, e.fault = e.replace(s, e.loops[i].key, Inserted(e.item(i))); e.fault != nil {
			return s
		}
	}
	e.size += s.Size()
	return s
}

// nextLoop returns the first loop, from a position on, whose key may be in a string, or else their number.
func (e *expansion) nextLoop(s ir.Value, from int) int {
	text, first := s.Text(), len(e.loops)
	lookups := len(text) * len(e.keys.lengths)
	if e.keys.positions == nil || !s.IsKnown() || lookups >= first-from || e.scanned > maxScanned {
		return from
	}
	e.scanned += lookups * loopCost
	for _, length := range e.keys.lengths {
		for end := length; end <= len(text); end++ {
			if i, found := e.keys.positions[text[end-length:end]]; found && i >= from {
				first = min(first, i)
			}
		}
	}
	return first
}

func (e *expansion) replace(s ir.Value, key string, item ir.Value) (ir.Value, *Fault) {
	count := strings.Count(s.Text(), key)
	e.scanned += s.Size() + loopCost
	switch {
	case e.size+s.Size()+count*(item.Size()-len(key)) > maxSize || e.scanned > maxScanned:
		return fail(e.call.tooLarge())
	case s.IsKnown() && count == 0:
		return s, nil
	case s.IsKnown() && s.Text() == key:
		return item.SecretIf(s.IsSecret()), nil
	case s.IsKnown() && item.IsKnown():
		return ir.String(strings.ReplaceAll(s.Text(), key, item.Text())).Like(s).SecretIf(item.IsSecret()), nil
	case key == "": // matches between any two characters
		return unknown(ir.StringType, s, item).Like(s), nil
	}
	one := substitution{placeholders: []placeholder{{key: key, value: item}}}
	result, fault := one.apply(e.call, s)
	return result.Like(s), fault
}
