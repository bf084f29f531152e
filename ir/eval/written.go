package eval

import "github.com/hotc-project/hotc/ir"

// hideWritten marks the secrets that are written in a resource which only hands them on, as an OS::Heat::Value or a group does.
func (n *node) hideWritten() {
	written := n.stack.run.written
	if len(written) == 0 || n.traits().Returns == "" && n.traits().Group == nil {
		return
	}
	has := false // the text is much smaller than the value can be
	n.Resource.Body.Walk(func(e *ir.Expr) bool {
		has = has || written[e.Span]
		return !has
	})
	var hide func(ir.Value) ir.Value
	hide = func(v ir.Value) ir.Value {
		if !v.IsHole() {
			v = v.MapChildren(hide)
		}
		return v.SecretIf(written[v.Origin()])
	}
	if has {
		n.Given = hide(n.Given)
	}
}
