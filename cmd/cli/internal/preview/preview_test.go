package preview

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func of(changes ...runtime.Change) Preview {
	where := report.Where{Stack: "web", Site: runtime.Site{Backend: "openstack", Project: "demo", Region: "north"}}
	return Preview{Where: where, Result: runtime.Result{Changes: changes}}
}

func text(t *testing.T, p Preview, paint term.Painter) string {
	t.Helper()
	var b strings.Builder
	out := report.NewPrinter(&b, paint)
	if p.Text(out); out.Flush() != nil {
		t.Fatal("cannot print")
	}
	return b.String()
}

// edit returns a difference between two strings, of which "" is absent.
func edit(key, before, after string) runtime.Difference {
	d := runtime.Difference{Path: []ir.Value{ir.String(key)}}
	if before != "" {
		d.Before = new(ir.String(before))
	}
	if after != "" {
		d.After = new(ir.String(after))
	}
	return d
}

func update(address ir.Address, diff ...runtime.Difference) runtime.Change {
	return runtime.Change{Address: address, Type: "T", Action: runtime.Update, Diff: diff}
}

func TestText(t *testing.T) {
	drift, place := edit("name", "by hand", "web"), ir.Span{File: ir.NewFile("prod.yaml", "a\nb\n"), Start: 2}
	drift.Drift = true
	long := strings.Repeat("x", 100)
	p := of(
		runtime.Change{Address: "a", Type: "T", Action: runtime.Create, Because: []string{"(it was deleted outside hotc)"}},
		runtime.Change{Address: "b", Type: "T", Action: runtime.Create, External: true},
		runtime.Change{Address: "c", Type: "T", Action: runtime.Replace, Because: []string{"size", "(type)", "(it failed)"}, Possible: true, Erases: true},
		runtime.Change{Address: "d", Type: "T", Action: runtime.Replace, Because: []string{"source"}, Retained: true, Causes: []runtime.Cause{
			{Through: []ir.Address{"c"}, Because: "size", Span: place}, {Through: []ir.Address{"a"}, Because: "(it was deleted outside hotc)"},
		}},
		runtime.Change{Address: "e", Type: "T", Action: runtime.Delete, Retained: true},
		runtime.Change{Address: "f", Type: "T", Action: runtime.Keep, From: "old"},
		runtime.Change{Address: "g", Type: "T", Action: runtime.Keep, Imported: "7"},
		runtime.Change{Address: "h", Type: "T", Action: runtime.Keep, Diff: []runtime.Difference{edit("(deletion_policy)", "Retain", "Delete")}},
		runtime.Change{Address: "i", Type: "T", Action: runtime.Keep},
		update("j", drift, edit("a b", "x", ""), edit("blob", long+"1"+long, long+"2"+long), edit("script", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\n5\n6\n")),
	)
	p.Quota = []runtime.QuotaUse{{Name: "cores", Takes: 2, Left: 8}}
	want := `These changes erase data:
  replace  c  T  possibly because of size, its type, and because it failed (erases its data)
Other changes:
  create   a  T  because it was deleted outside hotc
  read     b  T
  replace  d  T  because of source (the old one stays in the cloud)
      # because c is replaced, because its 'size' changed in prod.yaml:2
      # because a is created, because it was deleted outside hotc
  let go   e  T  (stays in the cloud)
  move     f  T  (moves from old)
  import   g  T  (takes in 7)
  amend    h  T
      ~ (deletion_policy): "Retain" -> "Delete"
  update   j  T
      ~ name: "by hand" -> "web"  (undoes drift)
      - ["a b"]: "x"
      ~ blob: "…X1X…" -> "…X2X…"
      ~ script:
          … line 3
          | 3
          | 4
          | 5
      -   | 6
      -   (no line break at the end)
      +   | 6
the new resources take, of the quota that is left: cores 2 of 8
1 to create, 1 to read, 1 to import, 1 to update, 1 to amend, 2 to replace, 1 to let go, 1 to move, 1 to keep (stack web, backend openstack, project demo, region north)
The run erases the data of c.
`
	if got, want := text(t, p, false), strings.NewReplacer("'", "`", "X", long[:30]).Replace(want); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if p.ShowKept = true; !strings.Contains(text(t, p, false), "  keep     i  T\n") {
		t.Error("what is kept is not listed when asked for")
	}
	if got := text(t, p, true); !strings.Contains(got, "\x1b[1;31mreplace\x1b[0m") || !strings.Contains(got, "\x1b[32m      +   | 6\x1b[0m") {
		t.Errorf("the colours are %q", got)
	}
}

func TestAMaskIsNoLineOfAScript(t *testing.T) {
	got := text(t, of(update("a", edit("config", ir.Mask, "1\n2\n"))), false)
	if !strings.Contains(got, "- config: ******\n      + config:\n      +   | 1\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestALongValueIsShownOnce(t *testing.T) {
	script := edit("config", "", strings.Repeat("line\n", 20))
	got := text(t, of(update("g/0", script), update("g/1", script), update("h", edit("config", "", strings.Repeat("line\n", 21)))), false)
	if strings.Count(got, "| line") != 41 || !strings.Contains(got, "+ config: as in g/0\n") {
		t.Error(got)
	}
}

const awkward = "a`b\x1b[2J\r\n```\n/merge\n::error::x\n@team <img src=x> | ##[error]\u202e"

func withAwkwardText() Preview {
	c := update(awkward, edit(awkward, "", awkward), edit("k", "old\ntext", awkward), edit("k", "old", "`"))
	c.Erases, c.From, c.Imported, c.Type, c.Because = true, awkward, awkward, awkward, []string{awkward}
	p := of(c)
	p.Where.Project, p.Hooks, p.OutputDiff = awkward, []runtime.Hook{{Address: awkward}}, c.Diff
	p.Failure, p.Findings.List = errors.New(awkward), []ir.Diagnostic{ir.Errorf("r", ir.Span{}, "%s", awkward).Helpf("%s", awkward)}
	return p
}

func TestUsersTextForgesNoLine(t *testing.T) {
	ours := regexp.MustCompile(`^(      [-+~ ] |  update  |These|Outputs:|the run stops|1 to import|The run erases)`)
	for line := range strings.Lines(text(t, withAwkwardText(), false)) {
		if !ours.MatchString(line) || strings.ContainsAny(line, "\x1b\r\u202e") || strings.Contains(line, "##[") {
			t.Errorf("the text has the line %q", line)
		}
	}
}

// prose returns Markdown without its blocks and spans of code.
func prose(t *testing.T, markdown string) string {
	t.Helper()
	var b strings.Builder
	ticks, open := regexp.MustCompile("`+"), ""
	for line := range strings.Lines(markdown) {
		start := ticks.FindString(line)
		switch isFence := len(start) >= 3 && strings.HasPrefix(strings.TrimLeft(line, " "), start); {
		case strings.HasPrefix(line, "/"):
			t.Errorf("a line starts as a quick action does: %q", line)
		case isFence && open == "":
			open = start
		case isFence && len(start) >= len(open):
			open = ""
		case open == "":
			span, from := "", 0
			for _, at := range ticks.FindAllStringIndex(line, -1) {
				if run := line[at[0]:at[1]]; span == "" {
					b.WriteString(line[from:at[0]])
					span, from = run, at[0]
				} else if run == span {
					span, from = "", at[1]
				}
			}
			b.WriteString(line[from:])
		}
	}
	if open != "" {
		t.Error("a block of code does not end")
	}
	return b.String()
}

func TestUsersTextIsOnlyInCode(t *testing.T) {
	markdown := withAwkwardText().Markdown()
	if rest := prose(t, markdown); strings.ContainsAny(rest, "@<|/`\x1b") || !strings.Contains(rest, "#### Notes") || !strings.Contains(markdown, "@team") {
		t.Errorf("outside of code there is:\n%s", rest)
	}
}

func TestALongPreviewLosesTheLeastImportantFirst(t *testing.T) {
	script := strings.Repeat("echo é, on and on and on\n", 3000)
	for creates, wants := range map[int][]string{
		0:    {"more lines are cut"},
		300:  {"@@ create new/299 "},
		5000: {"@@ create new/0 ", "more are cut"},
	} {
		var changes []runtime.Change
		for i := range creates {
			changes = append(changes, runtime.Change{Address: ir.Address(fmt.Sprint("new/", i)), Type: "T", Action: runtime.Create, Diff: []runtime.Difference{edit("user_data", "", fmt.Sprint(i, script[:250]))}})
		}
		changes = append(changes, update("long", edit("config", "old\ntext", script), edit("blob", "", strings.Repeat("`", Limit))), update("sg", edit("cidr", "lan", "all")),
			runtime.Change{Address: "zdata", Type: "T", Action: runtime.Delete, Erases: true})
		markdown := of(changes...).Markdown()
		if prose(t, markdown); len(markdown) > Limit || len(markdown) < Limit*3/4 {
			t.Errorf("with %d creates it has %d bytes", creates, len(markdown))
		}
		for _, want := range append(wants, "is cut to fit", "@@ delete zdata ", `cidr: "lan" -> "all"`, "+     | echo é") {
			if !strings.Contains(markdown, want) {
				t.Errorf("with %d creates it lacks %q", creates, want)
			}
		}
	}
}

func TestReadSaysWhatIsWrongWithAFile(t *testing.T) {
	const head = `{"stack": "s", "backend": "sim", "changes": `
	for content, want := range map[string]string{
		"\ufeff" + head + `[], "later": 1}`: "",
		"":                                  "it is empty",
		"  update  web":                     "p.json:1:3 is not the JSON of a preview: invalid character 'u'",
		head + "[\n{":                       "p.json:2:1 is not",
		"[]":                                "it is a JSON array, not an object",
		"null":                              `no list "changes"`,
		`{"stack": "s", "changes": []}`:     `no "backend"`,
		head + `[{"erases": "yes"}]}`:       `erases" cannot be a JSON string`,
		head + `[null]}`:                    `changes[0] has no "address"`,
		head + `[{"address": "a", "action": "grow"}]}`:                               `the "action" of "a" is "grow"`,
		head + `[{"address": "a", "action": "update", "diff": [{"path": [true]}]}]}`: `diff[0] of "a" has no "path"`,
	} {
		name := filepath.Join(t.TempDir(), "p.json")
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(name, "s"); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %q", content, err, want)
		}
	}
}
