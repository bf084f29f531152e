package certain

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// names are those that the authors of a project have chosen.
type names struct {
	templates  map[string]bool        // the files
	declared   map[string]bool        // parameters, resources, conditions and outputs
	provided   map[string]bool        // the types that are mapped, and the parameters and outputs of provider templates
	wildcards  map[string]*ir.Mapping // by their names
	given      map[string]bool        // what environments give a value
	wanted     map[string]bool        // the parameters that templates use and lack
	registries map[**ir.Mapping]int   // how much of each list has been learnt, since many programs share one
}

func newNames() names {
	return names{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]*ir.Mapping{}, map[string]bool{}, map[string]bool{}, map[**ir.Mapping]int{}}
}

func (n names) learn(program *ir.Program) {
	for file, m := range program.Modules {
		n.templates[file] = true
		offer := func(name string) { n.declared[name], n.provided[name] = true, n.provided[name] || m != program.Root }
		for _, p := range m.Parameters {
			offer(p.Name)
		}
		for _, o := range m.Outputs {
			offer(o.Name)
		}
		for _, r := range m.Resources {
			n.declared[r.Name] = true
		}
		for _, c := range m.Conditions {
			n.declared[c.Name] = true
		}
	}
	for _, b := range slices.Concat(program.Environment.Parameters, program.Environment.Defaults) {
		n.given[b.Name] = true
	}
	if mappings := program.Environment.Registry.Mappings; len(mappings) > 0 && n.registries[&mappings[0]] < len(mappings) {
		n.registries[&mappings[0]] = len(mappings)
		for _, m := range mappings {
			if n.provided[m.Name] = true; strings.HasSuffix(m.Name, "*") {
				n.wildcards[m.Name] = m
			}
		}
	}
}

func (n names) learnFindings(result analyzer.Result) {
	for _, d := range result.Diagnostics {
		if d.Rule == rulename.UnknownParameter && d.Span.IsValid() {
			into := n.given // Heat drops some values, so the program lacks them
			if n.templates[d.Span.File.Name()] {
				into = n.wanted
			}
			into[strings.Trim(d.Span.Text(), `"'`)] = true
		}
	}
}

// mayBeMeant reports whether a name that a rule would respell may be right as it is.
func (n names) mayBeMeant(rule, name, other string) bool {
	for _, m := range n.wildcards {
		if m.Name != name && bind.Applies(m, name) && !bind.Applies(m, other) {
			return true
		}
	}
	return n.isChosen(rule, name, other) &&
		(!spelling.IsMisspelling(name, other) || n.declared[name] || n.provided[name] || n.given[name] && n.wanted[name])
}

// isChosen tells the names of authors from the words of Heat and hotc, which are all known.
func (n names) isChosen(rule, name, other string) bool {
	switch rule {
	case rulename.UnknownParameter, rulename.UnknownResource, rulename.UnknownCondition, rulename.UnusedDefault, rulename.ParameterGroup,
		rulename.DeploymentInput, rulename.MissingPath, rulename.InvalidFunction:
		return true
	case rulename.UnknownAttribute:
		return n.declared[other] || n.provided[name]
	case rulename.UnknownProperty, rulename.UnknownType:
		return n.provided[other] || n.provided[name]
	}
	return false
}
