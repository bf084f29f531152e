package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestWhenADraftNeedsNoParse(t *testing.T) {
	const head = "heat_template_version: rocky\noutputs:\n"
	for _, test := range []struct {
		before, after string // the cursor is at ^
		isKept        bool
	}{
		{"  a: 1\n", "  a: 1\n^", true},
		{"  a: 1\n  b: 2\n", "  a: 12^\n  b: 2\n", true},
		{"  a: 12\n  b: 2\n", "  a: ^\n  b: 2\n", true},
		{"  a: 1\n  b: 2\n", "  a: 1\n  c^\n  b: 2\n", true},
		{"  a: 1\r\n", "  a: 1\r\n\r\n  ^\r\n", true},
		{"  a: 1\n  b: 2\n", "  c: 1\n  b: ^2\n", false},
		{"  a: 1\n  b: 2\n", "  a: ^1\n  c: 2\n", false},
		{"  a: 1\n  b: 2\n", "  a: 1^\n", false},
		{"  a: 1\n", "  a: 1\n  b: 2\n  c: ^\n", false},
	} {
		w, name := New(t.Context(), Options{}), filepath.ToSlash(filepath.Join(t.TempDir(), "a.yaml"))
		w.Set(name, head+test.before, 1)
		first, text := w.View(name), head+strings.Replace(test.after, "^", "", 1)
		w.Set(name, text, 2)
		d := w.Draft(name, func(*ir.File) int { return len(head) + strings.Index(test.after, "^") })
		if isKept := d.Self == first.Self; isKept != test.isKept || d.Text.Text() != text {
			t.Errorf("from %q to %q the parse is kept: %t, and the text is %q", test.before, test.after, isKept, d.Text.Text())
		}
	}
}
