package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// unpack writes the files of an archive to a new folder.
func unpack(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		write(t, filepath.Join(dir, f.Name), string(f.Data))
	}
	return filepath.ToSlash(dir)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// findings gives the errors and warnings as "file:line severity rule".
func findings(t *testing.T, p *project.Project, paths ...string) []string {
	t.Helper()
	var lines []string
	for _, d := range analyzer.Combine(analyzer.CheckAll(p.Select(paths...).Units, analyzer.Options{}), func(string) bool { return true }) {
		if d.Severity != ir.Info {
			name := strings.TrimPrefix(d.Span.File.Name(), p.Dir()+"/")
			lines = append(lines, fmt.Sprintf("%s:%d %s %s", name, d.Span.File.Position(d.Span.Start).Line, d.Severity, d.Rule))
			t.Log(d.Span, d.Message, "|", d.Help)
		}
	}
	return lines
}

// In each case, a line with "want: SEVERITY RULE" must have that finding, and no
// other line may have one.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var want []string
			for _, f := range txtar.Parse(archive).Files {
				for i, line := range strings.Split(string(f.Data), "\n") {
					for _, finding := range strings.Split(line, "want: ")[1:] {
						want = append(want, fmt.Sprintf("%s:%d %s", f.Name, i+1, strings.TrimSpace(finding)))
					}
				}
			}
			got := findings(t, project.Open(compiler.Disk(), unpack(t, string(archive)), project.Options{}))
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}
