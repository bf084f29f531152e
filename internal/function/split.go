package function

import (
	"cmp"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// Split is str_split.
var Split = define(Function{
	Names: []string{"str_split"}, Usage: "[delimiter, string] or [delimiter, string, index]",
	Doc:   "The pieces of a text, or the one at the index.",
	check: checkStrSplit, run: strSplit,
})

// checkStrSplit lets a call through, and leaves the rest to strSplit, as Heat does.
func checkStrSplit(a arg) *Fault {
	if a.Kind() == ir.StringKind || a.Kind() == ir.MapKind {
		return a.want("the arguments", aList)
	}
	return nil
}

func strSplit(a arg) (ir.Value, *Fault) {
	if fault := a.want("the arguments", aList); fault != nil || a.IsHole() {
		return unknown(ir.AnyType, a.Value), fault
	}
	if a.Len() < 2 {
		return fail(a.faultf("%s takes 2 or 3 arguments, not %d", a.fn, a.Len()))
	}
	delimiter, text, index := a.item(0), a.item(1), a.item(2)
	if text.IsNull() {
		return text.Value, nil
	}
	if fault := text.want("the text", aString|aNull); fault != nil {
		return fail(fault)
	}
	fault := wantDelimiter(delimiter, aString|aNull)
	if a.Len() > 2 {
		fault = cmp.Or(fault, index.wantInt("the index"))
	}
	switch mayBeNull := mayBe(text.Value, aNull) || isGuess(text.Value); {
	case fault != nil && !mayBeNull: // for null, Heat looks at nothing else
		return fail(fault)
	case a.Len() == 2:
		return pieces(text, delimiter)
	case text.IsHole() || delimiter.IsHole() || index.IsHole():
		return unknown(ir.StringType, a.Value), nil
	}
	return piece(text, delimiter, index)
}

func piece(text, delimiter, index arg) (ir.Value, *Fault) {
	list, fault := pieces(text, delimiter)
	if fault != nil {
		return fail(fault)
	}
	i, _ := toInt(index.Value)
	item, ok := python.At(list.Items(), i)
	if !ok {
		return fail(index.faultf("%s has no piece %s: the text splits into %s", index.fn, index.Value, list).
			helpf("the first piece is 0, and the last is -1"))
	}
	return item.SecretIf(index.IsSecret()), nil
}

// FnSplit is its older form.
var FnSplit = define(Function{
	Names: []string{"Fn::Split"}, Usage: "[delimiter, string]", Result: ir.ListType,
	Doc:     "The pieces of a text.",
	Instead: "str_split", Separate: true, check: checkSplit, run: split,
})

func checkSplit(a arg) *Fault {
	if fault := checkPair(a); fault != nil || !a.item(0).IsHole() {
		return fault
	}
	// Fn::Split never evaluates its delimiter, and trips over a call when it runs.
	a.stage = Evaluated
	return a.item(0).wantWritten("the delimiter", aString)
}

func split(a arg) (ir.Value, *Fault) {
	delimiter, text := a.item(0), a.item(1)
	if fault := cmp.Or(wantDelimiter(delimiter, aString), text.want("the text", aString)); fault != nil {
		return fail(fault)
	}
	return pieces(text, delimiter)
}

func wantDelimiter(delimiter arg, wanted shapes) *Fault {
	if delimiter.Kind() == ir.StringKind && delimiter.Text() == "" {
		return delimiter.faultf("the delimiter of %s must not be empty", delimiter.fn)
	}
	return delimiter.want("the delimiter", wanted)
}

// pieces is Python's str.split, where a null delimiter is any run of spaces.
func pieces(text, delimiter arg) (ir.Value, *Fault) {
	if text.IsHole() || delimiter.IsHole() {
		listOfStrings := &ir.Type{Kind: ir.ListType, Elem: ir.StringType.Plain()}
		return ir.Derived(listOfStrings, text.Value, delimiter.Value), nil
	}
	all := strings.SplitSeq(text.Text(), delimiter.Text())
	if delimiter.IsNull() {
		all = strings.FieldsFuncSeq(text.Text(), python.IsSpace)
	}
	var items []ir.Value
	for s := range all {
		if len(items) == maxItems {
			return fail(text.tooLarge())
		}
		items = append(items, ir.String(s))
	}
	return ir.List(items...).SecretIf(text.IsSecret() || delimiter.IsSecret()), nil
}
