package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// An OS::Heat::Stack has Heat's API make a root stack of a text (RemoteStack.handle_create). That stack gets the
// files and the environment as they are at the resource, and its parameters as a client would send them.

// readTemplate finds the module of such a node, and marks what goes to its hidden parameters before any message can show it.
// Any other node may pass a template on to such a one.
func (n *node) readTemplate() {
	key := n.traits().Heat.Template
	if key == "" && n.stack.run.program.Secrets.InTexts {
		n.Given = withTemplatesHidden(n.Given)
	}
	if key == "" || n.external {
		return
	}
	if n.template = n.stack.run.templateOf(n.Given.Get(key), n.Place(key)); n.template == nil {
		return
	}
	for _, p := range n.template.Parameters {
		given := n.Given.Get(heat.StackParameters)
		if v, has := given.Lookup(p.Name); has && p.Hidden {
			n.Given = n.Given.With(heat.StackParameters, given.With(p.Name, v.Secret()).Like(given))
		}
	}
}

// withTemplatesHidden marks the texts of templates that hold a secret.
func withTemplatesHidden(v ir.Value) ir.Value {
	if slices.ContainsFunc(v.Parts(), func(part ir.Value) bool { return bind.HoldsSecret(part.Text()) }) {
		return v.Secret()
	}
	if v.IsHole() {
		return v
	}
	return v.MapChildren(withTemplatesHidden)
}

// hideUnexpanded marks the secrets of such a node that has no stack of its own in the graph, since a preview then shows its properties.
func (n *node) hideUnexpanded() {
	key := n.traits().Heat.Template
	if key == "" || n.child != nil {
		return
	}
	text, given := n.Properties.Get(key), n.Properties.Get(heat.StackParameters)
	hides := slices.ContainsFunc(text.Parts(), func(part ir.Value) bool { return bind.MentionsHidden(part.Text()) })
	if n.template != nil && !n.template.Broken {
		hides = slices.ContainsFunc(n.template.Parameters, func(p *ir.Parameter) bool { return p.Hidden && p.Default.Data().Truthy() })
	}
	hide := func(property string, v ir.Value) {
		n.Given, n.Properties = n.Given.With(property, v), n.Properties.With(property, v)
	}
	if hides {
		hide(key, text.Secret())
	}
	if n.template != nil {
		return
	}
	n.stack.run.learn(lookedAt{}) // any template of the program may hide one of the names
	for _, e := range given.Entries() {
		if slices.ContainsFunc(n.stack.run.program.Secrets.Parameters[e.Key], func(part ir.SecretPart) bool { return part.Key == "" }) {
			given = given.With(e.Key, e.Value.Secret())
			hide(heat.StackParameters, given)
		}
	}
}

func (n *node) expandTemplate(f frame) {
	r := n.stack.run
	switch {
	case r.options.Expands == nil && heat.Elsewhere(n.Properties, r.options.Region) != "":
		n.checkArguments(f)
		return
	case r.options.Expands != nil && !r.options.Expands(n.Node, n.template):
		return
	case n.template.Broken:
		f.failAll(n.template.Faults)
		return
	case n.Exists == ir.No && r.isReached(n.template), n.Exists == ir.Maybe && isInside(n.Node, n.template), !n.mayNest(f):
		return // as for a provider template
	}
	given := n.Properties.Get(heat.StackParameters)
	n.checkArguments(f)
	child := r.newStack(n, n.template, n.stack.registry)
	child.bind(func(p *ir.Parameter) (ir.Value, bool) {
		if n.Exists == ir.No || given.IsHole() {
			return ir.Derived(p.Type, given).At(n.Resource.NameSpan).SecretIf(p.Hidden), true
		}
		v := given.Get(p.Name)
		return v, !v.IsNull()
	})
	child.declare()
}

