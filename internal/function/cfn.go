package function

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

var _ = define(Function{
	Names: []string{"Fn::Base64"}, Usage: "string", Result: ir.StringType,
	Doc:     "The text itself: Heat encodes user data when it sends it.",
	Instead: "the text itself", Passes: true, run: base64,
})

// base64 encodes nothing: Heat leaves that to whoever sends the user data.
func base64(a arg) (ir.Value, *Fault) {
	if fault := a.want("the argument", aString); fault != nil {
		return fail(fault)
	}
	return Inserted(a.Value), nil
}

var _ = define(Function{
	Names: []string{"Fn::Select"}, Usage: "[index, list] or [key, map]",
	Doc:     "One item of a list, or one value of a map.",
	Instead: "a path in get_param or get_attr", Separate: true, Passes: true, check: checkSelect, run: selectItem,
})

func checkSelect(a arg) *Fault { return a.wantUnpacked(2) }

// selectItem gives an empty string for whatever it does not find.
func selectItem(a arg) (ir.Value, *Fault) {
	a = a.iterated()
	index := a.item(0)
	from, fault := decoded(a.item(1))
	nothing := ir.String("").SecretIf(index.IsSecret() || from.IsWhollySecret())
	switch {
	case fault != nil:
		return fail(fault)
	case from.IsHole():
		return unknown(ir.AnyType, a.Value), nil
	case from.Kind() == ir.MapKind:
		fault = index.want("the key", aString)
	case from.Kind() == ir.ListKind, from.IsNull() && index.Kind() == ir.FloatKind && math.IsInf(index.Float(), 0):
		fault = index.wantInt("the index")
	default:
		return nothing, nil
	}
	if fault != nil || index.IsHole() {
		return unknown(ir.AnyType, a.Value), fault
	}
	item, found := from.Lookup(index.Text())
	if i, _ := toInt(index.Value); from.Kind() == ir.ListKind {
		item, found = python.At(from.Items(), i)
	}
	if !found {
		return nothing, nil
	}
	return item.SecretIf(index.IsSecret()), nil
}

// decoded returns what Fn::Select chooses from, which may be given as JSON text.
func decoded(from arg) (arg, *Fault) {
	const role = "the second argument"
	if from.Text() != "" {
		data, err := ir.ParseJSON(from.Text())
		if err != nil {
			return from, from.mismatch(role, "a list, a map, or one of them as JSON")
		}
		from.Value = data.Like(from.Value)
	} else if mayBe(from.Value, aString) {
		return from, nil
	}
	return from, from.want(role, aList|aMap|aNull)
}

var _ = define(Function{
	Names: []string{"Fn::MemberListToMap"}, Usage: "[key name, value name, [.member.0.Name=text, ...]]", Result: ir.MapType,
	Doc:      "A map made from a list of numbered settings.",
	Separate: true, check: checkMembers, run: memberListToMap,
})

func checkMembers(a arg) *Fault {
	if fault := a.wantUnpacked(3); fault != nil {
		return fault
	}
	a = a.iterated()
	return cmp.Or(a.item(0).wantWritten("the key name", aString), a.item(1).wantWritten("the value name", aString))
}

func memberListToMap(a arg) (ir.Value, *Fault) {
	a = a.iterated()
	list := a.item(2)
	switch {
	case !mayBe(list.Value, aList|aMap|aString):
		return fail(list.want("the members", aList))
	case len(list.Text()) > maxItems:
		return fail(a.tooLarge())
	}
	list = list.iterated()
	settings := make([]ir.Entry, list.Len())
	for i, item := range list.Items() {
		name, text, ok := strings.Cut(item.Text(), "=")
		if !ok && (!item.IsHole() || !mayBe(item, aString)) {
			return fail(list.item(i).mismatch("a member", "a string of the form name=text"))
		}
		settings[i] = ir.Entry{Key: name, Value: ir.String(text)}
	}
	keyName, valueName := a.item(0), a.item(1)
	if !list.IsKnown() || keyName.IsHole() || valueName.IsHole() {
		return unknown(ir.MapType, a.Value), nil
	}
	var entries []ir.Entry
	for _, member := range members(ir.Map(settings...)) {
		key, hasKey := member[keyName.Text()]
		if value, ok := member[valueName.Text()]; ok && hasKey {
			entries = append(entries, ir.Entry{Key: key, Value: ir.String(value)})
		}
	}
	return ir.Map(entries...).SecretIf(a.IsSecret()), nil
}

var memberName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.member\.0*([0-9]+)\.(.*)`) })

// members groups settings named .member.N.FIELD by N, in its order.
func members(settings ir.Value) []map[string]string {
	byNumber := map[string]map[string]string{}
	for _, e := range settings.Entries() {
		if m := memberName().FindStringSubmatch(e.Key); m != nil {
			if byNumber[m[1]] == nil {
				byNumber[m[1]] = map[string]string{}
			}
			byNumber[m[1]][m[2]] = e.Value.Text()
		}
	}
	numerically := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	numbers := slices.SortedFunc(maps.Keys(byNumber), numerically)
	return collect.Map(numbers, func(number string) map[string]string { return byNumber[number] })
}
