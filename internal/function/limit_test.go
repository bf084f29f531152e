package function_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func numbered(n int) []ir.Value {
	items := make([]ir.Value, n)
	for i := range items {
		items[i] = ir.String(fmt.Sprintf("k%d;", i))
	}
	return items
}

func fields(keysAndValues ...ir.Value) ir.Value {
	var entries []ir.Entry
	for i := 0; i < len(keysAndValues); i += 2 {
		entries = append(entries, ir.Entry{Key: keysAndValues[i].Text(), Value: keysAndValues[i+1]})
	}
	return ir.Map(entries...)
}

func TestLimits(t *testing.T) {
	s := ir.String
	large, many := s(strings.Repeat("a", 2<<20)), ir.List(numbered(2000)...)
	template, params, forEach := s("template"), s("params"), s("for_each")
	for name, args := range map[string]ir.Value{
		"delimiters Join":     ir.List(large, many),
		"growth Replace":      fields(template, s(strings.Repeat("x", 100)), params, fields(s("x"), large)),
		"matches Replace":     fields(template, large, params, fields(s("a"), s("b"))),
		"overlaps Replace":    fields(template, large, params, fields(s(large.Text()[:1<<20]), s("b"))),
		"permutations Repeat": fields(template, s("x"), forEach, fields(s("A"), many, s("B"), many)),
		"copies Repeat":       fields(template, many, forEach, fields(s("A"), many)),
		"rescanning Repeat":   fields(template, s("A"), forEach, fields(s("A"), ir.List(large), s("a"), ir.List(large))),
		"pieces StrSplit":     ir.List(s("a"), large),
		"items ListConcat":    ir.List(slices.Repeat([]ir.Value{many}, 600)...),
		"arguments Equals":    ir.List(ir.Null(), ir.List(slices.Repeat([]ir.Value{large}, 40)...)),
	} {
		if _, fault := lookup(t, name).Run(args); fault == nil || !fault.Limit {
			t.Errorf("%s: got %+v, want a limit", name, fault)
		}
	}
}

// largeCalls are calls that a plain implementation makes in quadratic time.
func largeCalls(n int) map[string]struct{ args, want ir.Value } {
	items := numbered(n)
	var params, loops []ir.Entry
	for i, item := range items {
		put := ir.String("x")
		if i%2 == 0 { // a later placeholder is found in what an earlier one put in
			put = items[i+1]
		}
		loops = append(loops, ir.Entry{Key: item.Text(), Value: ir.List(put)})
		params = append(params, ir.Entry{Key: item.Text(), Value: ir.String("x")})
	}
	list := ir.List(items...)
	return map[string]struct{ args, want ir.Value }{
		"ListConcatUnique": {ir.List(list, list), list},
		"Filter":           {ir.List(list, list), ir.List()},
		"Repeat": {
			fields(ir.String("template"), list, ir.String("for_each"), ir.Map(loops...)),
			ir.List(ir.List(slices.Repeat([]ir.Value{ir.String("x")}, n)...)),
		},
		"ReplaceJsonStrict": {
			fields(ir.String("template"), ir.Concat(items...), ir.String("params"), ir.Map(params...)),
			ir.String(strings.Repeat("x", n)),
		},
	}
}

func TestLargeCalls(t *testing.T) {
	for function, c := range largeCalls(20_000) {
		if got, fault := lookup(t, function).Run(c.args); !ir.Equal(got, c.want) {
			t.Errorf("%s: got %s, %+v", function, got, fault)
		}
	}
}

func BenchmarkLargeCalls(b *testing.B) {
	for function, c := range largeCalls(100_000) {
		b.Run(function, func(b *testing.B) {
			f := lookup(b, function)
			for b.Loop() {
				f.Run(c.args)
			}
		})
	}
}
