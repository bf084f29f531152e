package pattern

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var matches = []struct{ pattern, yes, no string }{
	{`a|ab`, "a", "ab"},
	{`a*?`, "", "a"},
	{`b`, "b", "ab"},
	{`a$\n?`, "a\n", "a\n\n"},
	{`a\Z\n?`, "a", "a\n"},
	{`x{,2}{a}`, "xx{a}", "xxx{a}"},
	{`(?P<n>.)(.)(?P=n)\2`, "abab", "abba"},
	{`(?P<n>a)?(?(n)b|c)`, "ab", "ac"},
	{`[a-z-[b]]`, "b]", "b"},
	{`[[:alpha:]]`, ":]", "x"},
	{`[]\w-]+`, "]é²-", "+"},
	{`\_\-\101\x42\U0001F600`, "_-AB😀", "_"},
	{`(?ix) a [ ] b  # comment`, "A B", "AB"},
	{`(?i:a)b(?#note)+`, "Abb", "AB"},
	{`a*+a?b|a++a`, "aab", "aa"},
	{`(?=.*\d)(?!x).{2}(?<!y)`, "a1", "1y"},
	{`(.|\n)*z`, strings.Repeat("line\n", 20000) + "z", "y"},
}

var refused = []string{
	`(`, `)`, `[a`, `[]`, `*a`, `^*`, `a**`, `a{2,1}`, `[z-a]`, `[\w-.]`, `\p{L}`, `\`, `\1`, `\x1`, `\777`,
	`(?<name>a)`, `(?P<1>a)`, `(?P=x)`, `a(?i)`,
}

func TestMatch(t *testing.T) {
	for _, test := range matches {
		for text, want := range map[string]bool{test.yes: true, test.no: false} {
			if got, err := Match(test.pattern, text); got != want || err != nil {
				t.Errorf("Match(%q, %.20q) = %v, %v", test.pattern, text, got, err)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	for _, pattern := range refused {
		if err := Check(pattern); err == nil || errors.Is(err, ErrUnsupported) {
			t.Errorf("Check(%q) = %v", pattern, err)
		}
	}
	for _, pattern := range []string{`(?a)\w`, `\N{DIGIT ONE}`, strings.Repeat("(", 1e5)} {
		if _, err := Match(pattern, ""); !errors.Is(err, ErrUnsupported) {
			t.Errorf("Match(%.20q) gives %v", pattern, err)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for _, test := range matches {
		f.Add(test.pattern)
	}
	for _, pattern := range refused {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 200 || !utf8.ValidString(text) {
			return
		}
		if _, err := Compile(text); (err == nil) != (Check(text) == nil) && !errors.Is(err, ErrUnsupported) {
			t.Errorf("Check and Compile disagree on %q", text)
		}
		quoted, err := Compile(regexp.QuoteMeta(text) + `\Z`)
		if err != nil {
			t.Fatalf("%q does not compile when quoted: %v", text, err)
		}
		if ok, err := quoted.MatchString(text); !ok {
			t.Errorf("%q does not match itself when quoted: %v", text, err)
		}
	})
}
