package parameter

import (
	_ "embed"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var (
	//go:embed unused-parameter.md
	unusedParameterPage string
	//go:embed parameter-not-passed.md
	notPassedPage string
)

var unusedParameter = &rule.Rule{
	Name:     "unused-parameter",
	Summary:  "a parameter that its template never reads",
	Severity: ir.Info,
	Page:     unusedParameterPage,
	Run: func(pass *rule.Pass) {
		for _, t := range calls.Templates.Of(pass) {
			for _, p := range unread(t) {
				pass.Report(nil, pass.Findingf(p.NameSpan, "parameter %q is never read", p.Name))
			}
		}
	},
}

var notPassed = &rule.Rule{
	Name:     "parameter-not-passed",
	Summary:  "a parameter that a nested template has too, and that is never handed to it",
	Severity: ir.Warning,
	Page:     notPassedPage,
	Run:      findNotPassed,
}

func unread(t *calls.Template) []*ir.Parameter {
	read := t.Reads()
	var found []*ir.Parameter
	for _, p := range t.Parameters {
		if read != nil && !read[p.Name] {
			found = append(found, p)
		}
	}
	return found
}

func findNotPassed(pass *rule.Pass) {
	templates := calls.Templates.Of(pass)
	byModule := make(map[*ir.Module]*calls.Template, len(templates))
	for _, t := range templates {
		byModule[t.Module] = t
	}
	defaults := byName(pass.Graph.Program.Environment.Defaults)
	for _, t := range templates {
		for _, p := range unread(t) {
			if defaults[p.Name] != nil { // it reaches the child by itself
				continue
			}
			for _, s := range t.Stacks {
				reportNotPassed(pass, s, p, byModule)
			}
		}
	}
}

func reportNotPassed(pass *rule.Pass, s *ir.Stack, p *ir.Parameter, templates map[*ir.Module]*calls.Template) {
	value := s.Parameters.Get(p.Name)
	for _, n := range s.Nodes {
		if n.Provider == nil && n.Child != nil && len(n.Child.Nodes) > 0 {
			n = n.Child.Nodes[0] // a group's members are alike
		}
		child := templates[n.Provider]
		if child == nil || n.Child == nil || n.Given.Kind() != ir.MapKind {
			continue
		}
		own := child.Parameter(p.Name)
		if _, given := n.Given.Lookup(p.Name); given || own == nil || own.Default == nil || !child.Reads()[p.Name] {
			continue
		}
		d := pass.Findingf(p.NameSpan, "parameter %q is never read, and the nested template uses its own default for it", p.Name)
		d = d.Also(n.Resource.NameSpan, "it is not passed here").Also(own.Default.Span, "so this default applies")
		if value.IsKnown() && ir.Equal(value, n.Child.Parameters.Get(p.Name)) && p.Body.Span.Contains(value.Origin()) {
			d = d.AtMost(ir.Info) // two equal defaults, which parameter_defaults would change together
		}
		pass.Report(n, d.Helpf("add %s: {get_param: %s} to the properties", p.Name, p.Name))
	}
}
