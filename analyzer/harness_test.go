package analyzer_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/txtar"
	"gopkg.in/yaml.v3"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	projects "github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan"
	"github.com/hotc-project/hotc/runtime/openstack"
)

// A project is the files of a case or of a page's example, as if they lay in /.
type project struct{ *txtar.Archive }

func (p project) ReadFile(name string) ([]byte, error) {
	for _, f := range p.Files {
		if "/"+f.Name == name {
			return f.Data, nil
		}
		if strings.HasPrefix("/"+f.Name, name+"/") {
			return nil, errors.New("it is a folder")
		}
	}
	return nil, fs.ErrNotExist
}

// arguments returns those of the line in the comment that starts with "hotc
// build", or with "hotc apply" for the checks before a run. Without one, they name
// main.yaml with each env*.yaml and target.yaml.
func (p project) arguments() []string {
	for line := range strings.Lines(string(p.Comment)) {
		if strings.HasPrefix(line, "hotc build ") || strings.HasPrefix(line, "hotc apply ") {
			return strings.Fields(line)[2:]
		}
	}
	args := []string{"main.yaml"}
	for _, f := range p.Files {
		if isEnvironment, _ := path.Match("env*.yaml", f.Name); isEnvironment {
			args = append(args, "-e", f.Name)
		} else if f.Name == "target.yaml" {
			args = append(args, "--target", f.Name)
		}
	}
	return args
}

// build runs the compiler, the evaluator and every rule, as hotc build does.
func (p project) build(t *testing.T) []ir.Diagnostic {
	t.Helper()
	if strings.TrimSpace(string(p.Comment)) == "hotc build" {
		return p.buildAll(t)
	}
	flags := pflag.NewFlagSet("hotc build", pflag.ContinueOnError)
	environments := flags.StringArrayP("environment", "e", nil, "")
	parameters := flags.StringArrayP("parameter", "P", nil, "")
	output := flags.StringP("output", "o", "", "")
	target, backend := flags.String("target", "", ""), flags.String("backend", "", "")
	stack := flags.String("stack", "", "")
	if err := flags.Parse(p.arguments()); err != nil {
		t.Fatal(err)
	}

	inputs := compiler.Inputs{Template: "/" + flags.Arg(0)}
	for _, name := range *environments {
		inputs.Environments = append(inputs.Environments, "/"+name)
	}
	for _, argument := range *parameters {
		name, value, _ := strings.Cut(argument, "=")
		inputs.Parameters = append(inputs.Parameters, &ir.Binding{Name: name, Value: ir.String(value)})
	}
	config := analyzer.Config{Backend: p.backend(t, *backend)}
	if *target != "" {
		p.decode(t, *target, &config.Target)
	}

	config.Extra = p.policies(*stack != "")
	program, compiled := compiler.New(p).Compile(inputs)
	graph, evaluated := eval.Instantiate(program, eval.Options{Target: config.Target, StackName: *stack, RequireValues: *stack != ""})
	var planned []ir.Diagnostic
	if *output != "" {
		_, planned = plan.New(graph)
	}
	return analyzer.Run(graph, config, slices.Concat(compiled, evaluated, planned)...)
}

// buildAll checks the files as a project, as hotc build does with no path.
func (p project) buildAll(t *testing.T) []ir.Diagnostic {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(p.Archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	units := projects.Open(compiler.Disk(), filepath.ToSlash(dir), projects.Options{}).Select().Units
	return analyzer.Combine(analyzer.CheckAll(units, analyzer.Options{}), func(string) bool { return true })
}

// backend returns a real backend's data, or that in a file of the case.
func (p project) backend(t *testing.T, name string) (b *catalog.Backend) {
	t.Helper()
	switch name {
	case "":
	case "sim", "heat":
		b = &catalog.Backend{Name: name}
	case "openstack":
		b = new(openstack.Support())
	default:
		p.decode(t, name, &b)
	}
	return b
}

// decode reads a YAML file into a value that has JSON's tags.
func (p project) decode(t *testing.T, name string, into any) {
	t.Helper()
	var tree any
	data, err := p.ReadFile("/" + name)
	if err == nil {
		err = yaml.Unmarshal(data, &tree)
	}
	if err == nil {
		data, err = json.Marshal(tree)
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// describe returns all that a diagnostic says, on one line.
func describe(d ir.Diagnostic) string {
	parts := []string{d.Span.String() + ": " + d.Severity.String() + "[" + d.Rule + "]: " + d.Message, d.Label}
	for _, r := range d.Related {
		parts = append(parts, r.Span.String()+": "+r.Message)
	}
	parts = append(parts, d.Effect, d.Help)
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " | ")
}
