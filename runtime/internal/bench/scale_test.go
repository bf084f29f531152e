//go:build bench && linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// perFile is the count of resources in each template of the stack of many files.
const perFile = 10

// scale compares stacks of three shapes with ones a tenth of their size.
func scale(b bench) {
	for _, shape := range []struct {
		name  string
		unit  int // resources for each thing that is counted
		write func(b bench, folder string, count int)
	}{{"resources", 1, flatStack}, {"files", perFile, stackOfFiles}, {"group members", 1, groupStack}} {
		count, small, large := *largest/shape.unit, b.TempDir(), b.TempDir()
		shape.write(b, small, count/10)
		shape.write(b, large, count)
		build := func(folder string) job { return in(folder, *hotc, "build", "main.yaml") }
		apply := func(folder string) job {
			return func() *exec.Cmd {
				return in(folder, *hotc, "apply", "main.yaml", "--stack", "s", "--backend", "sim", "--state-dir", b.TempDir())()
			}
		}
		costs := b.medians(3, build(small), apply(small), build(large), apply(large))
		tenth, whole := costs[:2], costs[2:]
		for i, command := range []string{"`build`", "`apply` on `sim`"} {
			work, beside := fmt.Sprintf("%s, %d %s", command, count, shape.name), fmt.Sprint(count/10)
			b.table.add(
				within(work, whole[i].wall, beside, tenth[i].wall, 12),
				within(work+", memory", whole[i].memory, beside, tenth[i].memory, 12),
			)
		}
	}
}

// template writes a file whose resources section is left to body.
func (b bench) template(folder, name string, body func(io.Writer)) {
	f, err := os.Create(filepath.Join(folder, name))
	b.must(err)
	w := bufio.NewWriter(f)
	_, _ = w.WriteString("heat_template_version: 2021-04-16\nresources:\n") // Flush reports it
	body(w)
	b.must(w.Flush())
	b.must(f.Close())
}

// values writes a binary tree of resources, each of which reads its parent.
func values(w io.Writer, count int) {
	_, _ = fmt.Fprintln(w, "  r0: {type: OS::Heat::Value, properties: {value: root}}")
	for i := 1; i < count; i++ {
		_, _ = fmt.Fprintf(w, "  r%d: {type: OS::Heat::Value, properties: {value: {get_attr: [r%d, value]}}}\n", i, i/2)
	}
}

func flatStack(b bench, folder string, count int) {
	b.template(folder, "main.yaml", func(w io.Writer) { values(w, count) })
}

func stackOfFiles(b bench, folder string, count int) {
	b.template(folder, "main.yaml", func(w io.Writer) {
		for i := range count {
			_, _ = fmt.Fprintf(w, "  f%d: {type: f%d.yaml}\n", i, i)
			// The nested stack is a resource too.
			b.template(folder, fmt.Sprintf("f%d.yaml", i), func(w io.Writer) { values(w, perFile-1) })
		}
	})
}

func groupStack(b bench, folder string, count int) {
	b.template(folder, "main.yaml", func(w io.Writer) {
		_, _ = fmt.Fprintf(w, `  group:
    type: OS::Heat::ResourceGroup
    properties: {count: %d, resource_def: {type: OS::Heat::Value, properties: {value: "item %%index%%"}}}
outputs:
  all: {value: {get_attr: [group, value]}}
`, count)
	})
}
