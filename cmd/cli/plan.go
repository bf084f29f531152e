package cli

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/plan"
)

// makePlan returns the plan of the build's one stack, or nil if the build fails.
func (o *buildOptions) makePlan(b *build) (*plan.Plan, error) {
	stacks := stacksOf(b.Units)
	if len(stacks) != 1 {
		if o.fails(b.findings) {
			return nil, nil
		}
		return nil, usagef("-o writes the plan of one stack: name its template, or give --stack NAME")
	}
	u := stacks[0]
	if b.findings.List = ir.Merge(b.findings.List, unrunnable(u)); o.fails(b.findings) {
		return nil, nil
	}
	p, warnings := plan.New(b.results[slices.Index(b.Units, u)].Graph, u.Setup)
	p.HotcVersion = version()
	if o.stack != "" || isPlan(u.Path) { // a plan that is built from a plan keeps its name
		p.Stack = u.Name
	}
	b.findings.List = ir.Merge(b.findings.List, analyzer.Settle(u.Setup, warnings))
	return p, nil
}

func writePlan(path string, p *plan.Plan) error {
	if existing, err := os.Stat(path); err == nil && isInput(existing, p.Program) {
		return usagef("-o %s would overwrite a file that the stack is made from", path)
	}
	if err := replaceFile(path, p.Mode(), p.Write); err != nil {
		return fmt.Errorf("cannot write the plan to %s: %w", path, err)
	}
	if len(p.Required) > 0 {
		notef("wrote %s; apply needs a value for %s", path, strings.Join(p.Required, ", "))
	} else {
		notef("wrote %s", path)
	}
	return nil
}

func isInput(file fs.FileInfo, program *ir.Program) bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(program.Modules)), maps.Keys(program.Data))
	for _, f := range program.Environment.Files {
		names = append(names, f.Name())
	}
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && os.SameFile(info, file)
	})
}

// isPlan is false for a file that cannot be read, of which the compiler says best
// what is wrong.
func isPlan(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 256)
	n, _ := io.ReadFull(f, start)
	return plan.Detect(start[:n])
}

// readPlan returns nil for anything but a plan.
func readPlan(path string) (*plan.Plan, error) {
	if !isPlan(path) {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return plan.Read(data)
}
