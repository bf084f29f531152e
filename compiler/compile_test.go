package compiler_test

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

// memory is a source whose keys are absolute paths.
type memory map[string]string

func (m memory) ReadFile(name string) ([]byte, error) {
	if text, ok := m[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (m memory) ReadDir(folder string) (names []string, err error) {
	for name := range m {
		if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/"); ok {
			first, _, _ := strings.Cut(rest, "/")
			names = append(names, first)
		}
	}
	if names == nil {
		return nil, fs.ErrNotExist
	}
	return names, nil
}

// load reads an archive. The template is main.yaml, and the environments are
// the files whose names start with env, in order.
func load(archive *txtar.Archive) (memory, compiler.Inputs) {
	source, inputs := memory{}, compiler.Inputs{Template: "/p/main.yaml"}
	for _, f := range archive.Files {
		source["/p/"+f.Name] = string(f.Data)
		if strings.HasPrefix(path.Base(f.Name), "env") {
			inputs.Environments = append(inputs.Environments, "/p/"+f.Name)
		}
	}
	return source, inputs
}

func compile(t *testing.T, archive string, flags ...*ir.Binding) *ir.Program {
	t.Helper()
	source, inputs := load(txtar.Parse([]byte(archive)))
	inputs.Parameters = flags
	program, findings := compiler.New(source).Compile(inputs)
	if ir.HasErrors(findings) {
		t.Fatalf("unexpected errors: %v", findings)
	}
	return program
}

// A want comment reads: # want [WHEN] SEVERITY RULE [`TEXT`]. WHEN is "used" for
// a module's fault and "enabled" for a resource's. TEXT is part of the message or the help.
var wantComment = regexp.MustCompile("# want ((?:used |enabled )?\\w+ [a-z-]+)(?: `([^`]*)`)?")

func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			source, inputs := load(archive)
			got := describe(compiler.New(source).Compile(inputs))
			for file, text := range source {
				for i, line := range strings.Split(text, "\n") {
					for _, want := range wantComment.FindAllStringSubmatch(line, -1) {
						prefix := fmt.Sprintf("%s:%d: %s: ", file, i+1, want[1])
						at := slices.IndexFunc(got, func(g string) bool { return strings.HasPrefix(g, prefix) && strings.Contains(g, want[2]) })
						if at < 0 {
							t.Errorf("missing: %s%s", prefix, want[2])
							continue
						}
						got = slices.Delete(got, at, at+1)
					}
				}
			}
			for _, g := range got {
				t.Errorf("unexpected: %s", g)
			}
		})
	}
}

func describe(program *ir.Program, findings []ir.Diagnostic) (lines []string) {
	add := func(when string, list []ir.Diagnostic) {
		for _, d := range list {
			lines = append(lines, fmt.Sprintf("%s:%d: %s%s %s: %s; %s", d.Span.File.Name(),
				d.Span.File.Position(d.Span.Start).Line, when, d.Severity, d.Rule, d.Message, d.Help))
		}
	}
	add("", findings)
	for _, name := range slices.Sorted(maps.Keys(program.Modules)) {
		add("used ", program.Modules[name].Faults)
		for _, r := range program.Modules[name].Resources {
			add("enabled ", r.Faults)
		}
	}
	return lines
}
