package cli

import (
	"os"
	"sync"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
)

// printing keeps apart what stacks that run at once have to say.
var printing sync.Mutex

// show prints text to one of the standard streams.
func show(f *os.File, write func(*report.Printer)) error {
	printing.Lock()
	defer printing.Unlock()
	p := report.NewPrinter(f, term.PainterFor(f))
	write(p)
	return p.Flush()
}

// tell prints text to standard error, where a failure to write cannot be reported.
func tell(write func(*report.Printer)) { _ = show(os.Stderr, write) }

// notef prints a line to standard error.
func notef(format string, args ...any) { tell(func(p *report.Printer) { p.Linef(format, args...) }) }
