package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/plan"
)

// makePlan returns the plan of the build's one stack, or nil if the build fails.
func (o *buildOptions) makePlan(b *build) (*plan.Plan, error) {
	stacks := slices.DeleteFunc(slices.Clone(b.results), func(r analyzer.Result) bool { return r.Unit.Kind != check.Stack })
	if len(stacks) != 1 {
		if o.fails(b.findings) {
			return nil, nil
		}
		return nil, usage.Errorf("-o writes the plan of one stack: name its template, or give --stack NAME")
	}
	u := stacks[0].Unit
	p, found := driver.Plan(stacks[0])
	if b.findings.List = ir.Merge(b.findings.List, found); p == nil {
		return nil, nil
	}
	p.HotcVersion = version()
	if o.stack != "" || input.IsPlan(u.Path) { // a plan that is built from a plan keeps its name
		p.Stack = u.Name
	}
	return p, nil
}

func writePlan(path string, p *plan.Plan) error {
	if existing, err := os.Stat(path); err == nil && isInput(existing, p.Program) {
		return usage.Errorf("-o %s would overwrite a file that the stack is made from", path)
	}
	if err := replaceFile(path, p.Mode(), p.Write); err != nil {
		return fmt.Errorf("cannot write the plan to %s: %w", path, err)
	}
	if len(p.Required) > 0 {
		notef("wrote %s; apply needs a value for %s", path, strings.Join(p.Required, ", "))
	} else {
		notef("wrote %s", path)
	}
	if sources := p.Sources(); len(sources) > 0 {
		here := func(name string) string { return paths.Relative(paths.Absolute("."), name) }
		notef("the plan leaves out the secrets in %s, and apply reads them from there", strings.Join(collect.Map(sources, here), ", "))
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
