package eval_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

const header = "heat_template_version: 2021-04-16\n"

// files is a source that holds a stack under /stack.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	if text, ok := f[strings.TrimPrefix(name, "/stack/")]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// compile takes main.yaml for the root, and each env* file for an environment.
func (f files) compile(parameters ...*ir.Binding) (*ir.Program, []ir.Diagnostic) {
	inputs := compiler.Inputs{Template: "/stack/main.yaml", Parameters: parameters}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if strings.HasPrefix(name, "env") {
			inputs.Environments = append(inputs.Environments, "/stack/"+name)
		}
	}
	return compiler.New(f).Compile(inputs)
}

func (f files) build(parameters ...*ir.Binding) (*ir.Graph, []ir.Diagnostic) {
	program, early := f.compile(parameters...)
	graph, found := eval.Instantiate(program, eval.Options{})
	return graph, ir.Merge(early, found)
}

// world is a View in which every resource exists, and has its address for an id.
type world struct{}

func (world) Reference(n *ir.Node) ir.Value { return ir.String("id of " + string(n.Address)) }

func (world) Attribute(n *ir.Node, name string) ir.Value {
	if name == "show" {
		return ir.Null()
	}
	return ir.String(name + " of " + string(n.Address))
}

func (world) Nested(n *ir.Node) eval.Nested {
	return eval.Nested{Name: ir.String(n.Address.Name()), ID: ir.String("stack " + string(n.Address))}
}

// apply resolves a program as an engine does, and returns its outputs.
func apply(program *ir.Program, view eval.View) (ir.Value, []ir.Diagnostic) {
	root, found := eval.Start(program, eval.Options{StackName: "t", StackID: "id", ProjectID: "project", RequireValues: true}, view)
	if found = append(found, resolveAll(root)...); ir.HasErrors(found) {
		return ir.Null(), found
	}
	outputs, warnings := root.Outputs()
	return outputs, append(found, warnings...)
}

func resolveAll(s *eval.Stack) (found []ir.Diagnostic) {
	entered := map[*ir.Node]bool{}
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		if entered[n] {
			return
		}
		entered[n] = true
		for _, e := range n.Edges {
			visit(e.To)
		}
		child, faults := s.Resolve(n)
		if found = append(found, faults...); child != nil {
			found = append(found, resolveAll(child)...)
		}
	}
	for _, n := range s.Nodes() {
		visit(n)
	}
	return found
}

// describe writes all the texts of the diagnostics.
func describe(found []ir.Diagnostic) string {
	var b strings.Builder
	for _, d := range found {
		fmt.Fprintln(&b, d.Span, d.Severity, d.Rule, d.Message, d.Label, d.Effect, d.Help)
		for _, r := range d.Related {
			fmt.Fprintln(&b, " ", r.Span, r.Message)
		}
	}
	return b.String()
}
