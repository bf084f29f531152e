package heat

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	heattypes "github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
	"github.com/hotc-project/hotc/runtime/internal/secret"
)

// A job is a program made ready for one stack of Heat.
type job struct {
	runtime.ApplyRequest

	live     *stack
	options  eval.Options
	graph    *ir.Graph
	exposure *exposure // nil for a destroy
	bundle   *hot.Bundle
	barred   []ir.Diagnostic // why the bundle cannot be sent
	// kept names the hidden parameters whose values only Heat has, and is to keep.
	kept        []string
	otherFiles  map[string]bool  // by name, the user's files that Heat does not hold as they are
	sameLibrary bool             // Heat holds the library's files as they are
	rolling     map[ir.Span]bool // see hot.Options
}

func (b *backend) prepare(ctx context.Context, request runtime.ApplyRequest) (*job, error) {
	s, err := b.find(ctx, request.Stack)
	if err != nil {
		return nil, err
	}
	target := catalog.Target{}
	if request.Target != nil {
		target = *request.Target
	}
	if s.catalog = schemas.For(&target); s.id != "" {
		if err := s.readAll(ctx); err != nil {
			return nil, err
		}
	}
	if target.Defaults = s.note().defaults(); target.Defaults == (catalog.Defaults{}) {
		if target.Defaults, err = orchestration.Defaults(ctx, b.cloud); err != nil {
			return nil, err
		}
	}
	j := &job{ApplyRequest: request, live: s}
	s.catalog = schemas.For(&target)
	j.options = eval.Options{Target: &target, StackName: s.name, StackID: s.id, ProjectID: b.cloud.ProjectID}
	// What Heat holds of a stack is compared with the files that are sent, so only those are looked into.
	j.options.Expands = func(n *ir.Node, template *ir.Module) bool {
		return heattypes.Elsewhere(n.Properties, b.cloud.Region) == "" && request.Program.Modules[template.File.Name()] == template
	}
	graph, found := eval.Instantiate(request.Program, j.options)
	j.graph, j.exposure = graph, expose(graph)
	j.barred = j.pack()
	for _, b := range request.Program.Environment.Parameters {
		if _, held := s.environment.Get("parameters").Lookup(b.Name); held && b.Value.Kind() == ir.UnknownKind && !b.Pending {
			j.kept = append(j.kept, b.Name)
		}
	}
	j.barred = slices.Concat(j.barred, j.overLimits(found), j.fetches(), j.refuseStaleDefaults())
	return j, nil
}

// pack makes the bundle, and returns the reasons why it cannot be sent.
func (j *job) pack() (faults []ir.Diagnostic) {
	j.bundle, faults = hot.Request(j.graph, hot.Options{Defaults: j.options.Target.Defaults, Template: j.live.template, Files: j.live.files, Rolling: j.rolling})
	j.markSecrets()
	j.compareFiles()
	return faults
}

func (j *job) compareFiles() {
	j.otherFiles, j.sameLibrary = map[string]bool{}, true
	for key, name := range j.bundle.Names {
		text, sent := j.bundle.Files[name]
		switch held, ok := j.live.files.Lookup(name); {
		case !sent || ok && held.Text() == text:
		case strings.HasPrefix(key, library.Folder):
			j.sameLibrary = false
		case !ok || j.Program.Modules[key] == nil || asWrittenJSON(held.Text()) != asWrittenJSON(text):
			j.otherFiles[name] = true
		}
	}
}

// asWrittenJSON returns a template's text without the copies of metadata that the bundle adds.
func asWrittenJSON(text string) string {
	if template, err := ir.ParseJSON(text); err == nil {
		return hot.WithoutMetadata(template).PythonJSON()
	}
	return text
}

