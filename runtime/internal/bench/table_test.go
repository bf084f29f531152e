//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

type (
	seconds   float64
	mebibytes float64
)

func (s seconds) String() string {
	if s < 1 {
		return figure(float64(s)*1000) + " ms"
	}
	return figure(float64(s)) + " s"
}

func (m mebibytes) String() string { return fmt.Sprintf("%.0f MiB", float64(m)) }

// figure keeps about three digits.
func figure(x float64) string {
	switch {
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	case x >= 10:
		return fmt.Sprintf("%.1f", x)
	case x >= 0.1:
		return fmt.Sprintf("%.2f", x)
	}
	return fmt.Sprintf("%.3f", x)
}

type quantity interface {
	seconds | mebibytes
	fmt.Stringer
}

type row struct{ group, work, hotc, beside, ratio, target, verdict string }

// faster is a row for hotc being at least so many times faster than Heat.
func faster(work string, hotc, heat seconds, times float64) row {
	ratio := float64(heat / hotc)
	return row{
		work: work, hotc: hotc.String(), beside: "Heat: " + heat.String(),
		ratio: figure(ratio) + " times faster", target: fmt.Sprint("at least ", times), verdict: verdict(ratio >= times),
	}
}

// within is a row for hotc taking at most so many times what something else does.
func within[Q quantity](work string, hotc Q, name string, other Q, times float64) row {
	ratio := float64(hotc / other)
	return row{
		work: work, hotc: hotc.String(), beside: name + ": " + other.String(),
		ratio: figure(ratio), target: fmt.Sprint("at most ", times), verdict: verdict(ratio <= times),
	}
}

// under is a row for a limit that is no ratio.
func under[Q quantity](work string, hotc, limit Q) row {
	return row{work: work, hotc: hotc.String(), target: "under " + limit.String(), verdict: verdict(hotc < limit)}
}

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

// A table is the rows of one run.
type table struct {
	rows  []row
	group string
	load  string // when the run began
}

func (t *table) begin(group string) {
	if t.group = group; t.load == "" {
		t.load = fact("/proc/loadavg", `^(\S+)`)
	}
}

func (t *table) add(rows ...row) {
	for _, r := range rows {
		r.group = t.group
		t.rows = append(t.rows, r)
	}
}

func (t *table) markdown() string {
	var b strings.Builder
	memory, _ := strconv.ParseFloat(fact("/proc/meminfo", `MemTotal:\s*(\d+)`), 64) // 0 shows that it is unknown
	fmt.Fprintf(&b, "Measured on %s: %s, %d cores, %.0f GiB, %s/%s, %s, load average %s at the start.\n\n",
		time.Now().Format(time.DateOnly), fact("/proc/cpuinfo", `model name\s*: (.*)`), runtime.NumCPU(), memory/(1<<20),
		runtime.GOOS, runtime.GOARCH, runtime.Version(), t.load)
	b.WriteString("| Rows | Work | hotc | Beside | Ratio | Target | Holds |\n|---|---|---|---|---|---|---|\n")
	for i, r := range t.rows {
		group := "`" + r.group + "`"
		if i > 0 && t.rows[i-1].group == r.group {
			group = ""
		}
		fmt.Fprintf(&b, "| %s |\n", strings.Join([]string{group, r.work, r.hotc, r.beside, r.ratio, r.target, r.verdict}, " | "))
	}
	return b.String()
}

// fact returns the first group of a pattern in one of the kernel's files.
func fact(file, pattern string) string {
	text, _ := os.ReadFile(file) // it then does not match
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}

// writeInto replaces what lies between the marks in a page.
func (t *table) writeInto(page string) error {
	const opening, closing = "<!-- make bench WRITE=1 -->\n", "<!-- end -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return fmt.Errorf("%s has no place for the table: add the lines %q and %q", page, opening, closing)
	}
	return os.WriteFile(page, []byte(before+opening+t.markdown()+closing+after), 0o666)
}
