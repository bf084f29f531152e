//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	hotc    = flag.String("hotc", "", "the absolute `path` of the hotc to measure")
	corpus  = flag.String("corpus", "", "the absolute path of the `folder` with the public corpus")
	page    = flag.String("write", "", "put the table into this Markdown `file`, after each group of rows")
	largest = flag.Int("largest", 100_000, "the `count` of resources in the larger stacks of the scale rows")
	shelves = flag.Int("shelves", 10, "the `count` of nested-values, which has 50 resources for each")
)

// root is the repository's folder.
const root = "../../.."

// A bench is one group of rows being measured.
type bench struct {
	*testing.T

	table   *table
	scratch string // a folder
}

// TestBench fails if something cannot be run. A missed target is only reported.
func TestBench(t *testing.T) {
	if *hotc == "" {
		t.Fatal("run this with `make bench`")
	}
	results, built := &table{}, *hotc
	for _, group := range []struct {
		name    string
		measure func(bench)
	}{
		{"start", start},
		{"authoring", authoring},
		{"overcloud", overcloud},
		{"scale", scale},
		{"growth", growth},
		{"editor", editor},
		{"three-tier", threeTier},
		{"production", production},
		{"nested-values", nestedValues},
	} {
		t.Run(group.name, func(t *testing.T) {
			fmt.Fprintln(os.Stderr, "measuring", group.name)
			b := bench{t, results, t.TempDir()}
			*hotc = b.install(built)
			results.begin(group.name)
			defer b.save()
			group.measure(b)
		})
	}
	fmt.Print("\n", results.markdown(), "\n")
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// install returns a copy of a program. How the page cache holds the linker's own file can add half to its start.
func (b bench) install(program string) string {
	path := filepath.Join(b.TempDir(), filepath.Base(program))
	b.output(exec.Command("install", program, path)) // a child would count this process's memory as its own peak
	return path
}

// save lets a run that is cut short keep what it has measured.
func (b bench) save() {
	if *page != "" {
		b.must(b.table.writeInto(*page))
	}
}

// lacks ends the group with a row that says why.
func (b bench) lacks(work, what string) {
	b.table.add(row{work: work, verdict: "not measured: needs " + what})
	b.SkipNow()
}

// program builds one of the programs in testdata.
func (b bench) program(name string) string {
	path := filepath.Join(b.TempDir(), name)
	b.output(exec.Command("go", "build", "-o", path, "./testdata/"+name))
	return b.install(path)
}

// overcloudFolder returns "" if the corpus is missing.
func overcloudFolder() string {
	folder := filepath.Join(*corpus, "tripleo-overcloud")
	if _, err := os.Stat(folder); err != nil {
		return ""
	}
	return folder
}
