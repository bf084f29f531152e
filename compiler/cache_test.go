package compiler_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
)

type counting struct {
	memory
	reads atomic.Int64
}

func (c *counting) ReadFile(name string) ([]byte, error) {
	c.reads.Add(1)
	return c.memory.ReadFile(name)
}

// wide returns a stack of n provider templates, each with one warning.
func wide(n int) (memory, compiler.Inputs) {
	source := memory{"/run.sh": "true"}
	var root strings.Builder
	root.WriteString("heat_template_version: wallaby\nresources:\n")
	for i := range n {
		fmt.Fprintf(&root, "  r%d: {type: c%[1]d.yaml}\n", i)
		source[fmt.Sprintf("/c%d.yaml", i)] = "heat_template_version: wallaby\nparameters:\n  p: {type: json}\n" +
			"outputs:\n  o: {value: 1}\n  o: {value: {get_file: run.sh}}\n"
	}
	source["/main.yaml"] = root.String()
	return source, compiler.Inputs{Template: "/main.yaml"}
}

func TestConcurrentStacksReadEachFileOnce(t *testing.T) {
	files, inputs := wide(50)
	source := &counting{memory: files}
	c := compiler.New(source)
	results := make([][]string, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = describe(c.Compile(inputs)) })
	}
	group.Wait()
	equal(t, "reads", int(source.reads.Load()), len(files))
	for _, result := range results {
		if len(result) != 50 || !slices.Equal(result, results[0]) {
			t.Fatalf("results differ:\n%v\n%v", result, results[0])
		}
	}
}

func TestForget(t *testing.T) {
	source, inputs := wide(2)
	c := compiler.New(source)
	before, _ := c.Compile(inputs)
	source["/c0.yaml"] = "heat_template_version: pike"
	c.Forget("/c0.yaml")
	after, _ := c.Compile(inputs)
	equal(t, "the changed module", after.Modules["/c0.yaml"].Version, "2017-09-01")
	equal(t, "the earlier program's", before.Modules["/c0.yaml"].Version, "2021-04-16")
	equal(t, "the other module", after.Modules["/c1.yaml"], before.Modules["/c1.yaml"])
}

func TestUnreadableInputs(t *testing.T) {
	program, findings := compiler.New(memory{"/main.yaml": ""}).Compile(compiler.Inputs{Template: "/mian.yaml", Environments: []string{"/env"}})
	equal(t, "Broken", program.Root.Broken, true)
	equal(t, "Partial", program.Environment.Partial, true)
	equal(t, "findings", strings.Join(describe(program, findings), "\n"),
		"/env:1: error missing-file: there is no environment \"env\"; \n"+
			`/mian.yaml:1: error missing-file: there is no template "mian.yaml"; did you mean "main.yaml"?`)
}

func FuzzCompile(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(txtar.Format(archive))
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		source, inputs := load(txtar.Parse(archive))
		program, findings := compiler.New(source).Compile(inputs)
		for _, d := range findings {
			if !d.Span.IsValid() || d.Span.Start > d.Span.End || d.Span.End > len(d.Span.File.Text()) {
				t.Errorf("%q has no proper place", d.Message)
			}
		}
		if !slices.Equal(describe(program, findings), describe(compiler.New(source).Compile(inputs))) {
			t.Error("two runs differ")
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n, " files"), func(b *testing.B) {
			source, inputs := wide(n)
			for b.Loop() {
				compiler.New(source).Compile(inputs)
			}
		})
	}
}
