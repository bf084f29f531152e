package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/muesli/cancelreader"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// confirm shows a preview with its warnings, and asks whether to go on at the cost of these stores.
func (o *outcome) confirm(ctx context.Context, result runtime.Result, lost []ir.Address) bool {
	where := o.at(result.Site)
	tell(func(p *report.Printer) {
		o.showNew(p, result.Diagnostics)
		o.preview(result, nil).Text(p)
		p.Question(where, lost)
	})
	input, err := cancelreader.NewReader(os.Stdin)
	if err != nil {
		notef("cannot read the answer: %v", err)
		return false
	}
	defer input.Close()
	defer context.AfterFunc(ctx, func() { input.Cancel() })()
	line, _ := bufio.NewReader(input).ReadString('\n') // the end of input is a no
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr)
		return false
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
