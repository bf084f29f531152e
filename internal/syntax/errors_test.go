package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// In errorCases, "§" marks where each error starts.
var errorCases = []struct{ text, message string }{
	{"a:\n  b: 1\n   §c: 2\n", "indentation of this line"},
	{"a:\n  b:\n    c: 1\n   §d: 2\n", "indentation of this line"},
	{"a:\n  b:\n     §c:\n      - 1\n      - 2\n    d: 2\n", "indented further"},
	{"a:\n  b:\n    c: 1\n  §d: |\n      x\n      y\n    e: 2\n", "indented less"},
	{"a:\n  - b\n  §c: 1\n", `has no "-"`},
	{"a:\n  b:\n    §c: 1\n    d: 2\n  - c: 3\n", "first item of a list"},
	{"a: §\"\nb: \"\"\nc: \"\"\n", "quote is never closed"},
	{"a: §'b\nc:\n  d: 'e'\n  f: 1\n", "quote is never closed"},
	{"  §a: 1\n  b: 2\n", "first line"},
	{"a:\n§\tb: 1\n\tc: 2\nd:\n\te: 3\n", "tab"},
	{"# a\n§\t# b\nc: 1\n", "tab"},
	{"a: 1\n§hunter2\nb: 2\n", `no ":"`},
	{"a:\n  §hunter2\n  b: 2\n", `no ":"`},
	{"a: 1\n§b:hunter2\nc: 2\n", "not of the form"},
	{"a: hunter2§: b\n", `cannot hold ": "`},
	{"a: §'hunter2\nb: 1\n", "quote is never closed"},
	{"a: §\"hunter2\nb: 1\nc: \"x y\"\n", "quote is never closed"},
	{"a: 'it'§s hunter2'\n", "after the closing quote"},
	{"a: \"hunter2§\\q\"\n", "escape"},
	{"a: \"\\/ §\\'\"\n", "escape"},
	{"a: §{b: [c]\nd: 1\ne: 2\n", "never closed"},
	{"a:\n- b: §[c,\n  d: 1\n- e\n", "never closed"},
	{"a: {b: [c§}\n", "does not match"},
	{"a: [b]§]\n", "closes nothing"},
	{"a: [é?, 'b' §'c']\n", "comma"},
	{"a: [b,§,c]\n", "value is expected"},
	{"a: §@hunter2\n", "cannot start with"},
	{"a: §|hunter2\n", "cannot follow"},
	{"a: §- b\n", "middle of this line"},
	{"a: §*hunter2\n", "no anchor"},
	{"a: §&hunter2!\n", "anchor or an alias"},
	{"a: §!hunter2\n", "does not know this YAML tag"},
	{"a: §!!int hunter2\n", "does not fit"},
	{"a: §=\n", "symbol"},
	{"a: §0x_\n", "integer"},
	{"a: {§{ hunter2 }}\n", "cannot be a key"},
	{"§<<: 1\n", "merges only"},
	{"a: &x [§*x]\n", "its own anchor"},
	{"a: &x 1\nb: §&x 2\n", "already defined"},
	{"a: 1\n§---\nb: 2\n", "second YAML document"},
	{"a: b§\x00\n", "control character"},
	{"a:\n  b: 1\n   §c: 2\nd:\n  e: §@x\n", "indentation of this line"},
	{"a:\n  b:\n    c:\n  §- d\n    e: 1\n", "indentation of this line"},
	{"a:\n  - b\n  §c\n", `has no "-"`},
	{"a:\n  §{b: 1\n  c: 2\nd: 3\n", "never closed"},
	{"a: [\n  §\"b,\n  \"c\"]\n", "quote is never closed"},
	{"a: §'b\n---\n'", "quote is never closed"},
	{"a: [b\n§\t]\n", "tab"},
	{"-§\ta\n", "tab"},
	{"§a:\u00a0hunter2\nb: 1\n", "no-break space"},
	{"§```yaml\na: 1\n§```\n", "Markdown"},
	{"a: 1\n§: b\n", "no key before it"},
	{strings.Repeat("k", 1025) + "§: 1\n", "longer than 1024"},
	{"a: &x §&y 1\n", "one anchor"},
	{"a: &x 1\nb: &y\n  §*x\n", "one anchor"},
	{"a: [§!!str]\n", "tag"},
	{"a: \"§\\U00110000\"\n", "escape"},
	{"§%YAML 2.0\n---\na: 1\n", "no valid YAML directive"},
	{"§%YAML 1.1\na: 1\n", `needs a line "---"`},
	{"a: 1\n...\n§b: 2\n", "second YAML document"},
	{"a:\n  b: §[1\nc:\n  d: §{e\nf: §@\n", "never closed"},
	{`{"a": 1§,}`, "no comma"},
	{"{\"a\": 1§\n\"b\": 2}", "comma is missing"},
	{`{§a: 1}`, "double quotes"},
	{`{"a": §hunter2}`, "JSON value"},
	{`{"a": §01}`, "JSON value"},
	{"{\"a\": §\"hunter2\t\"}", "tab"},
	{"{\"a\": §\"hunter2\n}", "quote is never closed"},
	{`{"a": §[1}`, "never closed"},
	{`{"a": 1}§}`, "more text"},
}

