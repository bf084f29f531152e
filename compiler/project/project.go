// Package project turns a folder of files into the units that the analyzer
// checks. It reads hotc.yaml and the target, finds templates and environments
// by their content, and works out how to check those that no stack reaches.
//
// All names are absolute, slash-separated paths, as the compiler's are.
package project

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/internal/config"
	"github.com/hotc-project/hotc/compiler/internal/form"
	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
)

// ConfigName is the name of a project's configuration file.
const ConfigName = config.Name

// ConfigSchema returns the JSON Schema of hotc.yaml.
func ConfigSchema() []byte { return config.Form().Schema(ConfigName) }

// TargetSchema returns the JSON Schema of a target file.
func TargetSchema() []byte { return config.TargetForm().Schema("hotc target") }

// Find returns the folder of the project that a file or a folder belongs to: that
// of the nearest hotc.yaml in its repository, else the repository, else the
// working directory if it lies there, else its own.
func Find(source compiler.Source, name, workingDir string) string {
	if !survey.IsFolder(source, name) {
		name = path.Dir(name)
	}
	for dir := name; ; dir = path.Dir(dir) {
		if survey.Exists(source, path.Join(dir, ConfigName)) || survey.Exists(source, path.Join(dir, ".git")) {
			return dir
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	if _, inside := survey.Below(workingDir, name); inside && workingDir != "" {
		return workingDir
	}
	return name
}

// Options take the place of what hotc.yaml says.
type Options struct {
	Target  string // the path of a target file
	Backend string
}

// A Project is a folder with its hotc.yaml, if it has one. It reads each file
// when it is first needed, and once. It is safe for concurrent use.
type Project struct {
	dir      string
	source   compiler.Source
	options  Options
	compiler *compiler.Compiler

	mutex    sync.Mutex
	settings *settings
	listing  *survey.Listing
	facts    map[string]*survey.Facts
	index    *index
}

// Open returns the project in a folder. Folders are listed by the source's
// method ReadDir if it has one, and else on disk.
func Open(source compiler.Source, dir string, options Options) *Project {
	return &Project{dir: dir, source: source, options: options, compiler: compiler.New(source), facts: map[string]*survey.Facts{}}
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return p.dir }

// Compiler returns the compiler that holds the project's parsed files.
func (p *Project) Compiler() *compiler.Compiler { return p.compiler }

// Forget drops what is known of a file that was changed, made or deleted.
func (p *Project) Forget(name string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.compiler.Forget(name)
	delete(p.facts, name)
	p.index = nil
	if s := p.settings; s != nil && (name == path.Join(p.dir, ConfigName) || name == s.targetPath) {
		p.settings, p.listing = nil, nil
	}
	// An edit leaves the list of files as it is, and anything else may change it.
	if p.listing != nil && (!survey.IsCandidate(name) || !slices.Contains(p.listing.Files, name) || !survey.Exists(p.source, name)) {
		p.listing = nil
	}
}

// Setup returns what hotc.yaml and the options say of every unit, and the
// mistakes in that file and in the target.
func (p *Project) Setup() (check.Setup, []ir.Diagnostic) {
	s := p.configured()
	return s.setup, s.findings
}

// settings are what hotc.yaml and the target say.
type settings struct {
	*config.Config
	setup      check.Setup
	targetPath string
	findings   []ir.Diagnostic
}

func (p *Project) configured() *settings {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.settings == nil {
		p.settings = p.readSettings()
	}
	return p.settings
}

func (p *Project) readSettings() *settings {
	s, name := &settings{Config: &config.Config{}}, path.Join(p.dir, ConfigName)
	if content, err := p.source.ReadFile(name); err == nil {
		s.Config, s.findings = config.Read(name, content)
	} else if !errors.Is(err, fs.ErrNotExist) {
		s.Broken, s.findings = true, []ir.Diagnostic{p.unreadable("configuration", check.Text{Value: name}, err)}
	}
	s.setup = check.Setup{Backend: s.Backend, Settings: s.Settings, Policies: s.Policies}
	if p.options.Backend != "" {
		s.setup.Backend = p.options.Backend
	}
	target := s.Target
	if p.options.Target != "" {
		target = check.Text{Value: p.options.Target}
	}
	if s.targetPath = target.Value; s.targetPath != "" {
		var findings []ir.Diagnostic
		s.setup.Target, findings = p.readTarget(target)
		s.findings = append(s.findings, findings...)
	}
	s.setup.Catalog, s.findings = catalog.For(s.setup.Target), ir.Merge(s.findings)
	return s
}

// ReadTarget reads a target file. With a mistake in it, the target is nil.
func ReadTarget(source compiler.Source, name string) (*catalog.Target, []ir.Diagnostic) {
	return Open(source, path.Dir(name), Options{}).readTarget(check.Text{Value: name})
}

func (p *Project) readTarget(name check.Text) (*catalog.Target, []ir.Diagnostic) {
	content, err := p.source.ReadFile(name.Value)
	if err != nil {
		return nil, []ir.Diagnostic{p.unreadable("target", name, err)}
	}
	return config.ReadTarget(name.Value, content)
}

// unreadable is the error for a file that hotc.yaml or a flag names.
func (p *Project) unreadable(kind string, name check.Text, err error) ir.Diagnostic {
	at, base := name.Span.Or(ir.Span{File: ir.NewFile(name.Value, "")}), path.Base(name.Value)
	if errors.Is(err, fs.ErrNotExist) {
		names, _ := survey.Names(p.source, path.Dir(name.Value))
		return ir.Errorf(form.Rule, at, "there is no %s %q", kind, base).Suggest(base, names)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return ir.Errorf(form.Rule, at, "cannot read the %s %q: %v", kind, base, err)
}
