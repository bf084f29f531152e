package function_test

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// Tests write arguments as JSON, in which a map with one of these keys is a call:
//
//	{"$call": v}          gives v
//	{"$secret": v}        gives v as a secret
//	{"$param": "string"}  gives an unknown parameter of that type
//	{"$attr": "list"}     gives an unknown attribute of that type
//	{"$ref": "node"}      gives a reference
//	{"$concat": [v, ...]} gives a string with holes
//	{"$poison": null}     gives poison
func call(name string) func(ir.Value) ir.Value {
	switch name {
	case "$call":
		return func(v ir.Value) ir.Value { return v }
	case "$secret":
		return ir.Value.Secret
	case "$param":
		return func(v ir.Value) ir.Value { return ir.Unknown(typeNamed(v.Text()), ir.Source{Name: "p"}) }
	case "$attr":
		return func(v ir.Value) ir.Value { return ir.Unknown(typeNamed(v.Text()), ir.Source{Node: "n", Name: "a"}) }
	case "$ref":
		return func(v ir.Value) ir.Value { return ir.Reference(ir.Address(v.Text())) }
	case "$concat":
		return func(v ir.Value) ir.Value { return ir.Concat(v.Items()...) }
	case "$poison":
		return func(ir.Value) ir.Value { return ir.Poison() }
	}
	return nil
}

func typeNamed(name string) *ir.Type {
	kind := ir.AnyType
	for kind.String() != name {
		kind++
	}
	return kind.Plain()
}

func evaluated(v ir.Value) ir.Value {
	v = v.MapChildren(evaluated)
	if entries := v.Entries(); len(entries) == 1 && call(entries[0].Key) != nil {
		return call(entries[0].Key)(entries[0].Value)
	}
	return v
}

func written(v ir.Value) *ir.Expr {
	e := &ir.Expr{}
	switch v.Kind() {
	case ir.ListKind:
		e.Kind = ir.ListExpr
	case ir.MapKind:
		e.Kind = ir.MapExpr
	default:
		e.Scalar = v
	}
	for _, item := range v.Items() {
		e.Items = append(e.Items, written(item))
	}
	for _, entry := range v.Entries() {
		e.Pairs = append(e.Pairs, ir.Pair{Key: entry.Key, Value: written(entry.Value)})
	}
	if len(e.Pairs) == 1 && call(e.Pairs[0].Key) != nil {
		e.Term = &ir.Call{}
	}
	return e
}

// A variant is a function as some version has it.
type variant struct {
	*function.Function
	call ir.Call
}

func (v variant) Check(args *ir.Expr) *function.Fault {
	v.call.Args = args
	return v.Function.Check(&v.call)
}

func (v variant) Run(args ir.Value) (ir.Value, *function.Fault) { return v.Function.Run(&v.call, args) }

// lookup takes a variant, or a word and a variant. The word may be the function's name.
func lookup(t testing.TB, text string) variant {
	t.Helper()
	words := strings.Fields(text)
	name, wanted := words[0], words[len(words)-1]
	if wanted == "Equals" {
		name = "equals"
	}
	for _, v := range versions.All() {
		for other, has := range v.Functions {
			if has == wanted && other != "Fn::Replace" && function.Named(name).Names == nil {
				name = other
			}
		}
	}
	if function.Named(name).Names == nil {
		t.Fatalf("no function %s", text)
	}
	return variant{function.Named(name), ir.Call{Function: words[0], Variant: wanted}}
}

func parse(t testing.TB, text string) ir.Value {
	t.Helper()
	v, err := ir.ParseJSON(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func apply(f variant, args ir.Value) (ir.Value, *function.Fault) {
	if fault := f.Check(written(args)); fault != nil {
		return ir.Poison(), fault
	}
	return f.Run(evaluated(args))
}

// render writes v as JSON, with <type source...> for an unknown, + between the
// parts of a string, @node for a reference, and secret(...) around a secret.
func render(v ir.Value) string {
	if v.IsWhollySecret() {
		return "secret(" + renderBare(v, func(v ir.Value) string { return strings.TrimSuffix(strings.TrimPrefix(render(v), "secret("), ")") }) + ")"
	}
	return renderBare(v, render)
}

func renderBare(v ir.Value, child func(ir.Value) string) string {
	var words []string
	switch v.Kind() {
	case ir.PoisonKind:
		return "poison"
	case ir.ReferenceKind:
		return "@" + string(v.Referent())
	case ir.ListKind:
		for _, item := range v.Items() {
			words = append(words, child(item))
		}
		return "[" + strings.Join(words, ", ") + "]"
	case ir.MapKind:
		for _, e := range v.Entries() {
			words = append(words, render(ir.String(e.Key))+": "+child(e.Value))
		}
		return "{" + strings.Join(words, ", ") + "}"
	case ir.UnknownKind:
		if len(v.Parts()) > 1 {
			for _, part := range v.Parts() {
				words = append(words, child(part))
			}
			return strings.Join(words, "+")
		}
		for _, s := range v.Sources() {
			words = append(words, strings.Trim(string(s.Node)+"."+s.Name, "."))
		}
		return "<" + v.Type().Kind.String() + " " + strings.Join(words, " ") + ">"
	default:
		return v.PythonJSON()
	}
}
