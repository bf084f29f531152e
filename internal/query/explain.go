package query

import (
	"fmt"
	"maps"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/parser"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

const (
	// mostItems is how many items of a loop are told of.
	mostItems = 5
	// widest is the most code points of a value that is shown.
	widest = 400
)

// An explainer says why an expression is not true, by evaluating its parts.
type explainer struct {
	env     *cel.Env
	info    *ast.SourceInfo
	reading *reading
	// programs has one for each part, by its id.
	programs map[int64]cel.Program
	// secret is set inside a loop whose item is secret.
	secret bool
}

func newExplainer(env *cel.Env, checked *ast.AST, r *reading) explainer {
	return explainer{env: env, info: checked.SourceInfo(), reading: r, programs: map[int64]cel.Program{}}
}

// written returns a part as it was written, before its macro was expanded.
func (x explainer) written(e ast.Expr) ast.Expr {
	if call, isMacro := x.info.GetMacroCall(e.ID()); isMacro {
		return call
	}
	return e
}

func (x explainer) text(e ast.Expr) string {
	text, _ := parser.Unparse(e, x.info, parser.WrapOnColumn(maxLength)) // it has been parsed
	return text
}

// evaluate returns a part's value, or nil if it has none, and whether that comes from a secret.
func (x explainer) evaluate(e ast.Expr) (_ ref.Val, secret bool) {
	program := collect.Cached(&x.programs, e.ID(), func() cel.Program {
		parsed, issues := x.env.Parse(x.text(e)) // it is not checked, so that a loop's variable needs no declaration
		if issues.Err() != nil {
			return nil
		}
		program, _ := x.env.Program(parsed, cel.CustomDecoratorV2(meter(parsed.NativeRep())))
		return program
	})
	if program == nil {
		return nil, false
	}
	x.reading.cost, x.reading.metSecret = 0, false
	v, _, err := program.Eval(x.reading)
	if err != nil || types.IsUnknownOrError(v) {
		return nil, false
	}
	return v, x.secret || x.reading.metSecret
}

func (x explainer) holds(e ast.Expr) bool {
	v, _ := x.evaluate(e)
	return v == types.True
}

func (x explainer) explain(e ast.Expr) []string {
	written := x.written(e)
	function, operands := operandsOf(written)
	inOperands := func() []string {
		return collect.Distinct(collect.Flat(operands, x.explain), func(fact string) string { return fact })
	}
	if written.Kind() == ast.LiteralKind || written.Kind() == ast.ListKind || written.Kind() == ast.MapKind {
		return inOperands()
	}
	v, secret := x.evaluate(e)
	_, isTest := v.(types.Bool)
	switch isLoop := written != e && len(operands) > 2; {
	case function == operators.LogicalAnd && v != types.True: // the first that fails, since it may guard the next
		operands = []ast.Expr{collect.First(operands, func(operand ast.Expr) bool { return !x.holds(operand) })}
		if operands[0] == nil {
			return nil
		}
		return inOperands()
	case isLoop && (isTest || v == nil):
		return x.loop(function, operands[0], operands[1].AsIdent(), operands[2])
	case function == operators.Has:
		return x.explain(operands[0].AsSelect().Operand())
	case v == nil, isTest && function != "" && function != operators.Index:
		return inOperands()
	}
	facts := []string{x.text(e) + " is " + x.show(v, secret)}
	if function == overloads.Size && !secret {
		facts = append(facts, inOperands()...)
	}
	return facts
}

func operandsOf(e ast.Expr) (function string, operands []ast.Expr) {
	switch e.Kind() {
	case ast.SelectKind:
		return "", []ast.Expr{e.AsSelect().Operand()}
	case ast.ListKind:
		return "", e.AsList().Elements()
	case ast.CallKind:
		call := e.AsCall()
		if call.IsMemberFunction() {
			operands = []ast.Expr{call.Target()}
		}
		return call.FunctionName(), append(operands, call.Args()...)
	}
	return "", nil
}

// A turn is one item of a loop.
type turn struct {
	item   ref.Val
	secret bool
	weight int // how much it tells
}

// loop tells of the items that decide a loop: those that fail its test where all must pass,
// and else those that come nearest to passing.
func (x explainer) loop(function string, over ast.Expr, variable string, test ast.Expr) (facts []string) {
	v, secret := x.evaluate(over)
	items, ok := v.(traits.Iterable)
	if !ok || secret { // not even the number of its items is told
		return x.explain(over)
	}
	outer := x.reading.bound
	defer func() { x.reading.bound = outer }()
	enter := func(t turn) explainer {
		x.reading.bound = maps.Clone(outer)
		collect.Put(&x.reading.bound, variable, t.item)
		inner := x
		inner.secret = t.secret
		return inner
	}
	var turns []turn
	most := 0
	for each := items.Iterator(); each.HasNext() == types.True; {
		x.reading.cost, x.reading.metSecret = 0, false
		t := turn{item: each.Next()}
		t.secret = x.reading.metSecret
		t.weight = enter(t).weigh(function, test)
		turns, most = append(turns, t), max(most, t.weight)
	}
	if len(turns) == 0 {
		return []string{x.text(over) + " is empty"}
	}
	turns = collect.Where(turns, func(t turn) bool { return t.weight == most })
	for _, t := range turns[:min(len(turns), mostItems)] {
		inner := enter(t)
		name, isNamed := addressOf(t.item)
		for _, fact := range inner.explain(test) {
			if isNamed && !t.secret {
				fact = "for " + name + ", " + fact
			}
			facts = append(facts, fact)
		}
	}
	if len(turns) > mostItems {
		facts = append(facts, fmt.Sprintf("and so on, for %d more", len(turns)-mostItems))
	}
	return facts
}

func (x explainer) weigh(function string, test ast.Expr) (weight int) {
	v, _ := x.evaluate(test)
	switch {
	case v == nil:
		return maxLength // above any count of terms
	case function == operators.All && v == types.True:
		return 0
	case function == operators.All:
		return 1
	}
	terms := x.terms(test)
	if first := slices.IndexFunc(terms, func(term ast.Expr) bool { return !x.holds(term) }); first >= 0 {
		return first
	}
	return len(terms)
}

// terms returns the parts of an expression that && joins.
func (x explainer) terms(e ast.Expr) []ast.Expr {
	if function, operands := operandsOf(x.written(e)); function == operators.LogicalAnd {
		return collect.Flat(operands, x.terms)
	}
	return []ast.Expr{e}
}

// addressOf returns that of a resource or a change.
func addressOf(v ref.Val) (string, bool) {
	o, isObject := v.(object)
	if !isObject || o.typ.Field("address") == nil || o.typ.Field("kind") == nil && o.typ.Field("action") == nil {
		return "", false
	}
	return o.value.Get("address").Text(), true
}

func (x explainer) show(v ref.Val, secret bool) string {
	if secret {
		return ir.Mask
	}
	encoded, _ := x.plain(v).MarshalJSON() // it has no hole
	if text := []rune(string(encoded)); len(text) > widest {
		return string(text[:widest]) + "…"
	}
	return string(encoded)
}

// plain returns a value of CEL's with its secrets masked. In a list, a resource or a change goes by its address.
func (x explainer) plain(v ref.Val) ir.Value {
	child := func(read func() ref.Val) ir.Value {
		x.reading.cost, x.reading.metSecret = 0, false
		item := read()
		if x.reading.metSecret {
			return ir.String(ir.Mask)
		}
		if address, isNamed := addressOf(item); isNamed {
			return ir.String(address)
		}
		return x.plain(item)
	}
	switch v := v.(type) {
	case object:
		return masked(v.value)
	case traits.Mapper:
		var entries []ir.Entry
		for keys := v.Iterator(); keys.HasNext() == types.True && len(entries) < widest; {
			key := keys.Next()
			entries = append(entries, ir.Entry{Key: fmt.Sprint(key.Value()), Value: child(func() ref.Val { return v.Get(key) })})
		}
		return ir.Map(entries...)
	case traits.Lister:
		var items []ir.Value
		for each := v.Iterator(); each.HasNext() == types.True && len(items) < widest; {
			items = append(items, child(each.Next))
		}
		return ir.List(items...)
	case types.Null:
		return ir.Null()
	case types.Bool:
		return ir.Bool(bool(v))
	case types.Int:
		return ir.Int(int64(v))
	case types.Double:
		return ir.Float(float64(v))
	case *types.Unknown:
		return ir.String(ir.Gap())
	}
	return ir.String(fmt.Sprint(v.Value()))
}

// masked returns a value with no secret, no hole, and no key that is not set.
func masked(v ir.Value) ir.Value {
	switch {
	case v.IsWhollySecret():
		return ir.String(ir.Mask)
	case v.IsHole():
		return ir.String(ir.Gap(v.Sources()...))
	case v.Kind() == ir.MapKind:
		v = ir.Map(collect.Where(v.Entries(), func(e ir.Entry) bool { return !e.Value.IsNull() })...)
	}
	return v.MapChildren(masked)
}
