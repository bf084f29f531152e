package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/plan"
	"github.com/hotc-project/hotc/runtime/heat"
)

type exportOptions struct {
	inputs               inputFlags
	stack, output        string
	secrets, allowErrors bool
}

func exportCommand() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export [PLAN|TEMPLATE] -o DIR",
		Short: "Write plain HOT that any Heat takes",
		Long: "Write a stack's templates, its files and one environment to a new folder, for\n" +
			"`openstack stack create`. Library types become files. If a target states the\n" +
			"cloud's default transports, they are written into the resources. Secrets from\n" +
			"flags and environments are left out.",
		Example: examples(
			"hotc export -e prod.yaml -o out main.yaml",
			"openstack stack create -t out/main.yaml -e out/environment.yaml web",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(_ *cobra.Command, args []string) error { return o.run(first(args)) },
	}
	o.inputs.add(cmd)
	addProjectStack(cmd, &o.stack, "export")
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write to `DIR`, which must be new or empty")
	flags.BoolVar(&o.secrets, "with-secrets", false, "write secrets into the environment too")
	flags.BoolVar(&o.allowErrors, "allow-errors", false, "export in spite of errors, if every file could be read")
	completeFlag(cmd, "output", folders)
	return cmd
}

func (o *exportOptions) run(path string) error {
	if o.output == "" {
		return usage.Errorf("name a folder with -o DIR")
	}
	if entries, _ := os.ReadDir(o.output); len(entries) > 0 {
		return usage.Errorf("-o %s is not empty: remove it, or name a new folder", o.output)
	}
	w, s, err := loadStack(o.stack, path, &o.inputs)
	if err != nil {
		return err
	}
	s.Backend = heat.Name
	checked := w.Check(s)[0]
	graph, findings := checked.Graph, w.findings(checked)
	planned, _ := plan.New(graph, s.Setup)
	exported := &ir.Graph{Program: planned.Program, Root: graph.Root}
	if o.secrets {
		exported = graph
	}
	var options hot.Options
	if s.Target != nil {
		options.Defaults = s.Target.Defaults
	}
	bundle, faults := hot.Export(exported, options)
	if blocking := inspect.Unrunnable(s.Findings); blocking != nil {
		faults = blocking
	}
	findings.List = ir.Merge(findings.List, faults, libraryFaults(graph, s.Directives))
	tell(func(p *report.Printer) { p.Diagnostics(findings, ir.Warning) })
	if ir.HasErrors(faults) || ir.HasErrors(findings.List) && !o.allowErrors {
		return errReported
	}
	return o.write(bundle, planned)
}

// libraryFaults returns what an apply on Heat would refuse in a new stack.
func libraryFaults(graph *ir.Graph, directives setup.Directives) []ir.Diagnostic {
	var defaults, garbled []ir.Diagnostic
	shared, assembler := inspect.SharedDefaults(graph.Program), userdata.Assembler{Graph: graph}
	for n := range graph.Nodes() {
		defaults, garbled = slices.AppendSeq(defaults, maps.Values(shared(n))), append(garbled, assembler.Garbled(n)...)
	}
	return ir.Merge(setup.Settle(directives, defaults), garbled)
}

func (o *exportOptions) write(b *hot.Bundle, planned *plan.Plan) error {
	environment := "environment.yaml"
	for _, taken := b.Files[environment]; taken; _, taken = b.Files[environment] {
		environment = "_" + environment
	}
	b.Files[environment] = hot.YAML(b.Environment)
	mode := planned.Mode() // a template may have a hidden default
	if o.secrets {
		mode = 0o600
	}
	for name, text := range b.Files {
		if err := writeNew(filepath.Join(o.output, filepath.FromSlash(name)), text, mode); err != nil {
			return fmt.Errorf("cannot write the export: %w", err)
		}
	}
	notef("wrote %s; to use it: openstack stack create -t %s -e %s NAME", o.output, filepath.Join(o.output, b.Root), filepath.Join(o.output, environment))
	if bootsFromLibrary(planned.Program) {
		notef("to update a stack that another release of hotc has made or exported, use `hotc apply --backend heat`, which keeps the library's servers")
	}
	if garbled := beyondBasicPlane(b.Environment); len(garbled) > 0 {
		notef("Heat 19 garbles a character beyond U+FFFF in an environment file: give %s with --parameter, or use `hotc apply --backend heat`", strings.Join(garbled, ", "))
	}
	var linked []string
	for _, l := range planned.Deployment.Links {
		linked = append(linked, l.Parameter.Value)
	}
	given := ir.ByName(slices.Concat(planned.Program.Environment.Parameters, planned.Program.Environment.Defaults))
	if lacking := slices.DeleteFunc(slices.Concat(planned.Required, linked), func(name string) bool {
		p := planned.Program.Root.Parameter(name)
		return p != nil && p.Default != nil && given[name] == nil && !slices.Contains(linked, name) || // the export has the default
			!b.Environment.Get("parameters", name).IsNull() || !b.Environment.Get("parameter_defaults", name).IsNull()
	}); len(lacking) > 0 {
		notef("give Heat a value for %s, in one more environment", strings.Join(lacking, ", "))
	}
	return nil
}

// beyondBasicPlane names the values that have such a character. The client writes it as a JSON surrogate pair, and Heat reads that as YAML.
func beyondBasicPlane(environment ir.Value) (names []string) {
	for _, e := range slices.Concat(environment.Get("parameters").Entries(), environment.Get("parameter_defaults").Entries()) {
		for v := range e.Value.Scalars() {
			if strings.ContainsFunc(v.Text(), func(r rune) bool { return utf16.RuneLen(r) > 1 }) {
				names = collect.Add(names, e.Key)
			}
		}
	}
	return names
}

func bootsFromLibrary(program *ir.Program) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(program.Data)), func(name string) bool { return strings.HasPrefix(name, library.Folder) })
}

func writeNew(path, text string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), os.ModePerm); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), mode)
}
