package project_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/input"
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

const emptyTemplate = "heat_template_version: 2021-04-16\n"

func TestFind(t *testing.T) {
	dir := unpack(t, "-- hotc.yaml --\n-- repo/.git/HEAD --\n-- repo/a/x.yaml --\n-- repo/b/hotc.yaml --\n-- repo/b/c/x.yaml --\n")
	loose := unpack(t, "-- a/b/x.yaml --\n")
	for _, c := range []struct{ name, workingDir, want string }{
		{dir + "/repo/a/x.yaml", dir, dir + "/repo"},
		{dir + "/repo/b/c/x.yaml", dir, dir + "/repo/b"},
		{dir + "/repo/b", dir, dir + "/repo/b"},
		{loose + "/a/b/x.yaml", loose + "/a", loose + "/a"},
		{loose + "/a/b/x.yaml", dir, loose + "/a/b"},
	} {
		if got := project.Find(compiler.Disk(), c.name, c.workingDir); got != c.want {
			t.Errorf("Find(%s) from %s is %s, want %s", c.name, c.workingDir, got, c.want)
		}
	}
}

func TestOddFilesAreSkipped(t *testing.T) {
	dir := unpack(t, "-- a/main.yaml --\n"+emptyTemplate)
	write(t, dir+"/binary.yaml", "\x00\x01\xff\xfe resource \x80")
	write(t, dir+"/huge.json", "")
	if err := errors.Join(os.Truncate(dir+"/huge.json", 1<<30), os.Symlink(dir, dir+"/a/loop"), os.Symlink("self.yaml", dir+"/self.yaml")); err != nil {
		t.Fatal(err)
	}
	s := project.Open(compiler.Disk(), dir, project.Options{}).Select()
	if len(s.Units) != 1 || s.Files != 1 || s.Skipped != 2 {
		t.Errorf("%d units of %d files, with %d skipped", len(s.Units), s.Files, s.Skipped)
	}
}

func TestIgnoreFilesAboveTheProjectApply(t *testing.T) {
	dir := unpack(t, "-- .git/HEAD --\n-- .gitignore --\n\ufeffinfra/old.yaml\r\n-- infra/old.yaml --\n"+emptyTemplate+"-- infra/new.yaml --\n"+emptyTemplate)
	got := project.Open(compiler.Disk(), dir+"/infra", project.Options{}).Files(input.Template)
	if !slices.Equal(got, []string{dir + "/infra/new.yaml"}) {
		t.Errorf("got %v", got)
	}
}

// An overlay is an editor's buffers over the disk.
type overlay map[string]string

func (o overlay) ReadFile(name string) ([]byte, error) {
	if text, ok := o[name]; ok {
		return []byte(text), nil
	}
	return compiler.Disk().ReadFile(name)
}

func TestForget(t *testing.T) {
	dir := unpack(t, "-- main.yaml --\n"+emptyTemplate+"resources: {a: {type: My::Thing}}\n")
	buffers := overlay{}
	p := project.Open(buffers, dir, project.Options{})
	expect := func(step string, want ...string) {
		t.Helper()
		if got := findings(t, p, dir+"/main.yaml"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", step, got, want)
		}
	}
	expect("at first", "main.yaml:2 warning unknown-type")
	write(t, dir+"/env.yaml", "resource_registry: {My::Thing: OS::Heat::None}\n")
	p.Forget(dir + "/env.yaml")
	expect("with a new environment")
	buffers[dir+"/env.yaml"] = "resource_registry: {}\n"
	p.Forget(dir + "/env.yaml")
	expect("with it edited", "main.yaml:2 warning unknown-type")
	buffers[dir+"/hotc.yaml"] = "version: 1\nstacks: {main: {template: main.yaml}}\n"
	p.Forget(dir + "/hotc.yaml")
	expect("as a stack", "main.yaml:2 error unknown-type")
}

func TestAMissingFileIsKnownHoweverItsPathIsWritten(t *testing.T) {
	for _, written := range []string{"made.sh", "'made.sh'", `"m\x61de.sh"`, "&script made.sh", ">-\n        made.sh"} {
		dir := unpack(t, "-- .gitignore --\n/made.sh\n-- main.yaml --\nheat_template_version: 2021-04-16\noutputs:\n  o:\n    value:\n      get_file: "+written+"\n")
		unit := project.Open(compiler.Disk(), dir, project.Options{}).Compile(compiler.Inputs{Template: dir + "/main.yaml"})
		if len(unit.Findings) != 1 || unit.Findings[0].Severity != ir.Warning {
			t.Errorf("%s gives %v", written, unit.Findings)
		}
	}
}

// findingsAmong returns those of one stack in a hotc.yaml that has so many numbered stacks, and then the rest.
func findingsAmong(t *testing.T, stack string, count int, numbered, rest string) []ir.Diagnostic {
	t.Helper()
	settings := "-- hotc.yaml --\nversion: 1\nstacks:\n"
	for i := range count {
		settings += strings.ReplaceAll(numbered, "NUMBER", strconv.Itoa(i))
	}
	dir := unpack(t, settings+rest+"-- main.yaml --\nheat_template_version: 2021-04-16\n")
	return project.Open(compiler.Disk(), dir, project.Options{}).Stack(stack, compiler.Inputs{}).Findings
}

func TestAUnitCarriesFewOfManyMistakesInTheSettings(t *testing.T) {
	found := findingsAmong(t, "stack399", 400, "  stackNUMBER: {template: main.yaml, from_outputs: {p: stakcNUMBER.o}}\n", "")
	if len(found) != 100 || found[99].Help != `did you mean "stack99"?` {
		t.Errorf("there are %d findings, and the last is %v", len(found), found[len(found)-1])
	}
}

func TestSilencedMistakesInTheSettingsHideNoOther(t *testing.T) {
	found := findingsAmong(t, "last", 100, "  stackNUMBER: {template: main.yaml, from_outputs: {p: none.o}} # hotc:ignore from-outputs\n",
		"  last: {template: main.yaml, from_outputs: {p: lost.o}}\n")
	if last := found[len(found)-1]; last.Message != `there is no stack "lost" in this file` {
		t.Errorf("the last finding is %v", last)
	}
}
