// Package starter writes a project's first hotc.yaml. It pairs each root template
// with the environments that seem meant for it, and checks every guess, since a
// wrong one would give false errors.
package starter

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// maxTried bounds the environments that are tried with one template.
const maxTried = 16

// A Stack is a template with environments, by their absolute paths.
type Stack struct {
	Template     string
	Environments []string
	Fault        string // the rule of its first error, or "" if it has none
	// Doubtful is set if its errors may come of a wrong guess, and not of its files.
	Doubtful bool
}

// Guess returns one stack or more for each template that no other file uses.
func Guess(p *project.Project) []Stack {
	g := guesser{Project: p, environments: map[string]*ir.Environment{}, rootsIn: map[string][]string{}}
	used := map[string]bool{}
	for _, name := range p.Files(input.Environment) {
		program, _ := p.Compiler().CompileEnvironment(name)
		g.names, g.environments[name] = append(g.names, name), &program.Environment
		for file := range program.Modules {
			used[file] = true
		}
	}
	templates := p.Files(input.Template)
	for _, name := range templates {
		for _, file := range p.Compiler().Document(name, input.Template).Module.Links {
			used[file] = true
		}
	}
	roots := slices.DeleteFunc(templates, func(name string) bool { return used[name] })
	for _, name := range roots {
		g.rootsIn[path.Dir(name)] = append(g.rootsIn[path.Dir(name)], name)
	}
	return collect.Flat(roots, g.stacksOf)
}

type guesser struct {
	*project.Project

	names        []string // of the environments, in order
	environments map[string]*ir.Environment
	rootsIn      map[string][]string // by folder
}

// stacksOf takes an environment that is named after another template only if
// nothing else works.
func (g *guesser) stacksOf(template string) []Stack {
	related := g.related(template)
	own := slices.DeleteFunc(slices.Clone(related), func(name string) bool { return g.isForAnother(template, name) })
	stacks := g.combine(template, own)
	if slices.ContainsFunc(stacks, func(s Stack) bool { return !s.Doubtful }) {
		return stacks
	}
	if len(own) < len(related) {
		if borrowed := collect.Where(g.combine(template, related), isSound); len(borrowed) > 0 {
			return borrowed
		}
	}
	bare := g.try(template, nil)
	if bare[0].Fault == rulename.UnknownType {
		if mapped := g.withOnlyRegistry(template); mapped != nil {
			return mapped
		}
	}
	if isSound(bare[0]) || len(stacks) == 0 {
		return append(bare, stacks...)
	}
	return stacks
}

// withOnlyRegistry returns the stack with the project's only environment that maps one of a
// template's types, wherever that lies. It is nil if there is no such stack, or if it has errors.
func (g *guesser) withOnlyRegistry(template string) []Stack {
	program, _ := g.Compiler().Compile(compiler.Inputs{Template: template})
	types := typesOf(program)
	names := collect.Where(g.names, func(name string) bool { return mapsAny(g.environments[name].Registry, types) })
	if len(names) != 1 {
		return nil
	}
	if stacks := g.try(template, names); isSound(stacks[0]) {
		return stacks
	}
	return nil
}

func isSound(s Stack) bool { return s.Fault == "" }

// isForAnother reports whether an environment is named after another root in a
// template's folder. Of web and web-ha, web-ha-env is named after the longer.
func (g *guesser) isForAnother(template, environment string) bool {
	match := func(root string) int {
		if strings.Contains(stem(environment), stem(root)) {
			return len(stem(root))
		}
		return 0
	}
	return slices.ContainsFunc(g.rootsIn[path.Dir(template)], func(root string) bool { return match(root) > match(template) })
}

