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
	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan"
	"github.com/hotc-project/hotc/runtime/openstack"
)

// A fixture is the files of a case or of a page's example, as if they lay in /.
type fixture struct{ *txtar.Archive }

func (p fixture) ReadFile(name string) ([]byte, error) {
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
func (p fixture) arguments() []string {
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
func (p fixture) build(t *testing.T) []ir.Diagnostic {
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
	var settings project.Options
	if *target != "" {
		settings.Target = "/" + *target
	}
	u := project.Open(p, "/", settings).Compile(inputs)
	options := analyzer.Options{Eval: eval.Options{StackName: *stack, RequireValues: *stack != ""}}
	if b := p.backend(t, *backend); b != nil {
		u.Backend, options.Backends = b.Name, []catalog.Backend{*b}
	}
	result := analyzer.Check(u, options)
	if *output == "" {
		return result.Diagnostics
	}
	_, planned := plan.New(result.Graph, u.Setup)
	return ir.Merge(result.Diagnostics, planned)
}

// buildAll checks the files as a project, as hotc build does with no path.
func (p fixture) buildAll(t *testing.T) []ir.Diagnostic {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(p.Archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	units := project.Open(compiler.Disk(), filepath.ToSlash(dir), project.Options{}).Select().Units
	return analyzer.Combine(analyzer.CheckAll(units, analyzer.Options{}), nil)
}

// backend returns a real backend's data, or that in a file of the case.
func (p fixture) backend(t *testing.T, name string) (b *catalog.Backend) {
	t.Helper()
	switch name {
	case "":
	case "sim", "heat":
		b = &catalog.Backend{Name: name, UsesHeat: name == "heat"}
	case "openstack":
		b = new(openstack.Support())
	default:
		p.decode(t, name, &b)
	}
	return b
}

// decode reads a YAML file into a value that has JSON's tags.
func (p fixture) decode(t *testing.T, name string, into any) {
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

// rule returns the built-in rule of that name, or that of a policy in the case's
// hotc.yaml, or nil.
func (p fixture) rule(name string) *rule.Rule {
	setup, _ := project.Open(p, "/", project.Options{}).Setup()
	for _, stated := range setup.Policies {
		if stated.Name.Value == name {
			return &rule.Rule{Name: name, Severity: stated.Severity}
		}
	}
	return builtIn(name)
}

func builtIn(name string) *rule.Rule {
	return collect.First(analyzer.Rules(), func(r *rule.Rule) bool { return r.Name == name })
}
