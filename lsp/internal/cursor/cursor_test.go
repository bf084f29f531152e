package cursor

import (
	"fmt"
	"strings"
	"testing"
)

// show writes a place as its path, what fits there, and its word.
func show(text string, p Place) string {
	if !p.Key && !p.Value {
		return "nothing"
	}
	var b strings.Builder
	for _, step := range p.Path {
		if step.IsItem {
			fmt.Fprintf(&b, "/%d", len(step.Earlier))
		} else {
			b.WriteString("/" + step.Key)
		}
	}
	if p.Key {
		b.WriteString(" key")
	}
	if p.Value {
		b.WriteString(" value")
	}
	return strings.TrimSpace(b.String() + " " + text[p.Start:p.End])
}

func TestAt(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"^", "key value"},
		{"---\nres^", "key value res"},
		{"a: 1\nre^s: 2", "key res"},
		{"a:\n  b: 1\n  ^", "/a key"},
		{"a:\n  b:\n    ^", "/a/b key value"},
		{"a:\n  b:\n    c: 1\n\n  # note\n  d^", "/a key d"},
		{"a:\n  type: OS:^", "/a/type value OS:"},
		{"a:\n  type: OS::No^va::Server # x", "/a/type value OS::Nova::Server"},
		{"a:\n- x\n- ^", "/a/1 key value"},
		{"a:\n- x: 1\n  ^", "/a/0 key"},
		{"a:\n- x: 1\nb^", "key b"},
		{"a:\n  - - x\n    - y^", "/a/0/1 key value y"},
		{"a: {get_attr: [web, fi^", "/a/get_attr/1 key value fi"},
		{"a: {get_param: f^l}", "/a/get_param value fl"},
		{"a: {b: [1, 2], ^}", "/a key"},
		{"a: [b: 1, c: ^", "/a/1/c value"},
		{"a: {b:\n  [x,\n   y^", "/a/b/1 key value y"},
		{"a: {b: [x\nc: ^", "/c value"},
		{"a: 'open\nc: ^", "/c value"},
		{"a: 'it''s: [\n  b: 1'\nc: \"x^\"", "/c value x"},
		{"{\"a\":{\"b\":\"x\",\n\"c^", "/a key c"},
		{"a: &anchor\n  b: ^", "/a/b value"},
		{"a:\n  half\n  b: ^", "/a/b value"},
		{"a:\n  b: 1\n  half\n  c:\n    ^", "/a/c key value"},
		{"a: |\n  b: {\n\n  ^", "nothing"},
		{"a: |\n  b: {\n^", "key"},
		{"a: 1 # b: ^", "nothing"},
		{"a: some\n  more^", "nothing"},
		{"a: {b: 1} ^", "nothing"},
		{"a: ['b'^", "nothing"},
		{"{ \"a\" : { \"b\" : [ \"c^\" ] } }", "/a/b/0 key value c"},
		{"{\"a\": {\"b\": 1}\n \"c\": {^", "/c key"},
		{"a:\n  half\n    b: ^", "/a/half/b value"},
		{"a:\n    b: 1\n  c:\n    ^", "/c key value"},
		{"a: 1\nb: 2\na:\n  c^", "/a key value c"},
		{"a: &x {b: 1}\nc:\n  <<: *x\n  d: ^", "/c/d value"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			before, after, _ := strings.Cut(strings.ReplaceAll(test.text, "\n", ending), "^")
			if got := show(before+after, At(before+after, len(before))); got != test.want {
				t.Errorf("%q: got %q, want %q", before+"^"+after, got, test.want)
			}
		}
	}
}

func FuzzAt(f *testing.F) {
	f.Add("a:\n  - {b: [c, 'd'], e: \"f\\\"\"}\n  - |\n    g\n")
	f.Fuzz(func(t *testing.T, text string) {
		for offset := range min(len(text), 200) + 1 {
			if p := At(text, offset); (p.Key || p.Value) && (p.Start > offset || p.End < offset || p.End > len(text)) {
				t.Fatalf("the word %d-%d is not around %d", p.Start, p.End, offset)
			}
		}
	})
}
