package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// answerFlags name the file in which the user speaks for the simulator's servers.
type answerFlags struct{ file string }

func (f *answerFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "sim-answers", "", "on sim, answer deployments and wait conditions from `FILE`")
	completeFlag(cmd, "sim-answers", files(documentTypes...))
}

// load reads the file for the stack, and checks it against the graph, which is nil for a destroy.
// It shows the mistakes and adds them to the findings; the error is then runtime.ErrFailed.
func (f *answerFlags) load(c *driver.Connection, graph *ir.Graph, findings *report.Findings) error {
	if f.file == "" {
		return nil
	}
	if !c.Backend.Simulates {
		return usage.Errorf("--sim-answers is for --backend sim: on %s the servers answer for themselves", c.Backend.Name)
	}
	data, err := paths.Given.ReadFile(f.file)
	if err != nil {
		return fmt.Errorf("--sim-answers: %w", err)
	}
	document, faults := syntax.ParseData(f.file, data)
	if len(faults) == 0 {
		c.Location.Answers, faults = answers.Read(document)
	}
	if len(faults) == 0 && graph != nil {
		faults = c.Location.Answers.Check(graph)
	}
	if len(faults) == 0 {
		return nil
	}
	own := *findings
	own.List, findings.List = ir.Merge(faults), ir.Merge(findings.List, faults)
	tell(func(p *report.Printer) { p.Diagnostics(own, ir.Warning) })
	return runtime.ErrFailed
}
