//go:build unix

package lsp

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.lsp.dev/protocol"
)

var asServer = flag.Bool("serve", false, "be the server that a benchmark measures")

// TestMain lets the benchmarks run the server as a process of its own, as an editor
// does. The client then shares neither its heap nor its scheduler.
func TestMain(m *testing.M) {
	if flag.Parse(); !*asServer {
		os.Exit(m.Run())
	}
	s := newServer(context.Background(), os.Stdin, os.Stdout, Options{})
	s.handlers["footprint"] = request(measureFootprint)
	if err := s.serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A footprint is what the server has taken so far.
type footprint struct {
	Heap, PeakResident float64 // in MiB; the heap is after a collection
	CPU                float64 // in seconds
}

func measureFootprint(context.Context, *none) (footprint, error) {
	var stats runtime.MemStats
	var usage syscall.Rusage
	runtime.GC()
	runtime.ReadMemStats(&stats)
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		usage.Maxrss *= 1024
	}
	return footprint{float64(stats.HeapAlloc) / (1 << 20), float64(usage.Maxrss) / (1 << 20), time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()}, err
}

func serveApart(ctx context.Context, in io.Reader, out io.Writer) error {
	command := exec.CommandContext(ctx, os.Args[0], "-serve")
	command.Stdin, command.Stdout, command.Stderr = in, out, os.Stderr
	return command.Run()
}

// A typist takes the last letter off a name and types it again, so that every
// keystroke makes a finding come or go.
type typist struct {
	*editor
	file                string
	parameter, typeName int    // the offsets of the last letters of two names
	missing             string // the letter that is off
}

func forEachFile(b *testing.B, run func(*testing.B, *typist)) {
	for _, w := range workloads() {
		b.Run(w.name+"/"+filepath.Base(w.file), func(b *testing.B) {
			t := &typist{editor: connect(b, w.copy(b), serveApart), file: w.file}
			t.initialize(ableClient)
			t.open(t.file)
			last := func(pattern string) int {
				return regexp.MustCompile(`(?s)\nresources:.*?` + pattern).FindStringIndex(t.text(t.file))[1] - 1
			}
			t.parameter, t.typeName = last(`\{get_param: \w+`), last(`\n    type: [\w:./-]+`)
			before := t.footprint()
			run(b, t)
			b.ReportMetric((t.footprint().CPU-before.CPU)*1000/float64(b.N), "cpu-ms/op") // which a busy machine distorts least
		})
	}
}

// press returns the place of the cursor.
func (t *typist) press(at int) int {
	t.forget()
	if letter := t.missing; letter != "" {
		t.missing = ""
		t.splice(t.file, at, at, letter)
		return at + 1
	}
	t.missing = t.text(t.file)[at : at+1]
	t.splice(t.file, at, at+1, "")
	return at
}

func (t *typist) footprint() footprint {
	t.settle(t.file)
	return ask[footprint](t.editor, "footprint", none{})
}

func (t *typist) forget() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.published = nil
}

// shown waits for diagnostics in which the finding of the last keystroke has come
// or gone, and returns when they arrived.
func (t *typist) shown(at int) time.Time {
	line := position(t.text(t.file)[:at]).Line
	isTheFinding := func(d protocol.Diagnostic) bool {
		return d.Range.Start.Line == line && strings.HasPrefix(fmt.Sprint(d.Code), "unknown-")
	}
	for {
		for _, p := range t.publications(t.file) {
			if version, _ := p.Version.Get(); version == t.versions[t.file] && slices.ContainsFunc(p.Diagnostics, isTheFinding) == (t.missing != "") {
				return p.at
			}
		}
		t.await("diagnostics that show the keystroke")
	}
}

type samples map[string][]time.Duration

func (s samples) add(what string, took time.Duration) { s[what] = append(s[what], took) }

func (s samples) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for what, times := range s {
		slices.Sort(times)
		for _, percent := range []int{50, 95} {
			b.ReportMetric(times[(len(times)*percent+99)/100-1].Seconds()*1000, fmt.Sprintf("%s-p%d-ms", what, percent))
		}
	}
}

// BenchmarkKeystroke measures from a change to the file's diagnostics, and to those
// of the whole stack, for which it waits each time.
func BenchmarkKeystroke(b *testing.B) {
	forEachFile(b, func(b *testing.B, t *typist) {
		s := samples{}
		for b.Loop() {
			start := time.Now()
			s.add("file", t.shown(t.press(t.parameter)).Sub(start))
			t.settle(t.file)
			s.add("stack", time.Since(start))
		}
		s.report(b)
	})
}

// BenchmarkCompletion asks with each keystroke, for a parameter or for a type. It
// does not wait for the stack: the next keystroke comes 0 to 90 ms after the file's
// diagnostics, and so meets a slow check under way.
func BenchmarkCompletion(b *testing.B) {
	forEachFile(b, func(b *testing.B, t *typist) {
		s := samples{}
		for i := 0; b.Loop(); i++ {
			start := time.Now()
			at := t.press([]int{t.parameter, t.typeName}[i/10%2])
			answer := ask[protocol.LSPAny](t.editor, "textDocument/completion", t.atOffset(t.file, at))
			if s.add("completion", time.Since(start)); !strings.Contains(string(answer), `"items":[{`) {
				b.Fatalf("the answer is %.200s", answer)
			}
			s.add("file", t.shown(at).Sub(start))
			time.Sleep(time.Duration(i%10) * 10 * time.Millisecond)
		}
		s.report(b)
	})
}

// BenchmarkMemory is for -benchtime 10000x. No two edits leave the same text.
// Every tenth waits for a completion. Every fifth in a small file, and every 500th in
// a large one, waits for the whole check; the others cancel theirs at some point.
// The heap is measured after 1,000 edits and at the end.
func BenchmarkMemory(b *testing.B) {
	const early = 1000
	forEachFile(b, func(b *testing.B, t *typist) {
		every, word := 5, ""
		if len(t.text(t.file)) > 10_000 {
			every = 500
		}
		var first footprint
		for i := 0; b.Loop(); i++ {
			next := fmt.Sprint("p", i)
			t.splice(t.file, t.parameter, t.parameter+len(word), next)
			if word = next; i%10 == 0 {
				ask[protocol.LSPAny](t.editor, "textDocument/completion", t.atOffset(t.file, t.parameter))
			}
			if i%every == 0 {
				t.settle(t.file)
				t.forget()
			}
			if i == 0 || i == early {
				first = t.footprint()
			}
		}
		last := t.footprint()
		b.ReportMetric(first.Heap, "early-heap-MiB")
		b.ReportMetric(last.Heap, "last-heap-MiB")
		b.ReportMetric(last.PeakResident, "peak-resident-MiB")
	})
}
