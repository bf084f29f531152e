package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

var everyday = []string{
	"---\na: 1\nb:\n  c: d # note\n  e:\n  - f\n  - - g\n  - h: i\n    j:\n  -\nk: ''",
	"a: [b, {c: d, 'e': \"f\"}, g: h,\n  [], {}, ]\r\nключ: é\r\n",
	"a: one\n  two\n\n\n  three\nb:\n  four\n  five",
	"a: 'it''s'\nb: \"x\\ty\"\nc: \"one\n  two\\\n  three\"\n",
	"a: | # note\n\n  one\n\n    two\n   \n\nb: |-\n  three\nc: |\n  four",
	"- >\n one\n two\n\n three\n  four\n five\n\n\n six\n- >-\r\n a\r\n b\r\n",
	"a: &x\n  b: &y [&z c]\nd: *x\ne:\n  <<: [*x, *x]\nf: &w\n- *y\ng: &v\n",
}

// shape writes what the builder reads of a node.
func shape(n *yaml.Node) string {
	parts := make([]string, len(n.Content))
	for i, child := range n.Content {
		parts[i] = shape(child)
	}
	return fmt.Sprintf("(%d %d &%s %q %s)", n.Kind, n.Style, n.Anchor, n.Value, strings.Join(parts, " "))
}

// composes reports whether the composer takes a text, and holds it to the library's result.
func composes(t *testing.T, text string) bool {
	t.Helper()
	l := newLexer(text, 0).run()
	if l.limit != nil {
		return false
	}
	got := l.compose()
	if got == nil {
		return false
	}
	want, failed := l.decode()
	if failed != nil {
		t.Fatalf("%q is composed, but the library says: %s", text, failed.problem)
	}
	if shape(got) != shape(want) {
		t.Fatalf("%q:\ngot  %s\nwant %s", text, shape(got), shape(want))
	}
	return true
}

func TestEverydayYAMLIsComposed(t *testing.T) {
	for _, text := range everyday {
		if !composes(t, text) {
			t.Errorf("%q is left to the library", text)
		}
	}
}

// mistype replaces a few places in an everyday text with YAML's punctuation.
func mistype(random *rand.Rand) string {
	pieces := strings.Split("a;b c;a: ;: ;:;- ;-;\n;\n\n;\n ;\n  ;\r\n;\r; ;  ;[;];{;};,;?;? ;#; #c;';\";\\;|;|-;>;|+;|2;&x ;&q;*x;!;%;@;---;...;\t;é;", ";")
	text := everyday[random.IntN(len(everyday))]
	for range 1 + random.IntN(4) {
		at := random.IntN(len(text) + 1)
		text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(3)*random.IntN(4), len(text)):]
	}
	return text
}

func TestMistypedYAMLIsComposedAsTheLibraryReadsIt(t *testing.T) {
	const trials = 20_000
	random, composed := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		if composes(t, mistype(random)) {
			composed++
		}
	}
	if composed < trials/10 {
		t.Errorf("only %d of %d texts were composed", composed, trials)
	}
}

func FuzzCompose(f *testing.F) {
	for _, text := range everyday {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { composes(t, text) })
}
