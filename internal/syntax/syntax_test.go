package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

func parse(text string, strip bool) (syntax.Document, []ir.Diagnostic) {
	return syntax.Parse(ir.NewFile("t.yaml", text), syntax.Options{Strip: strip})
}

func mustParse(t *testing.T, text string, strip bool) syntax.Document {
	t.Helper()
	doc, diagnostics := parse(text, strip)
	if len(diagnostics) > 0 || doc.Recovered {
		t.Fatalf("%q: recovered is %v, with %v", text, doc.Recovered, diagnostics)
	}
	return doc
}

// valueCases hold what PyYAML gives, written as Python's json.dumps writes it.
var valueCases = []struct {
	name, text, want string
	strip            bool
}{
	{name: "empty", text: "# nothing\n", want: `null`},
	{name: "booleans", text: "[yes, No, ON, off, y, n, tRUE, 'yes']", want: `[true, false, true, false, "y", "n", "tRUE", "yes"]`},
	{name: "nulls", text: "- ~\n- Null\n-\n- nULL", want: `[null, null, null, "nULL"]`},
	{name: "integers", text: "[0755, 089, 0o7, 0x1F, -0b11, 1_000, +5, -0, 0_]", want: `[493, "089", "0o7", 31, -3, 1000, 5, 0, 0]`},
	{name: "base 60", text: "[22:22, 80:80, -1:0:1, 0:30, 1:30.5]", want: `[1342, "80:80", -3601, "0:30", 90.5]`},
	{name: "big integer", text: "-123456789012345678901234567890", want: `-123456789012345678901234567890`},
	{name: "floats", text: "[1., .5, -.5, 1e3, 1.0e3, 1.0e+3, 1_0.2_5, 1.0e-400]", want: `[1.0, 0.5, "-.5", "1e3", "1.0e3", 1000.0, 10.25, 0.0]`},
	{name: "not finite", text: "[.inf, -.INF, .NaN, -.nan]", want: `[Infinity, -Infinity, NaN, "-.nan"]`},
	{name: "dates and addresses", text: "[2013-05-23, 2001-12-14 21:59:43, 10.0.0.1]", want: `["2013-05-23", "2001-12-14 21:59:43", "10.0.0.1"]`},
	{name: "tags", text: "[!!str 1, !!int '0x10', !!float 1, !!bool oN, !!null x, ! '12', !!binary aGk=, !!str ]", want: `["1", 16, 1.0, true, null, 12, "hi", ""]`},
	{name: "collection tags", text: "[!!set {1}, !!omap [a: 1, b: 2], !!seq [], !!map {}]", want: `[[1], [["a", 1], ["b", 2]], [], {}]`},
	{name: "keys", text: "{on: a, ~: b, 010: c, 1.50: d, =: e, .inf: f}", want: `{"true": "a", "null": "b", "8": "c", "1.5": "d", "=": "e", "Infinity": "f"}`},
	{name: "duplicate", text: "a: 1\nb: 2\na: 3", want: `{"a": 3, "b": 2}`},
	{name: "equal numbers", text: "{1: a, true: b, 1.0: c, 'true': d}", want: `{"1": "c", "true": "d"}`},
	{name: "equal in JSON", text: "{1: a, '1': b, 1: c}", want: `{"1": "b"}`},
	{name: "merge", text: "- &a {x: 1, y: 1}\n- &b {z: 2, y: 2}\n- {w: 0, <<: [*a, *b], x: 3}", want: `[{"x": 1, "y": 1}, {"z": 2, "y": 2}, {"z": 2, "y": 1, "x": 3, "w": 0}]`},
	{name: "two merges", text: "{<<: {a: 1}, <<: {a: 2}, '<<': 3}", want: `{"a": 2, "<<": 3}`},
	{name: "alias as key", text: "a: &k b\n*k : c", want: `{"a": "b", "b": "c"}`},
	{name: "explicit keys", text: "? a\n? b\n: - 1\nc:\n  ? d\n", want: `{"a": null, "b": [1], "c": {"d": null}}`},
	{name: "question marks", text: "[a?b, http://h/?q='1', is it ?]", want: `["a?b", "http://h/?q='1'", "is it ?"]`},
	{name: "colon before a bracket", text: "x: {get_attr:[a,b], c:, d:{e:}}", want: `{"x": {"get_attr": ["a", "b"], "c": null, "d": {"e": null}}}`},
	{name: "colon outside brackets", text: "x: a:[b]", want: `{"x": "a:[b]"}`},
	{name: "pairs in a list", text: "[a: 1, {b: 2}, &n c: 3]", want: `[{"a": 1}, {"b": 2}, {"c": 3}]`},
	{name: "escapes", text: `["\/", "\\/", '\/', \/, "\ud83d\ude00"]`, want: `["/", "\\/", "\\/", "\\/", "\ud83d\ude00"]`},
	{name: "tab starts a block", text: "a: |\n  \tb\n  c\n", want: `{"a": "\tb\nc\n"}`},
	{name: "directives", text: "%YAML 1.2\n%OTHER x\n---\na: 1\n...\n", want: `{"a": 1}`},
	{name: "joined files", text: "a: 1\n\ufeff# c\nb: [\n\ufeff2]", want: `{"a": 1, "b": [2]}`},
	{name: "empty key", text: "[?, ?: a]", want: `[{"null": null}, {"null": "a"}]`},
	{name: "own tag handle", text: "%TAG !y! tag:yaml.org,2002:\n--- [!y!int '1', !<tag:yaml.org,2002:str> 2]", want: `[1, "2"]`},
	{name: "tabs that do not indent", text: "a:\tb\t\n \t\nc: [\n\t1]", want: `{"a": "b", "c": [1]}`},
	{name: "brackets ignore indentation", text: "a:\n  b: [1,\n2]\n  c: 'x\ny'", want: `{"a": {"b": [1, 2], "c": "x y"}}`},
	{name: "properties on their own lines", text: "a: &x\n  !!str\n  1\nb: &y\n  &z c: *x\nd: [*y, *z]", want: `{"a": "1", "b": {"c": "1"}, "d": [{"c": "1"}, "c"]}`},
	{name: "block headers", text: "- |2+\n    a\n\n- >-\n  b\n  c\n\n   d\n-\n|\n e", want: `["  a\n\n", "b c\n\n d", "e"]`},
	{name: "rare line breaks", text: "a: b\u0085 c\u2028 d", want: `{"a": "b c\u2028d"}`},
	{name: "explicit merges", text: "? <<\n: {a: 1}\n? !!str <<\n", want: `{"a": 1, "<<": null}`},
	{name: "CRLF", text: "a: |\r\n  b\r\n  c\r\nd: e\r\n  f\r\n", want: `{"a": "b\nc\n", "d": "e f"}`},
	{name: "last block", text: "a: |\n  b\n", want: `{"a": "b\n"}`},
	{name: "last block stripped", text: "\n a: |+\n  b  \n\n", want: `{"a": "b"}`, strip: true},
	{name: "JSON", text: "\n{\t\"a\": [1e3, -0, NaN, -Infinity, \"\\ud83d\\ude00\\/\"],\r\n\"b\":{}, \"b\":null}", want: `{"a": [1000.0, 0, NaN, -Infinity, "\ud83d\ude00/"], "b": null}`, strip: true},
	{name: "an environment is never JSON", text: `{"a": 1e3, b: c}`, want: `{"a": "1e3", "b": "c"}`},
}

