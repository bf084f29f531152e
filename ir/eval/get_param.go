package eval

import (
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

func (f frame) getParam(e *ir.Expr, ref *ir.ParameterRef) ir.Value {
	if ref.Parameter != nil && len(ref.Path) == 0 {
		return f.declaredParameter(ref.Parameter, e.Span)
	}
	// The name may be computed, even together with the path.
	name, path := f.value(ref.Args), []ir.Value(nil)
	if items := name.Items(); len(items) > 0 {
		name, path = items[0], items[1:]
	}
	switch {
	case name.IsHole():
		return ir.Derived(ir.AnyType.Plain(), name).At(e.Span)
	case name.Text() == "":
		return f.fail(function.Evaluated, ir.Errorf(ruleFunction, ref.Name.Span,
			"%s takes a parameter's name, or a list of a name and a path, not %s", ref.Function, describe(name)))
	}
	v := f.parameter(name, ref.Name.Span, e.Span)
	if len(path) == 0 {
		return v
	}
	return f.parameterPath(v, path, e)
}

func (f frame) declaredParameter(p *ir.Parameter, callAt ir.Span) ir.Value {
	if f.mode == noValues {
		return unknownParameter(p).Via(callAt, p)
	}
	return f.stack.record.Parameters.Get(p.Name).Via(callAt, p)
}

// parameter reads a parameter or a pseudo-parameter.
func (f frame) parameter(name ir.Value, nameAt, callAt ir.Span) ir.Value {
	s := f.stack
	if p := s.module.parameters[name.Text()]; p != nil {
		return f.declaredParameter(p, callAt).SecretIf(name.IsSecret())
	}
	pseudo := s.pseudoParameters()
	if v, ok := pseudo.Lookup(name.Text()); ok {
		if f.mode == noValues {
			v = ir.Unknown(v.Type())
		}
		return v.At(callAt)
	}
	if s.module.isIncomplete() {
		return ir.Poison()
	}
	d := ir.Errorf(rulename.UnknownParameter, nameAt, "there is no parameter %s", name)
	if s.named(name.Text()) != nil && s.module.version.IsHOT() && !f.inCondition {
		return f.fail(function.Evaluated, d.Helpf("%s is a resource: use get_resource", name))
	}
	known := append(hintNames(s.run, s.module.parameters), pseudo.Keys()...)
	if !s.module.version.IsHOT() {
		d.Message = "there is no parameter or resource " + name.String()
		known = append(known, s.hintNames(s.run)...)
	}
	return f.fail(function.Evaluated, suggest(d, name, known))
}

func (s *Stack) pseudoParameters() ir.Value {
	if s.module.version.IsHOT() {
		return ir.Map(
			ir.Entry{Key: "OS::stack_name", Value: s.identity.Name},
			ir.Entry{Key: "OS::stack_id", Value: s.identity.ID},
			ir.Entry{Key: "OS::project_id", Value: pseudo(s.run.options.ProjectID, "OS::project_id")})
	}
	arn := ir.Concat(ir.String("arn:openstack:heat::"), pseudo(s.run.options.ProjectID, "OS::project_id"),
		ir.String(":stacks/"), s.identity.Name, ir.String("/"), s.identity.ID)
	return ir.Map(
		ir.Entry{Key: "AWS::StackName", Value: s.identity.Name},
		ir.Entry{Key: "AWS::StackId", Value: arn},
		ir.Entry{Key: "AWS::Region", Value: ir.String("ap-southeast-1")}) // Heat has no other
}