// overLimits holds the stack to the target's limits, of which Heat would meet some half way through.
func (j *job) overLimits(found []ir.Diagnostic) []ir.Diagnostic {
	faults := slices.DeleteFunc(found, func(d ir.Diagnostic) bool { return d.Rule != rulename.Limit || d.Severity != ir.Error })
	limit := j.options.Target.Limits.TemplateSize
	if limit == nil {
		return faults
	}
	for s := range j.graph.Stacks() {
		if s.Module == nil || s.Exists() != ir.Yes {
			continue
		}
		size := len(j.bundle.Files[j.bundle.Names[s.Module.File.Name()]])
		if s.Parent == nil {
			size = len(j.bundle.Template.PythonJSON())
		}
		if size > *limit {
			faults = append(faults, ir.Errorf("template-size", s.Module.File.Line(1), "as Heat is sent it the template has %d bytes, and the target allows %d", size, *limit).
				Helpf("move resources to nested templates, and long scripts to get_file"))
		}
	}
	return faults
}

// fetches refuses the templates that Heat would download, which nobody has checked.
func (j *job) fetches() (faults []ir.Diagnostic) {
	for n := range j.graph.Nodes() {
		if types.Of(n.Type).Heat.Fetches || n.Type == "" && n.Provider == nil && strings.Contains(n.Resource.Type, "://") {
			faults = append(faults, ir.Errorf(rulename.RemoteFile, n.Resource.TypeSpan.Or(n.Resource.NameSpan), "Heat would fetch the template of %q from a URL", n.Address).
				Helpf("keep a copy beside this template, and use its name as the type"))
		}
	}
	return faults
}

// differsIn reports whether a section of the environment gives a name another value.
// Heat does not show whether a hidden one is the same.
func (j *job) differsIn(section, name string) bool {
	before, after := j.live.environment.Get(section, name), j.bundle.Environment.Get(section, name)
	if section == "parameters" && slices.Contains(j.kept, name) || name == noteKey {
		return false
	}
	return !ir.Equal(before, after) && (before.Text() != heatMask || after.IsNull())
}

func (j *job) sameSection(section string) bool {
	names := slices.Concat(j.live.environment.Get(section).Keys(), j.bundle.Environment.Get(section).Keys())
	return !slices.ContainsFunc(names, func(name string) bool { return j.differsIn(section, name) })
}

// sameSurroundings reports whether Heat holds all that a nested stack inherits, as far as it shows that.
func (j *job) sameSurroundings() bool {
	return len(j.otherFiles) == 0 && j.sameSection("parameter_defaults") && ir.Equal(j.live.environment.Get("resource_registry"), j.sentRegistry())
}

// sentRegistry returns the bundle's registry as Heat will hold it.
func (j *job) sentRegistry() ir.Value {
	registry := j.bundle.Environment.Get("resource_registry")
	for _, e := range j.live.environment.Get("resource_registry").Entries() {
		// Heat maps each template that is named as a type to itself (ResourceRegistry.iterable_by).
		if _, sent := registry.Lookup(e.Key); !sent && e.Value.Text() == e.Key && bind.IsTemplate(e.Key) {
			registry = registry.With(e.Key, e.Value)
		}
	}
	if registry.Get("resources").IsNull() { // Heat adds it
		return registry.With("resources", ir.Map())
	}
	return registry
}

// same reports whether Heat holds the whole bundle, as far as it shows that.
func (j *job) same() bool {
	return j.sameSurroundings() && j.sameSection("parameters") && ir.Equal(j.live.template, j.bundle.Template)
}

// sentProgram returns the program as Heat sees it: get_file gives a template as it is sent, with its links rewritten.
func (j *job) sentProgram() *ir.Program {
	program := *j.Program
	program.Data = maps.Clone(program.Data)
	for key := range program.Data {
		program.Data[key] = j.bundle.Files[j.bundle.Names[key]]
	}
	return &program
}

// secrets returns all that the program has by itself.
func (j *job) secrets() secret.Set {
	var values []ir.Value
	for s := range j.graph.Stacks() {
		values = append(values, s.Parameters)
		for _, n := range s.Nodes {
			values = append(values, n.Given)
		}
	}
	for _, b := range bind.SecretBindings(j.graph.Program) {
		values = append(values, b.Value.Secret())
	}
	return secret.In(values...)
}

func (j *job) newRedactor() *redactor {
	return &redactor{stack: j.live, secrets: j.secrets(), blind: len(j.kept) > 0}
}