func TestValues(t *testing.T) {
	for _, c := range valueCases {
		t.Run(c.name, func(t *testing.T) {
			if got := mustParse(t, c.text, c.strip).Root.Data().PythonJSON(); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSpans(t *testing.T) {
	for _, c := range []struct {
		text string
		want []string // of each node and then its keys, from the root down
	}{
		{"é: 😀 x # c\r\n", []string{"é: 😀 x", "é", "😀 x"}},
		{"- a\n  b\n\n- 'c''d'\n-\n", []string{"- a\n  b\n\n- 'c''d'\n-", "a\n  b", "'c''d'", ""}},
		{"a: >- # c\n  # b\n\n# d\n", []string{"a: >- # c\n  # b", "a", ">- # c\n  # b"}},
		{"&k a: !!str &v 1\nb: *v\n", []string{"&k a: !!str &v 1\nb: *v", "a", "b", "1", "1"}},
		{"a: &m\n  - [b: \"]\", ] # ]\n", []string{"a: &m\n  - [b: \"]\", ]", "a", `- [b: "]", ]`, `[b: "]", ]`, `b: "]"`, "b", `"]"`}},
		{`[a?, {b:[c]}]`, []string{`[a?, {b:[c]}]`, "a?", "{b:[c]}", "b", "[c]", "c"}},
		{" {\"é\":\t[1.0 ]}\n", []string{"{\"é\":\t[1.0 ]}", `"é"`, "[1.0 ]", "1.0"}},
	} {
		var got []string
		mustParse(t, c.text, true).Root.Walk(func(e *ir.Expr) bool {
			got = append(got, e.Span.Text())
			for _, pair := range e.Pairs {
				got = append(got, pair.KeySpan.Text())
			}
			return true
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%q:\ngot  %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	doc := mustParse(t, "a: 1\n<<: {a: 0, b: 0}\nb: 2\n'a': 3\n", false)
	if len(doc.Duplicates) != 1 {
		t.Fatalf("got %v, want one: a merged key is no duplicate", doc.Duplicates)
	}
	if d := doc.Duplicates[0]; d.Key != "a" || d.Lost.Start != 0 || d.Kept.Text() != "'a'" || doc.Root.Pair("a").KeySpan != d.Kept {
		t.Errorf("got %v", d)
	}
}

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, text, problem string }{
		{"byte order mark", "\xef\xbb\xbfa: é", "a: é", ""},
		{"UTF-16LE", "\xff\xfea\x00:\x00 \x00\x3d\xd8\x00\xde", "a: 😀", ""},
		{"UTF-16BE", "\xfe\xff\x00a\x00:", "a:", ""},
		{"UTF-16 with no mark", "a\x00:\x00", "a\x00:\x00", "t:1:2 the control character U+0000 is not allowed"},
		{"UTF-32", "\xff\xfe\x00\x00a\x00\x00\x00", "\x00a\x00", "t:1:1 the control character U+0000 is not allowed"},
		{"Latin-1", "a: 1\nb: caf\xe9 \xe9", "a: 1\nb: caf\ufffd \ufffd", "t:2:7 the file is not valid UTF-8 here"},
		{"damaged after a mark", "\xef\xbb\xbf\ufffd: \xef\xbf", "\ufffd: \ufffd\ufffd", "t:1:4 the file is not valid UTF-8 here"},
		{"control", "a: \x1b[0m", "a: \x1b[0m", "t:1:4 the control character U+001B is not allowed"},
		{"DEL in JSON", "{\"a\": \"\x7f\"}", "{\"a\": \"\x7f\"}", ""},
		{"too large", strings.Repeat("a", syntax.MaxFileSize+1), "", "t:1:1 the file is larger than the limit of 32 MiB"},
	} {
		file, diagnostics := syntax.Decode("t", []byte(c.data))
		_, more := syntax.Parse(file, syntax.Options{Strip: true})
		problem := ""
		for _, d := range append(diagnostics, more...) {
			problem += d.Span.String() + " " + d.Message
		}
		if file.Text() != c.text || problem != c.problem {
			t.Errorf("%s: got %q, %q", c.name, file.Text(), problem)
		}
	}
}

func TestComments(t *testing.T) {
	text := "# 1\r\na: b#no # 2\nc: | # 3\n  # no\n# 4\nd: 'x\n  # no' # 5\ne: | # 6\nf: [g, # 7\nh: i: j # 8\n"
	doc, _ := parse(text, false)
	var got []string
	for _, span := range doc.Comments {
		got = append(got, span.Text())
	}
	if want := []string{"# 1", "# 2", "# 3", "# 4", "# 5", "# 6", "# 7", "# 8"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTopLevelKeys(t *testing.T) {
	for text, want := range map[string]string{
		"# c\n---\na: 1\n'b':\n  c: 2\nd:\n- e: 3\n":  "a b d",
		"a: \"open\n  b: [\nhalf\nc: |\n  d: 1\n":     "a c",
		"  a:\r\n    b: 1\r\n  c: 2":                  "a c",
		"{\"a\": {\"b\": [1]},\n\t\"c\":2, \"d\": [":  "a c d",
		"{% if x %}\na: {{ b }}\n{% endif %}\nc: 1\n": "a c",
		"- hosts: all\n  parameters: {}\n":            "",
	} {
		if got := strings.Join(syntax.TopLevelKeys(ir.NewFile("t", text)), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
