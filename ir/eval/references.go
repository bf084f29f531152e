package eval

import (
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

func (f frame) getResource(e *ir.Expr, ref *ir.ResourceRef) ir.Value {
	// In an output, Heat looks the resource up only when it evaluates it.
	step := function.Linked
	if f.reach == function.Validated {
		step = function.Evaluated
	}
	name, _ := f.naming(ref.Args, func() bool { return true })
	n, instead := f.node(name, ref.Resource, ref.Args.Span, step)
	if n == nil {
		return instead
	}
	f.link(n, ir.UsesReference, e.Span, "")
	return f.reference(n).Via(e.Span, nil)
}

// node finds a resource by name, or faster by the declaration that the binder has found. Without one it returns the value to go on with.
func (f frame) node(name ir.Value, bound *ir.Resource, at ir.Span, step function.Stage) (*node, ir.Value) {
	s := f.stack
	f.unit.sawNode = true
	var n *node
	if bound != nil && bound.Position < len(s.order) && s.order[bound.Position].Resource == bound {
		n = s.order[bound.Position]
	} else {
		n = s.named(name.Text())
	}
	if n != nil && f.mode != placeholders {
		s.run.trace.addNode(n)
	}
	switch {
	case name.IsHole():
		return nil, ir.Derived(ir.AnyType.Plain(), name)
	case name.Kind() != ir.StringKind:
		return nil, f.fail(step, ir.Errorf(ruleFunction, at, "a resource's name is needed here, not %s", describe(name)))
	case n == nil && s.module.isIncomplete():
		return nil, ir.Poison()
	case n == nil:
		return nil, f.fail(step, s.unknownResource(name, at))
	case n.Guard.Truth() == ir.No && f.mode != noValues:
		return nil, f.fail(step, n.usedWhenAbsent(at))
	case n.always != nil && f.always.And(n.always.Not()).Possible() == ir.Yes:
		f.warn(n.usedWhenAbsent(at))
	}
	return n, ir.Null()
}

func (n *node) usedWhenAbsent(at ir.Span) ir.Diagnostic {
	return ir.Errorf(ruleConditionalReference, at, "resource %q is used here even when its condition is false", n.name()).
		Also(n.Resource.Condition.Place(), "it exists only if this holds").
		Helpf("give the user the same condition, or wrap the use in an if")
}

func (s *Stack) unknownResource(name ir.Value, at ir.Span) ir.Diagnostic {
	d := ir.Errorf(rulename.UnknownResource, at, "there is no resource %s", name)
	if s.module.parameters[name.Text()] != nil {
		return d.Helpf("%s is a parameter: use get_param", name)
	}
	return suggest(d, name, s.hintNames(s.run))
}

// link records an edge. They are taken from the placeholder pass alone.
func (f frame) link(to *node, reason ir.Reason, at ir.Span, detail string) {
	if f.mode == placeholders {
		f.unit.edges = append(f.unit.edges, ir.Edge{To: to.Node, Reason: reason, Span: at, Detail: detail, Guard: f.guard})
	}
}

// reference returns what get_resource gives for a node.
func (f frame) reference(n *node) ir.Value {
	switch {
	case f.mode == placeholders:
		return n.placeholder()
	case n.opaque():
		return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address})
	case n.Provider != nil && n.Provider.Output(bind.StackID) != nil:
		if f.mode == noValues || n.child == nil {
			return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address})
		}
		// Heat falls back on the ARN when this output fails.
		if out := n.child.output(bind.StackID); !out.value.IsPoisoned() || f.stack.run.building() {
			return out.value
		}
	}
	v := ir.Reference(n.Address)
	if view := f.view(); view != nil {
		v = view.Reference(n.Node)
	} else if id := n.idType(); id != nil {
		v = ir.TypedReference(n.Address, id)
	}
	return v.SecretIf(types.IsSecret(n.Type, ""))
}

// stackID is the type of a provider template's reference, which ends in its stack's id.
var stackID = &ir.Type{Kind: ir.StringType, Constraints: []ir.Constraint{inspect.AtLeast(len(trait.SampleID))}}

// idType returns what is known of the node's reference, or nil.
func (n *node) idType() *ir.Type {
	switch {
	case n.Resource.ExternalID != nil:
		return nil
	case n.Provider != nil:
		return stackID
	case n.kind.Placeholder:
		return nil
	}
	return types.ID(n.Type)
}

// placeholder returns what get_resource gives in Heat before the node exists.
func (n *node) placeholder() ir.Value {
	switch early := types.EarlyID(n.Type); {
	case n.opaque():
		return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address})
	case early == trait.NullID && !n.kind.Placeholder:
		return ir.Null()
	case early == trait.WordNone:
		return ir.String("None")
	}
	return ir.String(n.name())
}

const writePathOut = "files are gathered before anything is evaluated: write the path out, and choose between files with if"

// namesURL reports whether the client sends a file under a name that a computed path could have.
func (m *module) namesURL() bool {
	for path := range m.Links {
		if strings.Contains(path, "://") {
			return true
		}
	}
	return false
}

func (f frame) getFile(e, arg *ir.Expr) ir.Value {
	path, at := f.value(arg), arg.Span
	switch {
	case path.IsPoisoned():
		return path
	case path.IsHole():
		d := ir.Errorf(rulename.MissingFile, at, "get_file cannot read a file whose path is computed").Helpf(writePathOut)
		if !f.stack.module.namesURL() {
			return f.fail(function.Evaluated, d)
		}
		f.warn(d)
		return ir.Derived(ir.StringType.Plain(), path).At(e.Span)
	case path.Kind() != ir.StringKind:
		return f.fail(function.Evaluated, ir.Errorf(ruleFunction, at, "get_file takes a path, not %s", describe(path)))
	}
	// The client replaces a written path by its URL, and Heat knows files by that.
	key, linked := f.stack.module.Links[path.Text()]
	if _, written := arg.Text(); !linked || !written && !strings.Contains(path.Text(), "://") {
		d := ir.Errorf(rulename.MissingFile, at, "get_file cannot read %s, since the path is computed", path)
		return f.fail(function.Evaluated, d.Helpf(writePathOut))
	}
	text, read := f.stack.run.program.Data[key]
	if !read { // remote or missing, which the compiler has reported
		return ir.Unknown(ir.StringType.Plain()).At(e.Span)
	}
	f.stack.run.do(readFile{e.Span, key})
	return ir.String(text).At(e.Span).SecretIf(f.stack.run.program.Secrets.Files[key])
}
