package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan"
)

// A source is a compiled stack, from a template or from a plan, with what it is
// to be checked against.
type source struct {
	program     *ir.Program
	diagnostics []ir.Diagnostic
	backend     string // "" if none is chosen
	target      *catalog.Target
	dir         string // the working directory
}

// load compiles a template, or reads a plan and binds more parameters to it.
func load(path string, flags *inputFlags) (*source, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	inputs, err := flags.inputs(dir, path)
	if err != nil {
		return nil, err
	}
	s, c := &source{dir: dir}, compiler.New(compiler.Disk())
	switch p, err := readPlan(path); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case p != nil:
		s.backend, s.target = p.Backend, p.Target
		s.program, s.diagnostics = c.Bind(p.Program, inputs)
		s.program = p.Supply(s.program)
	default:
		s.program, s.diagnostics = c.Compile(inputs)
	}
	return s, nil
}

// readPlan returns nil for anything but a plan. The compiler says best what is
// wrong with a file that cannot be read.
func readPlan(path string) (*plan.Plan, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	defer f.Close()
	start := make([]byte, 256)
	n, _ := io.ReadFull(f, start)
	if !plan.Detect(start[:n]) {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return plan.Read(data)
}

// refuseRemote makes errors of the warnings about files at URLs, without which
// a stack can be checked but not run.
func (s *source) refuseRemote() {
	for i := range s.diagnostics {
		if d := &s.diagnostics[i]; d.Rule == "remote-file" {
			d.Severity = ir.Error
		}
	}
}

// check instantiates the stack and runs every rule on it.
func (s *source) check(options eval.Options) (*ir.Graph, report.Findings) {
	options.Catalog, options.Target = catalog.For(s.target), s.target
	graph, found := eval.Instantiate(s.program, options)
	config := analyzer.Config{Catalog: options.Catalog, Target: s.target}
	if b := backendNamed(s.backend); b != nil {
		config.Backend = new(b.support())
	}
	list := analyzer.Run(graph, config, slices.Concat(s.diagnostics, found)...)
	return graph, report.Findings{List: list, Graphs: []*ir.Graph{graph}, Dir: s.dir}
}
