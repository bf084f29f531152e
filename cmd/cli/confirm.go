package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// confirm shows a preview with its warnings, and asks whether to go on at the cost of these stores.
func (o *outcome) confirm(ctx context.Context, preview runtime.Result, lost []ir.Address) bool {
	where := o.stack.at(preview.Site)
	tell(func(p *report.Printer) {
		o.showNew(p, preview.Diagnostics)
		p.Preview(where, preview)
		p.Question(where, lost)
	})
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr)
		return false
	}
}
