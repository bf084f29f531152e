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
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// maxTried bounds the environments that are tried with one template.
const maxTried = 16

// A Stack is a template with environments, by their absolute paths.
type Stack struct {
	Template     string
	Environments []string
	Fault        string // the rule of its first error, or "" if it has none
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
	if len(stacks) == 0 && len(own) < len(related) {
		stacks = g.combine(template, related)
	}
	if len(stacks) == 0 {
		return g.try(template, nil)
	}
	return stacks
}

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

// combine returns the stacks without a fault. It takes environments that each work
// by themselves for alternatives, such as staging and production. One that has
// only a registry may serve them all.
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
	var tried []Stack
	for _, sets := range guesses {
		stacks := g.try(template, slices.DeleteFunc(sets, func(set []string) bool {
			return slices.ContainsFunc(tried, func(s Stack) bool { return slices.Equal(s.Environments, set) })
		})...)
		tried = append(tried, stacks...)
		if stacks = slices.DeleteFunc(stacks, func(s Stack) bool { return s.Fault != "" }); len(stacks) > 0 {
			return stacks
		}
	}
	return nil
}

func each(common, names []string) [][]string {
	return collect.Map(names, func(name string) []string { return append(slices.Clip(common), name) })
}

// try checks the template with each set of environments, in parallel.
func (g *guesser) try(template string, sets ...[]string) []Stack {
	return parallel.Map(sets, func(environments []string) Stack {
		unit := g.Compile(compiler.Inputs{Template: template, Environments: environments})
		return Stack{Template: template, Environments: environments, Fault: firstFault(unit)}
	})
}

func firstFault(u *check.Unit) string {
	found := analyzer.Check(u, analyzer.Options{}).Diagnostics
	return collect.First(found, func(d ir.Diagnostic) bool { return d.Severity == ir.Error }).Rule
}

// related returns the environments near a template that map one of its types, or
// that set one of its parameters and can be meant for no other.
func (g *guesser) related(template string) []string {
	program, _ := g.Compiler().Compile(compiler.Inputs{Template: template})
	types := typesOf(program)
	var related []string
	for _, name := range g.names {
		env := g.environments[name]
		if len(related) == maxTried || !g.isNear(template, name) {
			continue
		}
		sets := slices.ContainsFunc(slices.Concat(env.Parameters, env.Defaults), func(b *ir.Binding) bool { return program.Root.Parameter(b.Name) != nil })
		meant := len(g.rootsIn[path.Dir(template)]) == 1 || strings.Contains(stem(name), stem(template))
		if sets && meant || mapsAny(env.Registry, types) {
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