// checkArguments reports the values that the template has no parameter for, or else the parameters that have no value.
func (n *node) checkArguments(f frame) {
	given := n.Properties.Get(heat.StackParameters)
	if !n.checkParameterNames(f, given) || n.Exists == ir.No || given.IsHole() {
		return
	}
	for _, p := range n.template.Parameters {
		if given.Get(p.Name).IsNull() && p.Default == nil && n.stack.run.defaultFor(p.Name) == nil {
			n.reportUnset(f, p)
		}
	}
}

// checkParameterNames reports the values that the template has no parameter for, and whether there are none.
func (n *node) checkParameterNames(f frame, given ir.Value) (sound bool) {
	inside := n.stack.run.module(n.template)
	strays := collect.Where(given.Keys(), func(name string) bool { return inside.parameters[name] == nil && !inside.isIncomplete() })
	for _, name := range strays {
		at := n.Place(heat.StackParameters)
		if pair := n.Resource.Properties.Get(heat.StackParameters).Pair(name); pair != nil {
			at = pair.KeySpan
		}
		d := ir.Errorf(rulename.UnknownParameter, at, "a value is given for %s, but the stack's template has no such parameter", ir.String(name).SecretIf(given.IsWhollySecret()))
		f.fail(function.Evaluated, d.Suggest(name, hintNames(n.stack.run, inside.parameters)))
	}
	return len(strays) == 0
}

func (n *node) reportUnset(f frame, p *ir.Parameter) {
	r := n.stack.run
	d := ir.Errorf(rulename.MissingParameter, n.Place(heat.StackParameters), "%q gives its template no value for the parameter %q", n.name(), p.Name).
		Also(p.NameSpan, "it is declared here, with no default").Helpf("add it under parameters, or give it under parameter_defaults")
	switch {
	case r.program.Environment.Partial:
	case p.Hidden && !r.options.RequireValues: // it may come at apply
		f.warn(d)
	default:
		f.fail(function.Evaluated, d)
	}
}

// faults returns those of the stack's module, which were judged for a provider template.
// A root differs in one thing: Heat ignores the stray keys of an output that has a value.
func (s *Stack) faults() []ir.Diagnostic {
	if !s.isRoot() || s.run.program.Modules[s.module.File.Name()] != s.module.Module {
		return s.module.Faults
	}
	keys := map[ir.Span]bool{}
	for _, o := range s.module.Outputs {
		for _, pair := range o.Body.Entries() {
			keys[pair.KeySpan] = o.Value.Kind != ir.BadExpr
		}
	}
	return collect.Map(s.module.Faults, func(d ir.Diagnostic) ir.Diagnostic {
		if keys[d.Span] {
			return d.AtMost(ir.Warning)
		}
		return d
	})
}

// stackOutputs answers for the attribute outputs. Heat's API gives null for one that fails, so no reader fails with it.
func (f frame) stackOutputs(n *node, q request) ir.Value {
	inside := n.child.module
	output := func(name string) ir.Entry {
		v := n.child.output(name).value
		if v.IsPoisoned() && !f.stack.run.building() {
			v = ir.Null()
		}
		return ir.Entry{Key: name, Value: v}
	}
	switch {
	case len(q.path) > 0 && inside.outputs[q.path[0].Text()] != nil:
		return f.attributePath(output(q.path[0].Text()).Value, q.path[1:], q.call)
	case inside.isIncomplete():
		return n.unknown(q.name.Text())
	case len(q.path) == 0 || q.path[0].IsHole():
		return f.attributePath(ir.Map(collect.Map(inside.Outputs, func(o *ir.Output) ir.Entry { return output(o.Name) })...), q.path, q.call)
	}
	d := ir.Warningf(rulename.MissingPath, q.path[0].Origin().Or(q.at), "the template of %q has no output %s", n.name(), q.path[0])
	d.Effect = "the result is null, with no error"
	known := hintNames(f.stack.run, inside.outputs)
	if len(known) > 0 {
		d = d.Helpf("it has %s", phrase.List(slices.Sorted(slices.Values(known))))
	}
	f.warn(suggest(d, q.path[0], known))
	return ir.Null()
}
