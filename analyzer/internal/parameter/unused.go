package parameter

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Parameters.Define(rule.Rule{
	Name:     rulename.UnusedParameter,
	Summary:  "a parameter that its template never reads",
	Severity: ir.Info,
	Run: func(pass *rule.Pass) {
		for _, t := range calls.Templates.Of(pass) {
			for _, p := range usages.Of(t.Module).unread {
				pass.Report(nil, pass.Findingf(p.NameSpan, "parameter %q is never read", p.Name))
			}
		}
	},
})

var _ = builtin.Parameters.Define(rule.Rule{
	Name:     "parameter-not-passed",
	Summary:  "a parameter that a nested template has too, and that is never handed to it",
	Severity: ir.Warning,
	Run:      findNotPassed,
})

func findNotPassed(pass *rule.Pass) {
	defaults := ir.ByName(pass.Graph.Program.Environment.Defaults)
	for _, t := range calls.Templates.Of(pass) {
		if idle := byChildName(usages.Of(t.Module).unread); len(idle) > 0 {
			for _, s := range t.Stacks {
				for _, n := range s.Nodes {
					if n.Child != nil && n.Child.Module == nil && len(n.Child.Nodes) > 0 {
						n = n.Child.Nodes[0] // a group's members are alike
					}
					if n.Provider == nil || n.Child == nil || n.Given.Kind() != ir.MapKind {
						continue
					}
					left := collect.Where(usages.Of(n.Provider).optional, func(own *ir.Parameter) bool {
						_, given := n.Given.Lookup(own.Name)
						return !given && idle[own.Name] != nil && defaults[own.Name] == nil // parameter_defaults reach it by themselves
					})
					for _, own := range left {
						// To leave out one is a slip. Several are left to parameter_defaults.
						reportNotPassed(pass, s, n, idle[own.Name], own, len(defaults) > 0 || len(left) > 1)
					}
				}
			}
		}
	}
}

// byChildName indexes parameters by the names that a child may know them by:
// their own, and for db_size also size.
func byChildName(parameters []*ir.Parameter) map[string]*ir.Parameter {
	index := map[string]*ir.Parameter{}
	for _, p := range parameters {
		if _, rest, ok := strings.Cut(p.Name, "_"); ok && index[rest] == nil {
			index[rest] = p
		}
		index[p.Name] = p
	}
	return index
}

// reportNotPassed reports p, an unread parameter of s, whose namesake n leaves out. Where
// parameter_defaults is the habit, only a value that the root is given is surely lost.
func reportNotPassed(pass *rule.Pass, s *ir.Stack, n *ir.Node, p, own *ir.Parameter, isHabit bool) {
	value := s.Parameters.Get(p.Name)
	isSet := value.IsKnown() && !p.Body.Span.Contains(value.Origin())
	if p.Name != own.Name && !isSet {
		return
	}
	d := pass.Findingf(p.NameSpan, "parameter %q is never read, and the nested template uses its own default for it", p.Name)
	d = d.Also(n.Resource.NameSpan, "it is not passed here").Also(own.Default.Span, "so this default applies")
	if value.IsKnown() && !isSet && ir.Equal(value, n.Child.Parameters.Get(own.Name)) {
		d = d.AtMost(ir.Info) // two equal defaults, which parameter_defaults would change together
	}
	if isHabit && (!isSet || s.Parent != nil) {
		d = d.AtMost(ir.Info)
	}
	pass.Report(n, d.Helpf("add %s: {get_param: %s} to the properties", own.Name, p.Name))
}

// usage sorts a template's parameters. It has none when that cannot be told, because a name is computed or lines were lost.
type usage struct {
	unread   []*ir.Parameter
	optional []*ir.Parameter // read, and with a default
}

var usages = inspect.Ahead(&inspect.Written[usage]{Compute: func(m *ir.Module) (u usage) {
	read := reads(m)
	for _, p := range m.Parameters {
		if read != nil && !read[p.Name] {
			u.unread = append(u.unread, p)
		} else if read[p.Name] && p.Default != nil {
			u.optional = append(u.optional, p)
		}
	}
	return u
}})

func reads(m *ir.Module) map[string]bool {
	if m.Partial {
		return nil
	}
	read := make(map[string]bool, len(m.Parameters))
	for _, use := range m.Uses {
		if use.Kind == ir.ReadsParameter {
			name, written := use.Name.Text()
			if !written {
				return nil
			}
			read[name] = true
		}
	}
	return read
}
