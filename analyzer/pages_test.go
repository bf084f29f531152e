package analyzer_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
)

var (
	kebabCase = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	fileName  = regexp.MustCompile(`^# (\S+\.\w+)\n`)
)

func TestPages(t *testing.T) {
	for _, r := range analyzer.Rules() {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			switch {
			case builtIn(r.Name) != r:
				t.Error("two rules have this name")
			case !kebabCase.MatchString(r.Name) || r.Summary == "":
				t.Error("a rule needs a kebab-case name and a summary")
			case !strings.HasPrefix(r.Page, "# "+r.Name+"\n"):
				t.Error("the page's title is not the rule's name")
			}
			bad := example(t, r.Page, "Bad").build(t)
			if !slices.ContainsFunc(bad, func(d ir.Diagnostic) bool { return d.Rule == r.Name }) {
				t.Error("the rule does not find its bad example")
			}
			for _, d := range bad {
				if d.Rule != r.Name && d.Severity != ir.Info {
					t.Errorf("the bad example has another fault: %s", describe(d))
				}
			}
			for _, d := range example(t, r.Page, "Good").build(t) {
				if d.Rule == r.Name || d.Severity != ir.Info {
					t.Errorf("the good example has a fault: %s", describe(d))
				}
			}
		})
	}
}

// example returns the code blocks under a heading as a fixture. The good example
// need not repeat a file that is as in the bad one.
func example(t *testing.T, page, heading string) fixture {
	t.Helper()
	p := fixture{&txtar.Archive{}}
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	blocks := codeBlock.FindAllStringSubmatch(section, -1)
	if blocks == nil {
		t.Fatalf("the page has no example under %q", "## "+heading)
	}
	for _, block := range blocks {
		language, text := block[1], block[2]
		switch name := fileName.FindStringSubmatch(text); {
		case name != nil:
			p.Files = append(p.Files, txtar.File{Name: name[1], Data: []byte(text[len(name[0]):])})
		case language == "sh":
			p.Comment = []byte(text)
		case language == "yaml":
			p.Files = append(p.Files, txtar.File{Name: "main.yaml", Data: []byte(text)})
		}
	}
	if heading == "Good" {
		bad := example(t, page, "Bad")
		for _, f := range bad.Files {
			if _, err := p.ReadFile("/" + f.Name); err != nil {
				p.Files = append(p.Files, f)
			}
		}
		if p.Comment == nil {
			p.Comment = bad.Comment
		}
	}
	return p
}
