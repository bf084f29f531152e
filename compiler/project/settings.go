package project

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/internal/config"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/form"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
)

// ConfigForm describes hotc.yaml, for hotc's own language server.
func ConfigForm() *form.Form { return config.Form() }

// Setup returns what hotc.yaml and the options say of every unit, and the
// mistakes in that file and in the target.
func (p *Project) Setup() (check.Setup, []ir.Diagnostic) {
	s := p.configured()
	return s.setup, slices.Clip(s.findings)
}

// settings are what hotc.yaml and the target say.
type settings struct {
	*config.Config
	setup      check.Setup
	targetPath string
	targets    map[string]ownTarget // of the stacks that name one, by its path
	positions  map[string]int       // of the stacks, by name
	lock       vendored.Lock
	places     link.Places
	findings   []ir.Diagnostic
}

// An ownTarget is a target that stacks have in place of the project's.
type ownTarget struct {
	target   *catalog.Target
	findings []ir.Diagnostic
}

// Deployment returns what hotc.yaml says of running a stack.
// With a mistake in the file it may have said more, and sure is false.
func (p *Project) Deployment(stack string) (d setup.Deployment, sure bool) {
	s := p.configured()
	entry, _ := s.stack(stack)
	return entry.Deployment, !s.Broken && !s.Faulty
}

func (s *settings) stack(name string) (config.Stack, bool) {
	i, ok := s.positions[name]
	if !ok {
		return config.Stack{}, false
	}
	return s.Stacks[i], true
}

func (p *Project) configured() *settings {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.settings == nil {
		p.settings = p.readSettings()
		p.place()
	}
	return p.settings
}

// place has the compiler read all files anew, if the project has other places for them or had.
func (p *Project) place() {
	s := p.settings
	hasPlaces := len(s.lock)+len(s.Search) > 0
	if hasPlaces || p.hadPlaces {
		p.compiler.SetPlaces(s.places)
		clear(p.facts)
		p.readings++
	}
	p.hadPlaces = hasPlaces
}

func (p *Project) readSettings() *settings {
	s, name := &settings{Config: &config.Config{}}, path.Join(p.dir, input.ConfigName)
	if content, err := p.source.ReadFile(name); err == nil {
		s.Config, s.findings = config.Read(name, content, p.options.Backends...)
	} else if !errors.Is(err, fs.ErrNotExist) {
		s.Broken, s.findings = true, []ir.Diagnostic{p.unreadable("configuration", setup.Text{Value: name}, err)}
	}
	if content, err := p.source.ReadFile(path.Join(p.dir, vendored.LockName)); err == nil {
		var findings []ir.Diagnostic
		s.lock, findings = config.ReadLock(path.Join(p.dir, vendored.LockName), content)
		s.findings = append(s.findings, findings...)
	}
	s.places = link.Places{Search: s.Search, Exists: func(name string) bool { return survey.Exists(p.source, name) }}.WithLock(p.dir, s.lock)
	if version, borrows := p.source.(interface{ Borrowed(name string) bool }); borrows {
		s.places.Borrowed = version.Borrowed
	}
	s.setup = check.Setup{Backend: s.Backend, Directives: setup.Directives{Settings: s.Settings, Policies: s.Policies}}
	target := s.Target
	if p.options.Target != "" {
		target = setup.Text{Value: p.options.Target}
	}
	if s.targetPath = target.Value; s.targetPath != "" {
		var findings []ir.Diagnostic
		s.setup.Target, findings = p.readTarget(target)
		s.findings = append(s.findings, findings...)
	}
	s.positions, s.targets = map[string]int{}, map[string]ownTarget{}
	for i, stack := range s.Stacks {
		s.positions[stack.Name.Value] = i
		if _, read := s.targets[stack.Target.Value]; !read && stack.Target.Value != "" && p.options.Target == "" {
			t, findings := p.readTarget(stack.Target)
			s.targets[stack.Target.Value] = ownTarget{schemas.WithTypes(t, p.options.Types), findings}
		}
	}
	s.setup.Target = schemas.WithTypes(s.setup.Target, p.options.Types)
	s.findings = firstOfEachKind(ir.Merge(s.findings), suppressions(s.Comments))
	return s
}

// firstOfEachKind cuts the findings about the settings short, since every unit carries them.
// It keeps all of a rule that a comment silences somewhere, or the first might be silenced and the rest lost.
func firstOfEachKind(findings []ir.Diagnostic, comments []setup.Suppression) []ir.Diagnostic {
	const most = 100
	type kind struct {
		rule     string
		severity ir.Severity
		file     *ir.File
	}
	counts, silenced := map[kind]int{}, collect.Set(collect.Map(comments, func(s setup.Suppression) string { return s.Rule }))
	return slices.DeleteFunc(findings, func(d ir.Diagnostic) bool {
		k := kind{d.Rule, d.Severity, d.Span.File}
		counts[k]++
		return counts[k] > most && !silenced[d.Rule]
	})
}

// reads reports whether the settings come from a file other than hotc.yaml.
func (s *settings) reads(name string) bool {
	_, own := s.targets[name]
	return own || name == s.targetPath || path.Base(name) == vendored.LockName
}

// ReadTarget reads a target file. With a mistake in it, the target is nil.
func ReadTarget(source compiler.Source, name string) (*catalog.Target, []ir.Diagnostic) {
	return Open(source, path.Dir(name), Options{}).readTarget(setup.Text{Value: name})
}

func (p *Project) readTarget(name setup.Text) (*catalog.Target, []ir.Diagnostic) {
	content, err := p.source.ReadFile(name.Value)
	if err != nil {
		return nil, []ir.Diagnostic{p.unreadable("target", name, err)}
	}
	return config.ReadTarget(name.Value, content)
}

// unreadable is the error for a file that hotc.yaml or a flag names.
func (p *Project) unreadable(kind string, name setup.Text, err error) ir.Diagnostic {
	at, base := name.Span.Or(ir.Span{File: ir.NewFile(name.Value, "")}), path.Base(name.Value)
	if errors.Is(err, fs.ErrNotExist) {
		names, _ := survey.Names(p.source, path.Dir(name.Value))
		return ir.Errorf(rulename.Config, at, "there is no %s %q", kind, base).Suggest(base, names)
	}
	return ir.Errorf(rulename.Config, at, "cannot read the %s %q: %v", kind, base, paths.Cause(err))
}
