// Package report prints diagnostics, changes, outputs and stacks, as text and
// as JSON.
package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
)

// A Printer writes text for people. A failed write is seen by Flush.
type Printer struct {
	w     *bufio.Writer
	paint term.Painter
}

// NewPrinter returns a printer that must be flushed.
func NewPrinter(w io.Writer, paint term.Painter) *Printer {
	return &Printer{bufio.NewWriter(w), paint}
}

// Flush writes what has been printed.
func (p *Printer) Flush() error { return p.w.Flush() }

// Linef prints a line, whatever characters its arguments hold.
func (p *Printer) Linef(format string, args ...any) {
	p.printf("%s\n", term.SafeLines(fmt.Sprintf(format, args...), "  "))
}

func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.w, format, args...) }

// maxAligned is the widest cell that the others of its column make room for.
const maxAligned = 60

// Styled prints one line in a style, whatever characters it holds.
func (p *Printer) Styled(style term.Style, text string) {
	p.printf("%s\n", p.paint.Paint(style, term.Safe(text)))
}

// Verbatim prints text that is safe already.
func (p *Printer) Verbatim(text string) { p.printf("%s", text) }

// Align makes the cells of each column safe, and as wide as each other.
func Align(rows [][]string) [][]string {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = term.Safe(row[i])
			widths[i] = max(widths[i], min(term.Width(row[i]), maxAligned))
		}
	}
	for _, row := range rows {
		for i := range row {
			row[i] = term.Pad(row[i], widths[i])
		}
	}
	return rows
}

// Row prints a row that Align has made, with its first cell in a style.
func (p *Printer) Row(style term.Style, row []string) {
	p.printf("  %s\n", strings.TrimRight(p.paint.Paint(style, row[0])+"  "+strings.Join(row[1:], "  "), " "))
}

// Findings are diagnostics with what it takes to show them.
type Findings struct {
	List []ir.Diagnostic
	// Omitted are the compiler's findings, which cast doubt on a file even if silenced.
	Omitted []ir.Diagnostic
	// Graphs are the stacks that they are about, which say what is secret.
	Graphs []*ir.Graph
	// Dir is the working directory, to which paths are made relative.
	Dir string
}

// Path returns a file's name as it is shown. One from a plan is relative already.
func (f Findings) Path(file *ir.File) string {
	name := filepath.FromSlash(file.Name())
	if relative, err := filepath.Rel(f.Dir, name); err == nil && filepath.IsAbs(name) {
		return filepath.ToSlash(relative)
	}
	return file.Name()
}

// Tally returns the number of findings of a severity.
func (f Findings) Tally(severity ir.Severity) int {
	n := 0
	for _, d := range f.List {
		if d.Severity == severity {
			n++
		}
	}
	return n
}
