package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A sample is a random document, with the text of each scalar in order.
type sample struct {
	text    string
	value   ir.Value
	scalars []string
}

// draw makes a value that follows a ":" or "-" in the column of margin.
func (s *sample) draw(t *rapid.T, margin string, flow bool, depth int) ir.Value {
	shape := rapid.IntRange(0, 4).Draw(t, "shape")
	if shape == 0 || depth == 0 {
		return s.drawScalar(t, margin, flow)
	}
	flow = flow || shape > 2
	isMap := shape%2 == 0
	brackets := map[bool]string{false: "[]", true: "{}"}[isMap]
	margin += strings.Repeat(" ", rapid.IntRange(1, 4).Draw(t, "step"))
	if flow {
		s.text += " " + brackets[:1]
	}
	var items []ir.Value
	var entries []ir.Entry
	for i := range rapid.IntRange(1, 3).Draw(t, "length") {
		if !flow {
			s.text += rapid.SampledFrom([]string{"\n", "\r\n", "\n\n", "\n# it's [\n"}).Draw(t, "break") + margin
		}
		key := fmt.Sprint("ключ", i)
		if isMap {
			s.text += key + ":"
		} else if !flow {
			s.text += "-"
		}
		v := s.draw(t, margin, flow, depth-1)
		items, entries = append(items, v), append(entries, ir.Entry{Key: key, Value: v})
		if flow {
			s.text += ","
		}
	}
	if flow {
		s.text += brackets[1:]
	}
	if isMap {
		return ir.Map(entries...)
	}
	return ir.List(items...)
}

func (s *sample) drawScalar(t *rapid.T, margin string, flow bool) ir.Value {
	text := rapid.StringMatching(`x[a-cé😀?#'"/-]{0,6}`).Draw(t, "text")
	forms := [][2]string{
		{text, text},
		{text + "\n " + margin + text, text + " " + text},
		{"'" + strings.ReplaceAll(text, "'", "''") + ": #'", text + ": #"},
		{`"` + strings.NewReplacer(`"`, `\"`, "/", `\/`).Replace(text) + `]"`, text + "]"},
	}
	if !flow {
		forms = append(forms, [2]string{"|- # c\n  " + margin + "# " + text, "# " + text})
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	s.text += rapid.SampledFrom([]string{" ", " !!str ", fmt.Sprintf(" &a%d ", len(s.text))}).Draw(t, "before") + form[0]
	s.scalars = append(s.scalars, form[0])
	return ir.String(form[1])
}

var samples = rapid.Custom(func(t *rapid.T) sample {
	s := sample{text: "root:"}
	s.value = s.draw(t, "", false, 4)
	return s
})

func TestRandomDocumentsKeepValuesAndSpans(t *testing.T) {
	for seed := range 500 {
		s := samples.Example(seed)
		root := mustParse(t, s.text, seed%2 == 0).Root
		checkSpans(t, root, true)
		if got, want := root.Get("root").Data().PythonJSON(), s.value.PythonJSON(); got != want {
			t.Fatalf("%q:\ngot  %s\nwant %s", s.text, got, want)
		}
		var scalars []string
		root.Walk(func(e *ir.Expr) bool {
			if e.Kind == ir.ScalarExpr {
				scalars = append(scalars, e.Span.Text())
			}
			return true
		})
		if got, want := fmt.Sprintf("%q", scalars), fmt.Sprintf("%q", s.scalars); got != want {
			t.Fatalf("%q:\ngot  %s\nwant %s", s.text, got, want)
		}
	}
}

func TestTypingKeepsTheRestOfTheFile(t *testing.T) {
	const before, after = "resources:\n  a:\n    type: T\n", "\n  c:\n    type: U\noutputs: {}\n"
	typed := "  b:\n    properties:\n      name: \"x y\"\n      networks:\n        - port: {get_attr: [a, 'id']}\n      data: |\n        text"
	for i := range len(typed) + 1 {
		doc, diagnostics := parse(before+typed[:i]+after, true)
		if doc.Root.Get("resources", "a", "type") == nil || doc.Root.Get("resources", "c", "type") == nil || len(diagnostics) > 1 {
			t.Errorf("after %q: got %s with %v", typed[:i], outline(doc.Root), diagnostics)
		}
	}
}

func checkSpan(t *testing.T, s ir.Span) {
	t.Helper()
	if s.Start < 0 || s.Start > s.End || s.End > len(s.File.Text()) {
		t.Fatalf("%q: the span %d to %d is out of range", s.File.Text(), s.Start, s.End)
	}
}

func checkSpans(t *testing.T, root *ir.Expr, nested bool) {
	t.Helper()
	root.Walk(func(e *ir.Expr) bool {
		checkSpan(t, e.Span)
		var inner []ir.Span
		for _, item := range e.Items {
			inner = append(inner, item.Span)
		}
		for _, pair := range e.Pairs {
			inner = append(inner, pair.KeySpan, pair.Value.Span)
		}
		for _, s := range inner {
			if checkSpan(t, s); nested && !e.Span.Contains(s) {
				t.Fatalf("%q: %q does not hold %q", s.File.Text(), e.Span.Text(), s.Text())
			}
		}
		return true
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range valueCases {
		f.Add([]byte(c.text), c.strip)
	}
	for _, c := range errorCases {
		f.Add([]byte(strings.ReplaceAll(c.text, "§", "")), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, strip bool) {
		decoded, problems := syntax.Decode("t", data)
		for _, file := range []*ir.File{decoded, ir.NewFile("t", string(data))} {
			doc, diagnostics := syntax.Parse(file, syntax.Options{Strip: strip})
			if doc.Recovered != (len(diagnostics) > 0) {
				t.Fatalf("recovered is %v, with %v", doc.Recovered, diagnostics)
			}
			checkSpans(t, doc.Root, !strings.Contains(file.Text(), "*")) // an alias lies elsewhere
			for _, d := range append(diagnostics, problems...) {
				checkSpan(t, d.Span)
			}
			for _, comment := range doc.Comments {
				if !strings.HasPrefix(comment.Text(), "#") {
					t.Fatalf("%q is no comment", comment.Text())
				}
			}
			syntax.TopLevelKeys(file)
			doc, _ = syntax.Parse(file, syntax.Options{Unfinished: true})
			checkSpans(t, doc.Root, false)
		}
	})
}

// BenchmarkParse sets Decode and Parse beside the library alone.
func BenchmarkParse(b *testing.B) {
	const resource = `  server%d:
    # One of many.
    type: OS::Nova::Server
    properties:
      name: "wéb"
      flavor: {get_param: flavor}
      networks:
        - port: {get_attr: [ports, refs, 10]}
      user_data: |
        #!/bin/sh
        echo the server is ready
`
	blocks, line := []byte("resources:\n"), []byte("resources: {")
	for i := range 1000 {
		blocks = fmt.Appendf(blocks, resource, i)
		line = fmt.Appendf(line, "r%d: {type: T, properties: {name: é, size: [1, 2]}}, ", i)
	}
	for name, data := range map[string][]byte{"blocks": blocks, "one-line": append(line, '}')} {
		b.Run(name+"/hotc", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				file, _ := syntax.Decode("t", data)
				if _, diagnostics := syntax.Parse(file, syntax.Options{Strip: true}); len(diagnostics) > 0 {
					b.Fatal(diagnostics)
				}
			}
		})
		b.Run(name+"/yaml.v3", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := yaml.Unmarshal(data, new(yaml.Node)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
