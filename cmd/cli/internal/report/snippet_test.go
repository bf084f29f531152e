package report

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
)

// render prints a diagnostic whose span is what lies between « and ». What lies
// between ‹ and › is secret.
func render(marked string) string {
	file := ir.NewFile("/work/main.yaml", strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(marked))
	between := func(open, shut string, others *strings.Replacer) ir.Span {
		text := others.Replace(marked)
		return ir.Span{File: file, Start: strings.Index(text, open), End: strings.Index(text, shut) - len(open)}
	}
	root := &ir.Module{File: file}
	graph := &ir.Graph{Program: &ir.Program{Root: root, Modules: map[string]*ir.Module{"": root}}}
	if strings.Contains(marked, "‹") {
		graph.Secrets = []ir.Span{between("‹", "›", strings.NewReplacer("«", "", "»", ""))}
	}
	d := ir.Errorf("rule", between("«", "»", strings.NewReplacer("‹", "", "›", "")), "message")
	var b strings.Builder
	p := NewPrinter(&b, false)
	p.Diagnostics(Findings{List: []ir.Diagnostic{d}, Graphs: []*ir.Graph{graph}, Dir: "/work"}, ir.Info)
	_ = p.Flush()
	return b.String()
}

func TestSnippets(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for name, test := range map[string]struct{ source, line, marks string }{
		"plain":           {"a: «bc» d", "a: bc d", "   ^^"},
		"empty span":      {"a:«»\r\nb", "a:", "  ^"},
		"several lines":   {"a: «[b,  \n c]»", "a: [b,", "   ^^^"},
		"tab":             {"\ta: «b»", "    a: b", "       ^"},
		"wide":            {"日本: «語»", "日本: 語", "      ^^"},
		"combining":       {"e\u0301: «b»", "e\u0301: b", "   ^"},
		"control":         {"\x1b[2J\u202e«\a»", `\x1b[2J\u202e\x07`, "             ^^^^"},
		"secret before":   {"‹hunter2hunter2›, «b»", "******, b", "        ^"},
		"secret itself":   {"a: «‹xy›» b", "a: ****** b", "   ^^^^^^"},
		"within a secret": {"a: ‹x«y»z› b", "a: ****** b", "   ^^^^^^"},
		"secret block":    {"a: ‹|\n  x«y»z\n›", "  ******", "  ^^^^^^"},
		"long line":       {long + "«b»" + long, "…" + long[:39] + "b" + long[:78] + "…", strings.Repeat(" ", 40) + "^"},
		"long span":       {"«" + long + "»", long[:119] + "…", strings.Repeat("^", 120)},
	} {
		lines := strings.Split(render(test.source), "\n")
		if line, marks := lines[2][5:], lines[3][5:]; line != test.line || marks != test.marks {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", name, line, marks, test.line, test.marks)
		}
	}
}

func TestBlankLineHasNoSnippet(t *testing.T) {
	if got, want := render("\n   «  »\n"), "error[rule]: message\n  --> main.yaml:2:4\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSnippet(f *testing.F) {
	f.Add("a: \x1b", "b\n", "\u009bc")
	f.Fuzz(func(t *testing.T, before, marked, after string) {
		file := ir.NewFile("env.yaml", before+marked+after)
		span := ir.Span{File: file, Start: len(before), End: len(before) + len(marked)}
		s := newCensor(Findings{}).snippet(file.Line(file.Position(span.Start).Line), span)
		if line := s.before + s.marked + s.after; line != term.Safe(line) || term.Width(line) > maxColumns {
			t.Errorf("unfit for a terminal: %q", line)
		}
	})
}
