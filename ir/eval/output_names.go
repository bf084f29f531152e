package eval

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

// Heat only validates an output, but to do so it works out which resources and attributes the
// output reads. So it does evaluate the arguments of get_resource and get_attr, with placeholders.

// naming evaluates such an argument. matters says whether Heat refuses the stack if that fails.
func (f frame) naming(arg *ir.Expr, matters func() bool) (ir.Value, ir.Truth) {
	before := len(f.unit.faults)
	v, there := f.item(arg)
	if faults := f.unit.faults[before:]; len(faults) > 0 && f.reach == function.Validated && !f.unit.quiet && f.stack.run.building() {
		if f.stack.early(arg).IsPoisoned() && matters() {
			for _, d := range faults {
				f.stack.run.add(d, f.unit.owner)
			}
		}
	}
	return v, there
}

// early evaluates an expression with placeholders, and reports nothing.
func (s *Stack) early(e *ir.Expr) ir.Value {
	f := s.frame(s.address(), placeholders, function.Evaluated)
	f.unit.quiet = true
	return f.value(e)
}

// isRead reports whether some get_attr with sound arguments may read an attribute. Heat drops one whose
// path fails, and then refuses it as unknown, unless another has made it known.
func (s *Stack) isRead(resource, attribute ir.Value) bool {
	if s.readAttributes == nil {
		s.readAttributes = map[[2]string]bool{}
		for _, e := range s.module.Calls {
			if ref, is := e.Term.(*ir.AttributeRef); is {
				if args := s.early(ref.Args); !args.IsPoisoned() {
					names := append(collect.Map(args.Items(), ir.Value.Text), "", "")
					s.readAttributes[[2]string(names)] = true
				}
			}
		}
	}
	read, name := s.readAttributes, resource.Text() // "" stands for any
	return name == "" || attribute.Text() == "" ||
		read[[2]string{name, attribute.Text()}] || read[[2]string{name, ""}] || read[[2]string{"", attribute.Text()}] || read[[2]string{}]
}
