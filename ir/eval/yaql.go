package eval

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval/internal/yaql"
)

func (f frame) yaql(e, args *ir.Expr) ir.Value {
	written := args.Get("expression")
	if d, bad := yaqlArguments(e, args); bad {
		return f.fail(parsed, d)
	}
	text, data := f.value(written), ir.Map()
	if given := args.Get("data"); given != nil {
		data = f.value(given)
	}
	step := validated
	if f.isComputed(written) {
		step = evaluated
	}
	switch {
	case text.IsHole():
		return ir.Derived(ir.AnyType.Plain(), text, data).At(e.Span)
	case text.Kind() != ir.StringKind:
		return f.fail(step, ir.Errorf(ruleYAQL, written.Span, "the expression must be a string, not %s", describe(text)))
	}
	expression, err := yaql.Parse(text.Text())
	if err != nil {
		return f.fail(step, yaqlFault(written, text, err))
	}
	_, _, maxItems := f.stack.run.cloudLimits()
	live := f.view() != nil && f.mode == actual
	result, err := expression.Evaluate(data, yaql.Options{MaxItems: maxItems, Live: live, Cache: &f.stack.run.yaqlData})
	switch {
	case err != nil && err.Limit:
		f.stack.run.refuse(written.Span, "%s", yaqlFault(written, text, err).Message)
		return ir.Poison()
	case err != nil:
		return f.fail(evaluated, yaqlFault(written, text, err))
	}
	if f.checksUnused() { // it may have stopped at an unknown before it got to them
		for _, call := range expression.UnknownCalls() {
			f.warn(yaqlFault(written, text, call))
		}
	}
	return f.stack.run.computed(result.SecretIf(text.IsSecret()).At(e.Span), e.Span)
}

func yaqlArguments(e, args *ir.Expr) (ir.Diagnostic, bool) {
	keys := []string{"expression", "data"}
	if args != nil {
		for _, pair := range args.Pairs {
			if pair.Key != keys[0] && pair.Key != keys[1] {
				return ir.Errorf(ruleFunction, pair.KeySpan, "yaql takes expression and data, not %q", pair.Key).Suggest(pair.Key, keys), true
			}
		}
	}
	return ir.Errorf(ruleFunction, args.Place().Or(e.Span), "yaql takes a map with an expression, and data for it"), args.Pair("expression") == nil
}

func yaqlFault(written *ir.Expr, text ir.Value, err *yaql.Error) ir.Diagnostic {
	if text.IsSecret() {
		return ir.Errorf(ruleYAQL, written.Span, "the expression fails; it holds a secret, so the cause is not shown")
	}
	return ir.Errorf(ruleYAQL, within(written, err.Start, err.End), "%s", err.Message)
}

// within returns the place of a range of a string in the scalar that spells it.
// Folding and indentation change only white space, and quotes and escapes only
// add characters, so the other bytes are matched in order.
func within(scalar *ir.Expr, start, end int) ir.Span {
	text, isString := scalar.Text()
	source, cursor := scalar.Span.Text(), 0
	if !isString || start >= len(text) || end <= start {
		return scalar.Span
	}
	if strings.HasPrefix(source, "|") || strings.HasPrefix(source, ">") {
		cursor = strings.IndexByte(source, '\n') + 1
	}
	span := ir.Span{File: scalar.Span.File, Start: -1}
	for i := range min(end, len(text)) {
		if strings.IndexByte(" \t\r\n", text[i]) >= 0 {
			continue
		}
		skip := strings.IndexByte(source[cursor:], text[i])
		if skip < 0 {
			return scalar.Span
		}
		if cursor += skip + 1; i >= start && span.Start < 0 {
			span.Start = scalar.Span.Start + cursor - 1
		}
	}
	if span.End = scalar.Span.Start + cursor; span.Start < 0 {
		return scalar.Span
	}
	return span
}
