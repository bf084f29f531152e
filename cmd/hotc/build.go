package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/plan"
)

// The values of --format that only build has.
const (
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

type buildOptions struct {
	inputs                         inputFlags
	stack, backend, output, format string
	baseline                       string
	strict, info, noBaseline, fix  bool
}

func buildCommand() *cobra.Command {
	o := buildOptions{format: formatText}
	cmd := &cobra.Command{
		Use:   "build [PATH...]",
		Short: "Check a project or a stack offline, and with -o write its plan",
		Long: "With no PATH, check the project: the stacks of hotc.yaml, and every other\n" +
			"template and environment alone. One template, with its environments, is checked\n" +
			"as Heat would create it. build never uses the network, and writes nothing\n" +
			"without -o. A parameter with no value stays unknown until apply.",
		Example: "  hotc build\n  hotc build -e prod.yaml main.yaml\n  hotc build --stack web -o plan.json",
		RunE:    func(_ *cobra.Command, paths []string) error { return o.run(paths) },
	}
	o.addSelection(cmd)
	addChoice(cmd, &o.format, "format", "what to print on standard output", formatText, formatJSON, formatSARIF, formatGitHub)
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write the plan to `FILE`, unless there are errors")
	flags.BoolVar(&o.fix, "fix", false, "make the fixes that are certain, in place, and report what is left")
	flags.BoolVar(&o.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&o.info, "info", false, "show findings of severity info too")
	flags.StringVar(&o.baseline, "baseline", "", "leave out the findings in `FILE` (default the project's, from hotc baseline)")
	flags.BoolVar(&o.noBaseline, "no-baseline", false, "show the findings in the project's baseline too")
	cmd.MarkFlagsMutuallyExclusive("baseline", "no-baseline")
	return cmd
}

// addSelection adds the flags that say what is checked, and against what.
func (o *buildOptions) addSelection(cmd *cobra.Command) {
	o.inputs.add(cmd)
	cmd.Flags().StringVar(&o.stack, "stack", "", "check only the stack of this `NAME` in hotc.yaml")
	addChoice(cmd, &o.backend, "backend", "also check that this backend can run the stack", backendNames()...)
}

// A build is what was checked, and what was found.
type build struct {
	*workspace
	project.Selection

	results  []analyzer.Result
	findings report.Findings
	notes    []string // for the closing count
}

func (o *buildOptions) run(paths []string) error {
	if o.fix {
		if err := o.applyFixes(paths); err != nil {
			return err
		}
	}
	b, err := o.examine(paths)
	if err != nil {
		return err
	}
	if err := o.applyBaseline(b, paths); err != nil {
		return err
	}
	var p *plan.Plan
	if o.output != "" {
		if p, err = o.makePlan(b); err != nil {
			return err
		}
	}
	switch err := o.print(b); {
	case err != nil:
		return err
	case o.fails(b.findings):
		return errReported
	case p != nil:
		return writePlan(o.output, p)
	}
	return nil
}

// examine checks what the paths and the flags select.
func (o *buildOptions) examine(paths []string) (*build, error) {
	w, err := newWorkspace(&o.inputs)
	if err != nil {
		return nil, err
	}
	b := &build{workspace: w}
	if b.Selection, err = o.selection(w, paths); err != nil {
		return nil, err
	}
	b.findings.Dir = w.dir
	// A comment in a file that others share may serve a stack that is not checked now.
	asked := map[string]bool{}
	for _, u := range b.Units {
		u.Backend = cmp.Or(o.backend, u.Backend)
		asked[u.Path] = true
	}
	b.results = analyzer.CheckAll(b.Units, analyzer.Options{Backends: supportFor(b.Units...)})
	for _, r := range b.results {
		b.findings.Graphs = append(b.findings.Graphs, r.Graph)
		b.findings.Omitted = append(b.findings.Omitted, r.Unit.Findings...)
	}
	b.findings.List = analyzer.Combine(b.results, func(file string) bool { return o.isWhole(paths) || asked[file] })
	if b.Files+b.Skipped > 0 {
		b.notes = append(b.notes, fmt.Sprintf("%s checked, %d skipped", report.Count(b.Files, "file"), b.Skipped))
	}
	return b, nil
}

func (o *buildOptions) isWhole(paths []string) bool { return len(paths) == 0 && o.stack == "" }

func (o *buildOptions) selection(w *workspace, paths []string) (project.Selection, error) {
	switch folders := slices.ContainsFunc(paths, isFolder); {
	case slices.Contains(paths, ""):
		return project.Selection{}, usagef("a PATH is empty")
	case o.stack != "" && len(paths) > 0:
		return project.Selection{}, usagef("--stack names a stack of hotc.yaml, and takes no PATH")
	case o.stack != "":
		return o.stacks("")
	case o.inputs.given() && (folders || len(paths) == 0):
		return project.Selection{}, usagef("environments and parameters are for a stack: name its template, or give --stack NAME")
	case o.inputs.given() || len(paths) == 1 && isPlan(paths[0]):
		return o.stacks(paths...)
	case len(paths) == 1 && !folders:
		return w.selectFile(paths[0]), nil
	}
	return w.selectPaths(paths), nil
}

// stacks makes a stack of each path with the inputs from the flags.
func (o *buildOptions) stacks(paths ...string) (project.Selection, error) {
	var selection project.Selection
	for _, path := range paths {
		s, err := loadStack(o.stack, path, &o.inputs)
		if err != nil {
			return selection, err
		}
		selection.Units = append(selection.Units, s.Unit)
	}
	return selection, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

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
	p, warnings := plan.New(b.results[slices.Index(b.Units, u)].Graph)
	p.Setup, p.HotcVersion = u.Setup, version()
	// Settings and comments apply to these as to any finding.
	settled := analyzer.Check(&check.Unit{Kind: check.File, Program: u.Program, Findings: warnings, Setup: u.Setup}, analyzer.Options{})
	b.findings.List = ir.Merge(b.findings.List, settled.Diagnostics)
	return p, nil
}

func (o *buildOptions) fails(f report.Findings) bool {
	return f.Tally(ir.Error) > 0 || o.strict && f.Tally(ir.Warning) > 0
}

func (o *buildOptions) print(b *build) error {
	switch o.format {
	case formatJSON:
		return report.WriteJSON(os.Stdout, struct {
			Diagnostics []report.Diagnostic `json:"diagnostics"`
		}{b.findings.JSON()})
	case formatSARIF:
		return report.WriteSARIF(os.Stdout, b.findings, version())
	}
	mildest := ir.Warning
	if o.info {
		mildest = ir.Info
	}
	return show(os.Stdout, func(p *report.Printer) {
		if o.format == formatGitHub {
			p.Annotations(b.findings, mildest)
		} else {
			p.Diagnostics(b.findings, mildest)
		}
		p.Summary(b.findings, mildest, b.notes...)
	})
}
