package function

import "github.com/hotc-project/hotc/ir"

// Join is list_join and Fn::Join.
var Join = define(Function{
	Names: []string{"list_join", "Fn::Join"}, Usage: "[delimiter, [item, ...]]", Result: ir.StringType,
	Doc:     "The items of lists, joined into one text.",
	Instead: "list_join", Separate: true, check: checkJoin, run: join,
})

// joinsSeveral is true of the variant that takes several lists, and writes lists and maps in them as JSON.
func joinsSeveral(a arg) bool { return a.variant == "JoinMultiple" }

func checkJoin(a arg) *Fault {
	switch {
	case joinsSeveral(a) && len(a.Items()) > 2:
		return nil
	case len(a.Items()) > 2 && a.fn == "list_join":
		return a.wantCount(2).helpf("joining several lists needs heat_template_version 2015-10-15 or later")
	}
	return checkPair(a)
}

func join(a arg) (ir.Value, *Fault) {
	delimiter := a.item(0)
	if fault := delimiter.want("the delimiter", aString); fault != nil {
		return fail(fault)
	}
	var items []ir.Value
	open := false
	for i := 1; i < a.Len(); i++ {
		list := a.item(i)
		if fault := checkJoined(list); fault != nil {
			return fail(fault)
		}
		open = open || list.IsHole()
		items = append(items, list.Items()...)
	}
	if open {
		return unknown(ir.StringType, a.Value), nil
	}
	var b builder
	between := Inserted(delimiter.Value)
	for i, item := range items {
		if i > 0 {
			b.add(between)
		}
		b.add(Inserted(item))
	}
	result, fault := b.result(a)
	return result.MadeFrom(a.Value), fault
}

func checkJoined(list arg) *Fault {
	fault, allowed := list.want("the items", aList|aNull), aString|aNull
	if joinsSeveral(list) {
		fault, allowed = list.wantOrEmpty("the items", aList), allowed|aList|aMap
	}
	for i, item := range list.Items() {
		if mayBe(item, allowed) {
			continue
		}
		fault = list.item(i).want("an item", allowed)
		if mayBe(item, aScalar) {
			return fault.helpf("quote it, or build the text with str_replace, which converts numbers and booleans")
		}
		return fault.helpf("list_join takes lists and maps as items from heat_template_version 2015-10-15 on")
	}
	return fault
}
