package yaql

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// UnknownCalls lists, without evaluating, the calls that fail whenever they are
// reached, because neither the library nor a def has the name in that form.
func (e *Expression) UnknownCalls() []*Error {
	lib := standardLibrary()
	defs, all := e.definitions()
	var found []*Error
	e.root.eachCall(function, func(n *node, f form) {
		if target := (callee{f, n.name}); lib[target] == nil && (f == method || all && !defs[n.name]) {
			found = append(found, lib.unknown(target, n.span))
		}
	})
	slices.SortFunc(found, func(a, b *Error) int { return a.Start - b.Start })
	return found
}

// CallsOf returns the places at which a function of the library is called, in any form.
func (e *Expression) CallsOf(name string) (found []Place) {
	defs, _ := e.definitions()
	e.root.eachCall(function, func(n *node, f form) {
		if n.name == name && (f == method || !defs[name]) {
			found = append(found, Place{n.start, n.end})
		}
	})
	return found
}

// BareKeys returns the calls of keys whose value becomes a part of the result as it is.
// Heat's library turns that into a set on the way out, which loses the order.
func (e *Expression) BareKeys() []Place { return e.root.bareKeys() }

func (n *node) bareKeys() []Place {
	var results []*node
	switch last := len(n.args) - 1; {
	case n.kind == groupNode, n.kind == pairNode, n.kind == operatorNode && n.name == "->":
		results = n.args[last:]
	case n.kind == operatorNode && (n.name == "#list" || n.name == "#map"), n.kind == callNode && (n.name == "dict" || n.name == "switch"):
		results = n.args
	case n.kind != accessNode || n.args[last].kind != callNode:
	case n.args[last].name == "keys":
		return []Place{{n.args[last].start, n.args[last].end}}
	case n.args[last].name == "select":
		results = n.args[last].args
	}
	return collect.Flat(results, (*node).bareKeys)
}

// A Place is a range of bytes in an expression.
type Place struct{ Start, End int }

// definitions returns the names that def gives, and whether those are all of them.
func (e *Expression) definitions() (names map[string]bool, all bool) {
	names, all = map[string]bool{}, true
	e.root.eachCall(function, func(n *node, _ form) {
		if n.name == "def" && len(n.args) > 0 {
			name, written := n.args[0].value.(text)
			names[camelCase(string(name))] = true
			all = all && written
		}
		all = all && n.name != "call"
	})
	return names, all
}

func (n *node) eachCall(f form, visit func(*node, form)) {
	if n.kind == callNode {
		visit(n, f)
	}
	for i, arg := range n.args {
		if n.kind == accessNode && i == 1 {
			arg.eachCall(method, visit)
		} else {
			arg.eachCall(function, visit)
		}
	}
}

func (lib library) unknown(target callee, at span) *Error {
	name := target.name
	switch {
	case target.form == function && name == "not":
		return at.errorf(`"not(" reads as a call of a function that does not exist: put a space after "not"`)
	case target.form == function && lib[callee{method, name}] != nil:
		return at.errorf("%q is a method, not a function: write value.%s(...)", name, name)
	case target.form == method && lib[callee{function, name}] != nil:
		return at.errorf("%q is a function, not a method: write %s(value)", name, name)
	case strings.Contains(name, "_") && lib[callee{target.form, camelCase(name)}] != nil:
		return at.errorf("YAQL has no function %q: did you mean %q?", name, camelCase(name))
	}
	var names []string
	for known := range lib {
		if known.form == target.form {
			names = append(names, known.name)
		}
	}
	slices.Sort(names)
	return at.errorf("YAQL has no function %q%s", name, suggestion(name, names, ""))
}

// resultType returns the type that the result has whatever the data is.
func (e *Expression) resultType() ir.TypeKind {
	defs, all := e.definitions()
	for n := e.root; ; {
		switch {
		case n.kind == groupNode, n.kind == operatorNode && n.name == "->":
			n = n.args[len(n.args)-1]
		case n.kind == operatorNode:
			return certainType(operator, n, 0)
		case n.kind == callNode && all && !defs[n.name]:
			return certainType(function, n, 0)
		case n.kind == accessNode && n.name == "." && n.args[1].kind == callNode:
			return certainType(method, n.args[1], 1)
		default:
			return ir.AnyType
		}
	}
}

// certainType returns the result type on which all the overloads agree that take so many arguments.
func certainType(f form, n *node, receivers int) ir.TypeKind {
	var types []ir.TypeKind
	for _, o := range standardLibrary()[callee{f, n.name}] {
		count := len(n.args) + receivers
		tooMany := count > len(o.parameters) && o.rest == nil && o.named == nil
		if tooFew := count < len(o.parameters) && !o.parameters[count].optional; !tooMany && !tooFew {
			types = append(types, o.result)
		}
	}
	if types = slices.Compact(types); len(types) != 1 {
		return ir.AnyType
	}
	return types[0]
}
