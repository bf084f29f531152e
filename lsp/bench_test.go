//go:build unix

package lsp

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.lsp.dev/protocol"
)

var overcloud = flag.String("overcloud", "", "the `folder` of a rendered TripleO overcloud, for the benchmarks")

// A workload is a stack, and the files to type in.
type workload struct {
	name, dir, stack string
	files            []string
}

func workloads() []workload {
	all := []workload{{"three-tier", "../testdata/scenarios/three-tier", "{template: main.yaml, environments: [env.yaml]}", []string{"main.yaml"}}}
	if *overcloud != "" {
		all = append(all, workload{
			"overcloud", *overcloud, "{template: overcloud.yaml, environments: [overcloud-resource-registry-puppet.yaml, required-values.yaml]}",
			[]string{"deployment/nova/nova-api-container-puppet.yaml", "overcloud.yaml"},
		})
	}
	return all
}

// A typist types a letter into a parameter's name and takes it out again, so that
// every keystroke changes the diagnostics.
type typist struct {
	*editor
	file  string
	at    int
	typed bool
}

func forEachFile(b *testing.B, run func(*testing.B, *typist)) {
	for _, w := range workloads() {
		for _, file := range w.files {
			b.Run(w.name+"/"+filepath.Base(file), func(b *testing.B) {
				dir := b.TempDir()
				if err := os.CopyFS(dir, os.DirFS(w.dir)); err != nil {
					b.Fatal(err)
				}
				write(b, filepath.Join(dir, "hotc.yaml"), "version: 1\nstacks: {stack: "+w.stack+"}\n")
				t := &typist{editor: startIn(b, dir, ableClient), file: file}
				t.open(file)
				_, resources, _ := strings.Cut(t.text(file), "\nresources:")
				t.at = len(t.text(file)) - len(resources) + strings.Index(resources, "{get_param: ") + len("{get_param: ")
				for range 2 {
					t.settle(file)
					t.press()
				}
				t.settle(file)
				run(b, t)
			})
		}
	}
}

func (t *typist) press() {
	t.mutex.Lock()
	t.published = nil
	t.mutex.Unlock()
	if t.typed = !t.typed; t.typed {
		t.splice(t.file, t.at, t.at, "x")
	} else {
		t.splice(t.file, t.at, t.at+1, "")
	}
}

// firstDiagnostics waits for those of the last keystroke.
func (t *typist) firstDiagnostics() time.Time {
	for {
		for _, p := range t.publications(t.file) {
			if version, _ := p.Version.Get(); version == t.versions[t.file] {
				return p.at
			}
		}
		<-t.news
	}
}

// cpuTime is that of the server and of this client together.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type samples map[string][]time.Duration

func (s samples) add(what string, wall, cpu time.Duration) {
	s[what], s[what+"-cpu"] = append(s[what], wall), append(s[what+"-cpu"], cpu)
}

func (s samples) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for what, times := range s {
		slices.Sort(times)
		b.ReportMetric(times[(len(times)*95+99)/100-1].Seconds()*1000, what+"-p95-ms")
	}
}

// BenchmarkKeystroke measures from a change to the file's first diagnostics, and
// to those of the whole stack. The pause before a slow check is included.
func BenchmarkKeystroke(b *testing.B) {
	forEachFile(b, func(b *testing.B, t *typist) {
		s := samples{}
		for b.Loop() {
			start, cpu := time.Now(), cpuTime()
			t.press()
			s.add("file", t.firstDiagnostics().Sub(start), cpuTime()-cpu)
			t.settle(t.file)
			s.add("stack", time.Since(start), cpuTime()-cpu)
		}
		s.report(b)
	})
}

// BenchmarkCompletion asks right after a keystroke, for a parameter and for a type.
func BenchmarkCompletion(b *testing.B) {
	forEachFile(b, func(b *testing.B, t *typist) {
		s := samples{}
		for i := 0; b.Loop(); i++ {
			start, cpu := time.Now(), cpuTime()
			t.press()
			at := []int{t.at, t.find(t.file, "    type: ^OS::")}[i/2%2]
			answer := ask[protocol.LSPAny](t.editor, "textDocument/completion", t.atOffset(t.file, at))
			if s.add("completion", time.Since(start), cpuTime()-cpu); !strings.Contains(string(answer), "OS::") {
				b.Fatalf("the answer is %.200s", answer)
			}
			t.settle(t.file)
		}
		s.report(b)
	})
}

// BenchmarkMemory is for -benchtime 10000x. No two edits leave the same text. It
// waits for the check after each of a small stack's, and now and then for a large one.
func BenchmarkMemory(b *testing.B) {
	forEachFile(b, func(b *testing.B, t *typist) {
		var stats runtime.MemStats
		live := func() float64 {
			t.settle(t.file)
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return float64(stats.HeapAlloc) / (1 << 20)
		}
		before, every, word := live(), 1+len(t.text(t.file))/10_000*250, ""
		for i := 0; b.Loop(); i++ {
			next := fmt.Sprint("p", i)
			t.splice(t.file, t.at, t.at+len(word), next)
			if word = next; i%every == 0 {
				t.settle(t.file)
				t.mutex.Lock()
				t.published = nil
				t.mutex.Unlock()
			}
		}
		b.ReportMetric(before, "first-live-MiB")
		b.ReportMetric(live(), "last-live-MiB")
		b.ReportMetric(float64(stats.Sys)/(1<<20), "peak-MiB")
	})
}
