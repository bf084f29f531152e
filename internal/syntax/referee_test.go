package syntax_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var everyday = []string{
	"---\na: 1\nb:\n  c: d # note\n  e:\n  - f\n  - - g\n  - h: i\n    j:\n  -\nk: ''",
	"a: [b, {c: d, 'e': \"f\"}, g: h,\n  [], {}, ]\r\nключ: é\r\n",
	"a: one\n  two\n\n\n  three\nb:\n  four\n  five",
	"a: 'it''s'\nb: \"x\\ty\"\nc: \"one\n  two\\\n  three\"\n",
	"a: | # note\n\n  one\n\n    two\n   \n\nb: |-\n  three\nc: |\n  four",
	"- >\n one\n two\n\n three\n  four\n five\n\n\n six\n- >-\r\n a\r\n b\r\n",
	"a: &x\n  b: &y [&z c]\nd: *x\ne:\n  <<: [*x, *x]\nf: &w\n- *y\ng: &v\n",
	"? a\n: - b\n? |+\n c\n\n: d: e\n",
}

// unlikePyYAML matches the texts on which yaml.v3 is no referee, since it departs
// from PyYAML on something that they may hold. valueCases have those.
var unlikePyYAML = regexp.MustCompile(`[\t!%\x{feff}]|\\['/uU]|(?s:[\[{].*(\?|:[,\[\]{}]))`)

// simplest writes a node in brackets, with every scalar quoted. The tag "!" lets
// a scalar that was plain keep its type.
func simplest(n *yaml.Node) string {
	text := ""
	if n.Anchor != "" {
		text = "&" + n.Anchor + " "
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return "*" + n.Value + " "
	case n.Kind == yaml.ScalarNode && n.Style == 0:
		return text + "! " + strconv.QuoteToASCII(n.Value)
	case n.Kind == yaml.ScalarNode:
		return text + strconv.QuoteToASCII(n.Value)
	}
	var entries string
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			entries += "? " + simplest(child) + ": "
		} else {
			entries += simplest(child) + ", "
		}
	}
	if n.Kind == yaml.MappingNode {
		return text + "{" + entries + "}"
	}
	return text + "[" + entries + "]"
}

// refereed returns a text's one document in its simplest form, as yaml.v3 reads it.
func refereed(text string) (simple string, ok bool) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document yaml.Node
	if err := decoder.Decode(&document); err != nil {
		return "", errors.Is(err, io.EOF)
	}
	return simplest(document.Content[0]), errors.Is(decoder.Decode(new(yaml.Node)), io.EOF)
}

// agree holds the parser to the referee, and reports whether both read the text.
func agree(t *testing.T, text string) bool {
	t.Helper()
	if unlikePyYAML.MatchString(text) || !utf8.ValidString(text) {
		return false
	}
	got, problems := parse(text, false)
	simple, ok := refereed(text)
	want, _ := parse(simple, false)
	if ok = ok && !want.Recovered; ok == got.Recovered {
		t.Fatalf("%q: the referee reads it: %v, but the parser says %v", text, ok, problems)
	}
	if got, want := got.Root.Data().PythonJSON(), want.Root.Data().PythonJSON(); ok && got != want {
		t.Fatalf("%q:\ngot  %s\nwant %s", text, got, want)
	}
	return ok
}

func TestEverydayYAMLIsReadAsTheRefereeReadsIt(t *testing.T) {
	for _, text := range everyday {
		if !agree(t, text) {
			t.Errorf("%q was not compared", text)
		}
	}
}

// mistype replaces a few places in an everyday text with YAML's punctuation.
func mistype(random *rand.Rand) string {
	pieces := strings.Split("a;b c;a: ;: ;:;- ;-;\n;\n\n;\n ;\n  ;\r\n;\r; ;  ;[;];{;};,;?;? ;#; #c;';\";\\;|;|-;>;|+;|2;&x ;&q;*x;@;---;...;é;", ";")
	text := everyday[random.IntN(len(everyday))]
	for range 1 + random.IntN(4) {
		at := random.IntN(len(text) + 1)
		text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(3)*random.IntN(4), len(text)):]
	}
	return text
}

func TestMistypedYAMLIsReadAsTheRefereeReadsIt(t *testing.T) {
	const trials = 20_000
	random, read := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		if agree(t, mistype(random)) {
			read++
		}
	}
	if read < trials/10 {
		t.Errorf("only %d of %d texts were read", read, trials)
	}
}

func FuzzReferee(f *testing.F) {
	for _, text := range everyday {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}
