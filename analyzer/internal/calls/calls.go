// Package calls indexes the function calls in templates, for the rules that
// judge what is written rather than what it gives.
package calls

import (
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Template is a module that the stack uses, with its calls.
type Template struct {
	*ir.Module
	Stacks []*ir.Stack // its instances
	// Reads has the names of the parameters that it reads. It is nil when that
	// cannot be told, because a name is computed or lines were lost.
	Reads map[string]bool

	version    *catalog.Version
	calls      map[string][]*ir.Expr // the arguments, by function
	parameters map[string]*ir.Parameter
}

// Templates lists the modules that are instantiated, the root first.
var Templates = &rule.Fact[[]*Template]{Compute: func(pass *rule.Pass) []*Template {
	var all []*Template
	byModule := map[*ir.Module]*Template{}
	for s := range pass.Graph.Stacks() {
		if s.Module == nil || s.Module.Broken {
			continue
		}
		if byModule[s.Module] == nil {
			byModule[s.Module] = newTemplate(s.Module)
			all = append(all, byModule[s.Module])
		}
		byModule[s.Module].Stacks = append(byModule[s.Module].Stacks, s)
	}
	return all
}}

func newTemplate(m *ir.Module) *Template {
	t := &Template{Module: m, version: catalog.VersionOf(m.Version), calls: map[string][]*ir.Expr{}}
	t.parameters = make(map[string]*ir.Parameter, len(m.Parameters))
	for _, p := range m.Parameters {
		t.parameters[p.Name] = p
	}
	if t.version == nil {
		return t
	}
	note := func(e *ir.Expr) bool {
		if len(e.Pairs) == 1 && (t.version.Call(e) != nil || t.isComparison(e.Pairs[0].Key)) {
			t.calls[e.Pairs[0].Key] = append(t.calls[e.Pairs[0].Key], e.Pairs[0].Value)
		}
		return true
	}
	for _, c := range m.Conditions {
		c.Body.Walk(note)
	}
	for _, r := range m.Resources {
		r.Body.Walk(note)
	}
	for _, o := range m.Outputs {
		o.Body.Walk(note)
	}
	t.Reads = t.findReads()
	return t
}

func (t *Template) isComparison(key string) bool {
	return len(t.version.ConditionFunctions) > 0 && (key == "equals" || key == "Fn::Equals")
}

// Calls returns the arguments of every call of the functions.
func (t *Template) Calls(functions ...string) []*ir.Expr {
	var all []*ir.Expr
	for _, name := range functions {
		all = append(all, t.calls[name]...)
	}
	return all
}

// IsCall reports whether e calls a function.
func (t *Template) IsCall(e *ir.Expr) bool { return t.version != nil && t.version.Call(e) != nil }

// ParameterAt returns the parameter that e reads as a whole, or nil.
func (t *Template) ParameterAt(e *ir.Expr) *ir.Parameter {
	if !t.IsCall(e) || e.Pairs[0].Key != "get_param" && e.Pairs[0].Key != "Ref" {
		return nil
	}
	name, _ := e.Pairs[0].Value.Text()
	return t.parameters[name]
}

// ValuesAt returns what e gives in the template's stacks, if it reads a parameter
// or follows written keys into one. Values from one place come once.
func (t *Template) ValuesAt(e *ir.Expr) []ir.Value {
	var path []*ir.Expr
	if t.ParameterAt(e) != nil {
		path = []*ir.Expr{e.Pairs[0].Value}
	} else if t.IsCall(e) && e.Pairs[0].Key == "get_param" {
		path = e.Pairs[0].Value.Items
	}
	var values []ir.Value
	seen := map[ir.Span]bool{}
	for _, s := range t.Stacks {
		v := s.Parameters
		for _, step := range path {
			v = v.Get(step.Scalar.Text())
		}
		if len(path) > 0 && !v.IsNull() && !v.IsHole() && !seen[v.Origin()] {
			seen[v.Origin()], values = true, append(values, v)
		}
	}
	return values
}

func (t *Template) findReads() map[string]bool {
	if t.Partial {
		return nil
	}
	read := make(map[string]bool, len(t.Parameters))
	for _, args := range t.Calls("get_param", "Ref") {
		if len(args.Items) > 0 {
			args = args.Items[0]
		}
		name, written := args.Text()
		if !written {
			return nil
		}
		read[name] = true
	}
	return read
}