func TestErrors(t *testing.T) {
	for _, c := range errorCases {
		text := strings.ReplaceAll(c.text, "§", "")
		doc, diagnostics := parse(text, true)
		got := text
		for i, d := range diagnostics {
			at := min(d.Span.Start+i*len("§"), len(got))
			got = got[:at] + "§" + got[at:]
			if d.Rule != "syntax" || d.Help == "" || strings.Contains(d.Message+d.Help, "hunter2") {
				t.Errorf("%q: want a syntax error with help and without the value, got %v", text, d)
			}
		}
		if got != c.text || !doc.Recovered || !strings.Contains(diagnostics[0].Message, c.message) {
			t.Errorf("got %q with %v\nwant %q with %q", got, diagnostics, c.text, c.message)
		}
	}
}

// outline writes a tree briefly, with "?" for a BadExpr.
func outline(e *ir.Expr) string {
	var parts []string
	for _, item := range e.Items {
		parts = append(parts, outline(item))
	}
	for _, pair := range e.Pairs {
		parts = append(parts, pair.Key+":"+outline(pair.Value))
	}
	switch e.Kind {
	case ir.BadExpr:
		return "?"
	case ir.ScalarExpr:
		return e.Span.Text()
	default:
		return "(" + strings.Join(parts, " ") + ")"
	}
}

func TestRecovery(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b: 1\n  fla\n  c: 2\nd: 3":                "(a:(b:1 c:2) d:3)",
		"a:\n  fla\n  c: 2\nd: 3":                        "(a:(c:2) d:3)",
		"a:\n  b: {get_param: \n  c: 2\nd: 3":            "(a:(b:? c:2) d:3)",
		"a:\n  - {get_attr: [x, \n  - 2\nd: 3":           "(a:(? 2) d:3)",
		"a: \"x\nb: 1\nc: \"y\"":                         `(a:? b:1 c:"y")`,
		"a:\n  b: 1\n   c:\n    d: 2\n  e: 3":            "(a:(b:1 e:3))",
		"a: &x [1\nb: *x\nc: 2":                          "(a:? b:? c:2)",
		"a:\n  @b: 1\n  c: 2":                            "(a:(c:2))",
		"a:\n  b\n    c: 1\n  d: 2":                      "(a:(d:2))",
		"a: 1\n- b\n- c\nd: 2":                           "(a:1 d:2)",
		"a: 1\n" + strings.Repeat("junk\n", 50) + "b: 2": "(a:1 b:2)",
		"a: 1\n---\nb: 2":                                "(a:1)",
		`{"a": {"b": , "c": 1 "d": [2`:                   "(a:(b:? c:1 d:(2)))",
		"{\"a\": {\n\"fla\n\"b\": 1},\n\"c\": 2\n}":      "(a:(b:1) c:2)",
	} {
		doc, diagnostics := parse(text, true)
		if len(diagnostics) != 1 || !doc.Recovered || doc.Root == nil {
			t.Errorf("%q: want one error and a root, got %v and %v", text, diagnostics, doc)
		} else if got := outline(doc.Root); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestUnfinishedEntriesStay(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b: {get_param: [x\n  c: 2": "(a:(b:(get_param:(x)) c:2))",
		"a:\n  fla\n  c: 2":               "(a:(fla: c:2))",
		"a: \"x\nb: 1":                    `(a:"x b:1)`,
	} {
		doc, _ := syntax.Parse(ir.NewFile("t", text), syntax.Options{Unfinished: true})
		if got := outline(doc.Root); got != want || !doc.Recovered {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	// chain makes each anchor hold the one before it in a pattern.
	chain := func(n int, pattern string) string {
		var b strings.Builder
		b.WriteString("a0: &a0 {k: v}\n")
		for i := range n {
			fmt.Fprintf(&b, "a%d: &a%[1]d %s\n", i+1, strings.ReplaceAll(pattern, "*", fmt.Sprint("*a", i)))
		}
		return b.String()
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for name, c := range map[string]struct{ text, message string }{
		"brackets":     {nested(100_000), "nest deeper"},
		"dashes":       {strings.Repeat("- ", syntax.MaxDepth+1), "nest deeper"},
		"many dashes":  {strings.Repeat("- ", 100_000), "nest deeper"},
		"JSON":         {`{"a":` + nested(100_000) + "}", "nest deeper"},
		"alias depth":  {chain(syntax.MaxDepth, "[*]"), "nest deeper"},
		"alias bomb":   {chain(100, "[*, *, *]"), "aliases expand"},
		"merge bomb":   {chain(100, "{<<: *, x: *, y: *}"), "aliases expand"},
		"long aliases": {"- &a " + strings.Repeat("x", 1<<20) + strings.Repeat("\n- *a", 100), "aliases expand"},
		"empty items":  {strings.Repeat("-\n", syntax.MaxTokens/2+1), "keys, values"},
		"comments":     {strings.Repeat("#\n", syntax.MaxTokens+1), "keys, values"},
		"JSON tokens":  {`{"a":[` + strings.Repeat("1,", syntax.MaxTokens/2) + "1]}", "keys, values"},
		"tokens":       {strings.Repeat("- a\n", syntax.MaxTokens/2+1), "keys, values"},
	} {
		doc, diagnostics := parse(c.text, true)
		if len(diagnostics) != 1 || doc.Root != nil {
			t.Fatalf("%s: want one error and no root, got %v", name, diagnostics)
		}
		if d := diagnostics[0]; d.Rule != "limit" || d.Span.Start == 0 || !strings.Contains(d.Message, c.message) {
			t.Errorf("%s: got %s at %v", name, d.Message, d.Span)
		}
	}
	mustParse(t, nested(syntax.MaxDepth), true)
}
