//go:build bench && linux

package bench

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// An editedFile is one that the language server's benchmarks type in.
type editedFile struct {
	stack, name string
	metrics     map[string]float64 // by unit; where two benchmarks give one, the worse
}

// editor runs the language server's own benchmarks.
func editor(b bench) {
	program := filepath.Join(b.scratch, "lsp.test")
	b.output(in(root, "go", "test", "-c", "-o", program, "./lsp")())
	run := func(pattern, count string) string {
		command := exec.Command(program, "-test.run", "^$", "-test.bench", pattern, "-test.benchtime", count, "-overcloud", overcloudFolder())
		command.Dir = filepath.Join(root, "lsp")
		return b.output(command)
	}
	output := run("Keystroke|Completion", "100x") + run(`Memory//^(main|overcloud)\.yaml`, "10000x")
	var build seconds
	if overcloudFolder() != "" {
		build = b.medians(7, checkOvercloud())[0].wall
	}
	for _, f := range b.editedFiles(output) {
		b.table.add(f.rows(build)...)
	}
	if overcloudFolder() == "" {
		b.lacks("The same in `tripleo-overcloud`", "the corpus in `CORPUS`")
	}
}

func (b bench) editedFiles(output string) (files []editedFile) {
	metric := regexp.MustCompile(`([\d.]+) (\S+)`)
	for _, line := range regexp.MustCompile(`(?m)^Benchmark\w+/([^/]+)/(\S+\.yaml)\S*\s+\d+(.*)`).FindAllStringSubmatch(output, -1) {
		at := slices.IndexFunc(files, func(f editedFile) bool { return f.stack == line[1] && f.name == line[2] })
		if at < 0 {
			at, files = len(files), append(files, editedFile{line[1], line[2], map[string]float64{}})
		}
		for _, match := range metric.FindAllStringSubmatch(line[3], -1) {
			value, err := strconv.ParseFloat(match[1], 64)
			b.must(err)
			files[at].metrics[match[2]] = max(files[at].metrics[match[2]], value)
		}
	}
	if files == nil {
		b.Fatalf("no results in:\n%s", output)
	}
	return files
}

// rows is given the time of the overcloud's build.
func (f editedFile) rows(build seconds) []row {
	place := ", `" + f.name + "` of " + f.stack
	latency := func(work, metric string, limit seconds) row {
		if f.stack == "three-tier" {
			limit = 0.02
		}
		r := under(work+", p95"+place, seconds(f.metrics[metric+"-p95-ms"]/1000), limit)
		r.beside = "median: " + seconds(f.metrics[metric+"-p50-ms"]/1000).String()
		return r
	}
	stack := latency("Keystroke to the stack's diagnostics", "stack", 0.02)
	if f.stack == "overcloud" {
		stack = within(stack.work, seconds(f.metrics["stack-p95-ms"]/1000), "its `build`", build, 1.0/3)
		stack.target = "at most a third"
	}
	rows := []row{
		latency("Keystroke to the file's diagnostics", "file", 0.05),
		stack,
		latency("Completion", "completion", 0.02),
	}
	if peak, isMeasured := f.metrics["peak-resident-MiB"]; isMeasured {
		early, last := mebibytes(f.metrics["early-heap-MiB"]), mebibytes(f.metrics["last-heap-MiB"])
		rows = append(rows,
			within("Heap after 10,000 edits"+place, last, "after 1,000", early, 1.1),
			under("Peak memory over 10,000 edits"+place, mebibytes(peak), 500))
	}
	return rows
}
