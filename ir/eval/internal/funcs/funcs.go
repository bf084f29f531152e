// Package funcs holds the Heat functions that depend on their arguments alone.
// They follow Heat 19 (Zed), accidents of Python included.
//
// Arguments may have holes. A function refuses only what is wrong whatever the
// holes turn out to be, and keeps as much of its result known as it can. It
// assumes one thing: that a reference is a non-empty id, in which no
// placeholder occurs.
//
// A value that passes through keeps its trail. A computed result has none, so
// the caller can place it at the call.
package funcs

import "github.com/hotc-project/hotc/ir"

// A Fault is why a function refuses its arguments.
type Fault struct {
	Path          []string // keys and list indexes that lead to the offender; they may go on into a call's result
	Message, Help string
	Static        bool // Heat finds it without evaluating
	Limit         bool // Heat may accept it, but it is too large for hotc
	Uncertain     bool // it rests on the catalog's type of an attribute
}

// A Func is one variant of a function.
type Func struct {
	// Check refuses what is wrong with the arguments as they are written.
	Check func(args *ir.Expr, isCall func(*ir.Expr) bool) *Fault
	// Run takes the arguments with their calls evaluated, once Check has passed.
	// With a fault, the value is poison.
	Run func(args ir.Value) (ir.Value, *Fault)
	// Separate says that Heat evaluates each argument on its own. An argument
	// that is a false "if" with no alternative is then null, and is not removed.
	Separate bool
}

// A definition is a function without the handling that all of them share.
type definition struct {
	usage    string           // the form of the arguments
	result   ir.TypeKind      // for arguments that are wholly unknown
	separate bool             // see Func.Separate
	check    func(arg) *Fault // sees an outline; may be nil
	run      func(arg) (ir.Value, *Fault)
}

// Lookup returns the function that a template calls by that name. The variant
// is as in the catalog's Version.Functions, or "Equals" or "Contains". The name
// is for messages, and tells Fn::Replace from str_replace, which share a variant.
func Lookup(name, variant string) (Func, bool) {
	d := define(name, variant)
	if d.run == nil {
		return Func{}, false
	}
	return Func{
		Check: func(args *ir.Expr, isCall func(*ir.Expr) bool) *Fault {
			if d.check == nil {
				return nil
			}
			written := outline(args, isCall, 2)
			if written.IsPoisoned() {
				return nil
			}
			return d.advise(name, d.check(arg{Value: written, fn: name, static: true}))
		},
		Run: func(args ir.Value) (ir.Value, *Fault) {
			result, fault := d.call(arg{Value: args, fn: name})
			if fault != nil {
				return ir.Poison(), d.advise(name, fault)
			}
			return result, nil
		},
		Separate: d.separate,
	}, true
}

func define(name, variant string) definition {
	switch variant {
	case "Join", "JoinMultiple":
		return joiner{multiple: variant == "JoinMultiple"}.define()
	case "Replace":
		return replacer{positional: name == "Fn::Replace"}.define()
	case "ReplaceJson":
		return replacer{json: true}.define()
	case "ReplaceJsonStrict":
		return replacer{json: true, strict: true}.define()
	case "ReplaceJsonVeryStrict":
		return replacer{json: true, strict: true, filled: true}.define()
	case "Repeat":
		return repeater{}.define()
	case "RepeatWithMap":
		return repeater{maps: true}.define()
	case "RepeatWithNestedLoop":
		return repeater{maps: true, permutations: true}.define()
	case "ListConcat", "ListConcatUnique":
		return concatenator{unique: variant == "ListConcatUnique"}.define()
	case "StrSplit":
		return definition{"[delimiter, string] or [delimiter, string, index]", ir.AnyType, false, checkStrSplit, strSplit}
	case "Split":
		return definition{"[delimiter, string]", ir.ListType, true, checkSplit, split}
	case "Digest":
		return definition{"[algorithm, string]", ir.StringType, false, nil, digest}
	case "MakeURL":
		return definition{"{scheme, username, password, host, port, path, query, fragment}, each optional", ir.StringType, false, checkURL, makeURL}
	case "MapMerge":
		return definition{"[map, map, ...]", ir.MapType, false, nil, mapMerge}
	case "MapReplace":
		return definition{"[map, {keys: {old: new}, values: {old: new}}]", ir.MapType, false, nil, mapReplace}
	case "Filter":
		return definition{"[[unwanted, ...], list]", ir.ListType, true, checkPair, filter}
	case "Contains":
		return definition{"[value, list]", ir.BooleanType, true, checkPair, contains}
	case "Equals":
		return definition{"[value, value]", ir.BooleanType, true, checkPair, equals}
	case "Select":
		return definition{"[index, list] or [key, map]", ir.AnyType, true, checkSelect, selectItem}
	case "Base64":
		return definition{"string", ir.StringType, false, nil, base64}
	case "MemberListToMap":
		return definition{"[key name, value name, [.member.0.Name=text, ...]]", ir.MapType, true, checkMembers, memberListToMap}
	}
	return definition{}
}

func (d definition) call(a arg) (ir.Value, *Fault) {
	switch {
	case a.IsPoisoned():
		return ir.Poison(), nil
	case a.Size() > maxSize: // bounds all work that is linear in the arguments
		return fail(a.tooLarge())
	case a.IsHole() && d.separate:
		return unknown(d.result, a.Value), nil
	}
	result, fault := d.run(a)
	if fault == nil && (result.Size() > maxSize || result.Len() > maxItems) {
		return fail(a.tooLarge())
	}
	return result.SecretIf(a.IsWhollySecret()), fault
}

// advise gives a fault that has no better help the function's usage.
func (d definition) advise(name string, fault *Fault) *Fault {
	if fault != nil && fault.Help == "" {
		fault.Help = "the form is " + name + ": " + d.usage
	}
	return fault
}

// outline returns the top levels of e as a value, with an unknown for each call.
func outline(e *ir.Expr, isCall func(*ir.Expr) bool, levels int) ir.Value {
	switch {
	case e == nil:
		return ir.Null()
	case e.Kind == ir.ScalarExpr || e.Kind == ir.BadExpr:
		return e.Data()
	case isCall(e):
		return unknown(ir.AnyType)
	}
	var items []ir.Value
	var entries []ir.Entry
	if levels > 1 {
		items, entries = make([]ir.Value, 0, len(e.Items)), make([]ir.Entry, 0, len(e.Pairs))
		for _, item := range e.Items {
			items = append(items, outline(item, isCall, levels-1))
		}
		for _, pair := range e.Pairs {
			entries = append(entries, ir.Entry{Key: pair.Key, Value: outline(pair.Value, isCall, levels-1)})
		}
	}
	if e.Kind == ir.ListExpr {
		return ir.List(items...)
	}
	return ir.Map(entries...)
}