// combine returns the stacks of the first guess in which one works, or else of the first
// guess. It takes environments that each work by themselves for alternatives, such as
// staging and production. One that has only a registry may serve them all.
func (g *guesser) combine(template string, related []string) []Stack {
	var registries, values []string
	for _, name := range related {
		if env := g.environments[name]; len(env.Parameters)+len(env.Defaults) == 0 {
			registries = append(registries, name)
		} else {
			values = append(values, name)
		}
	}
	var common []string
	if len(registries) == 1 {
		common = registries
	}
	guesses := [][][]string{each(common, values), each(nil, related), {slices.Concat(registries, values)}}
	var first []Stack
	for _, sets := range guesses {
		stacks := g.try(template, slices.DeleteFunc(sets, func(set []string) bool { return len(set) == 0 })...)
		// A registry that works without the values would hide what is wrong with them.
		if slices.ContainsFunc(stacks, isSound) || len(first) == 0 && slices.ContainsFunc(stacks, func(s Stack) bool { return !s.Doubtful }) {
			return stacks
		}
		if len(first) == 0 {
			first = stacks
		}
	}
	return first
}

func each(common, names []string) [][]string {
	return collect.Map(names, func(name string) []string { return append(slices.Clip(common), name) })
}

// try checks the template with each set of environments, in parallel.
func (g *guesser) try(template string, sets ...[]string) []Stack {
	return parallel.Map(sets, func(environments []string) Stack {
		s := Stack{Template: template, Environments: environments}
		found := analyzer.Check(g.Compile(compiler.Inputs{Template: template, Environments: environments}), analyzer.Options{}).Diagnostics
		if found = inspect.Errors(found); len(found) > 0 {
			s.Fault, s.Doubtful = found[0].Rule, !slices.ContainsFunc(found, s.isSureOf)
		}
		return s
	})
}

// isSureOf reports whether an error holds even if the stack needs one more environment.
func (s Stack) isSureOf(d ir.Diagnostic) bool {
	isNamesake := slices.ContainsFunc(s.Environments, func(name string) bool { return stem(name) == stem(s.Template) })
	switch d.Rule {
	case rulename.UnknownType, rulename.MissingProperty:
		return false
	case rulename.UnknownParameter: // or the environment is for another template
		return isNamesake
	}
	inEnvironment := func(at ir.Span) bool { return at.IsValid() && slices.Contains(s.Environments, at.File.Name()) }
	return isNamesake || inEnvironment(d.Span) || slices.ContainsFunc(d.Related, func(r ir.Related) bool { return inEnvironment(r.Span) })
}

// related returns the environments near a template that have its name or map one of its
// types, or that set one of its parameters and can be meant for no other.
func (g *guesser) related(template string) []string {
	program, _ := g.Compiler().Compile(compiler.Inputs{Template: template})
	types := typesOf(program)
	var related []string
	for _, name := range g.names {
		env := g.environments[name]
		isNamesake := stem(name) == stem(template)
		if len(related) >= maxTried && !isNamesake || !g.isNear(template, name) {
			continue
		}
		sets := slices.ContainsFunc(slices.Concat(env.Parameters, env.Defaults), func(b *ir.Binding) bool { return program.Root.Parameter(b.Name) != nil })
		meant := len(g.rootsIn[path.Dir(template)]) == 1 || strings.Contains(stem(name), stem(template))
		if isNamesake || sets && meant || mapsAny(env.Registry, types) {
			related = append(related, name)
		}
	}
	return related
}

// isNear is true in the template's folder, and in a folder below or beside it
// that has no root template of its own.
func (g *guesser) isNear(template, environment string) bool {
	home := path.Dir(template)
	for dir := path.Dir(environment); dir != home; dir = path.Dir(dir) {
		if len(g.rootsIn[dir]) > 0 || dir == g.Dir() && dir != path.Dir(home) || dir == path.Dir(dir) {
			return false
		}
		if dir == path.Dir(home) {
			break
		}
	}
	return true
}

// typesOf returns whatever the program has under a key "type", each name once.
func typesOf(program *ir.Program) []string {
	var types []string
	for _, m := range program.Modules {
		m.Document.Walk(func(e *ir.Expr) bool {
			if name, isType := e.Get("type").Text(); isType {
				types = append(types, name)
			}
			return true
		})
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func mapsAny(registry ir.Registry, types []string) bool {
	return slices.ContainsFunc(registry.Mappings, func(m *ir.Mapping) bool {
		return slices.ContainsFunc(types, func(name string) bool { return bind.Applies(m, name) })
	})
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
