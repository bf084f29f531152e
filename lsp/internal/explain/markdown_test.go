package explain

import "testing"

func TestUsersTextStaysText(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{text("plain_words, as they are."), "plain_words, as they are."},
		{text("![a](https://x.example/i.png) <img> *b* _c_"), `!\[a\](https\://x.example/i.png) \<img\> \*b\* \_c\_`},
		{text("# title\n\n```\nwww.x.example"), "\\# title \\`\\`\\` www\\.x.example"},
		{text("12. item"), `12\. item`},
		{text("- item\u202e"), `\- item`},
		{code("a"), "`a`"},
		{code("a`b``\n[c](d)"), "```` a`b`` [c](d) ````"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestPlainUndoesMarkup(t *testing.T) {
	for _, s := range []string{"a", "`", "a `` b", `\*x_ <b>`, "1. [a](http://b)"} {
		if got := Plain("**" + code(s) + "** " + text(s)); got != s+" "+s {
			t.Errorf("%q comes back as %q", s, got)
		}
	}
}
