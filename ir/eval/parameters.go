package eval

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// An argument is a parameter's converted value, with what was wrong with it.
type argument struct {
	value  ir.Value
	isSet  bool // of a default: there is one
	faults []ir.Diagnostic
	ifUsed []ir.Diagnostic // of a default: custom constraints apply only when it is used
	doubts []ir.Diagnostic // of a default that Heat may never look at
}

// bindRoot gives the root stack its parameters from the environment.
func (s *Stack) bindRoot() {
	r := s.run
	given := ir.ByName(r.program.Environment.Parameters)
	s.checkGivenNames()
	s.bind(func(p *ir.Parameter) (ir.Value, bool) {
		b := given[p.Name]
		if b == nil || b.Value.IsNull() {
			return ir.Null(), false
		}
		return r.bound(b, p), true
	})
}

// bind sets every parameter: to what is given, else to its default.
func (s *Stack) bind(given func(*ir.Parameter) (ir.Value, bool)) {
	f := s.frame(s.address(), actual, function.Evaluated)
	entries, defaults := make([]ir.Entry, len(s.module.Parameters)), s.run.defaultsOf(s.module, s.isRoot())
	for i, p := range s.module.Parameters {
		// Heat checks the default even when it is not used.
		arg := defaults[i]
		for _, d := range arg.doubts {
			s.run.add(d.AtMost(ir.Warning), "")
		}
		if v, ok := given(p); ok {
			f.failAll(arg.faults)
			arg = s.run.convert(p, v)
		} else if !arg.isSet {
			arg.value = s.unset(p)
		}
		f.failAll(arg.faults)
		f.failAll(arg.ifUsed)
		s.checkAtHand(p, arg.value)
		entries[i] = ir.Entry{Key: p.Name, Value: arg.value}
	}
	s.record.Parameters = ir.Map(entries...)
}

func (f frame) failAll(faults []ir.Diagnostic) {
	for _, d := range faults {
		f.fail(function.Evaluated, d)
	}
}

// unset returns the value of a parameter that has none. In a nested stack the
// missing property has been reported.
func (s *Stack) unset(p *ir.Parameter) ir.Value {
	if s.record.Parent != nil && s.run.options.RequireValues {
		return ir.Poison()
	}
	return s.run.steady(unknownParameter(p), "parameter "+p.Name)
}

func unknownParameter(p *ir.Parameter) ir.Value {
	return ir.Unknown(p.Type, ir.Source{Name: p.Name}).At(p.NameSpan).SecretIf(p.Hidden)
}

// checkAtHand demands a value for a root parameter, and for a secret that a plan
// left out of parameter_defaults.
func (s *Stack) checkAtHand(p *ir.Parameter, v ir.Value) {
	if !s.run.options.RequireValues || v.Kind() != ir.UnknownKind || v.Origin() != p.NameSpan || s.record.Exists() == ir.No {
		return
	}
	d := ir.Errorf(rulename.MissingParameter, p.NameSpan, "parameter %q has no value", p.Name)
	s.run.add(d.Helpf("give it with -P %s=VALUE, or in an environment file", p.Name), "")
}

// defaultsOf returns the defaults of a module's parameters, which parameter_defaults replaces.
// They are worked out once for its root stacks, and once for the others.
func (r *run) defaultsOf(m *module, isRoot bool) []argument {
	kept := &m.providerDefaults
	if isRoot {
		kept = &m.rootDefaults
	}
	return kept.get(func() []argument {
		return collect.Map(m.Parameters, func(p *ir.Parameter) argument {
			b := r.defaultFor(p.Name)
			arg := r.convertDefault(p, b, isRoot)
			arg.isSet = b != nil || p.Default != nil
			return arg
		})
	})
}

// convertDefault follows Heat in which default must pass its constraints even
// when it is not used: the root template's own, but in a provider template the
// one from parameter_defaults.
func (r *run) convertDefault(p *ir.Parameter, replacement *ir.Binding, isRoot bool) argument {
	if faults := conform.Declaration(p.Type, r.catalog.CustomConstraints()); len(faults) > 0 {
		atConstraint := func(f conform.Fault) ir.Diagnostic { return diagnostic(f, f.Constraint.Span.Or(p.NameSpan)) }
		return argument{value: ir.Poison(), faults: collect.Map(faults, atConstraint)}
	}
	v := p.Default.Data().SecretIf(p.Hidden)
	checked := parameterFaults(p, conform.Default(p.Name, p.Type, v))
	doubts := r.checkDefaultsType(p, v)
	if replacement != nil {
		v = r.bound(replacement, p)
	}
	if replacement != nil && !isRoot {
		doubts = append(doubts, checked...)
		checked = parameterFaults(p, conform.Default(p.Name, p.Type, v))
	}
	if len(checked) > 0 {
		return argument{value: ir.Poison(), faults: checked, doubts: doubts}
	}
	converted, faults := conform.Parameter(p.Name, p.Type, v)
	return argument{value: converted, ifUsed: parameterFaults(p, faults), doubts: doubts}
}

// checkDefaultsType finds a default that fails as soon as no other value replaces it. An empty
// one is the usual way to ask for a value. Where the default is used, the error takes the warning's place.
func (r *run) checkDefaultsType(p *ir.Parameter, v ir.Value) []ir.Diagnostic {
	if !v.Truthy() || !r.building() {
		return nil
	}
	_, faults := conform.Parameter(p.Name, p.Type.Kind.Plain(), v)
	return parameterFaults(p, faults)
}

// bound returns the value that a binding gives a parameter.
func (r *run) bound(b *ir.Binding, p *ir.Parameter) ir.Value {
	if b.Pending && b.Value.IsHole() {
		return ir.Unknown(p.Type, ir.Source{Name: p.Name}).Signed(b.Value.Signature()).At(b.Value.Origin()).SecretIf(p.Hidden || r.secret[b] || b.Value.IsSecret())
	}
	if b.Value.Kind() == ir.UnknownKind {
		return unknownParameter(p).SecretIf(r.secret[b])
	}
	return b.Value.SecretIf(p.Hidden || r.secret[b])
}

func (r *run) convert(p *ir.Parameter, v ir.Value) argument {
	converted, faults := conform.Parameter(p.Name, p.Type, v.SecretIf(p.Hidden))
	return argument{value: converted, faults: parameterFaults(p, faults)}
}

// checkGivenNames reports values for parameters that the root template lacks.
// The compiler has removed those that Heat drops while it merges.
func (s *Stack) checkGivenNames() {
	for _, b := range s.run.program.Environment.Parameters {
		if s.module.parameters[b.Name] == nil && !s.module.isIncomplete() {
			at := b.NameSpan.Or(ir.Span{File: s.module.File})
			d := ir.Errorf(rulename.UnknownParameter, at, "a value is given for %q, but the template has no such parameter", b.Name)
			s.run.add(d.Suggest(b.Name, hintNames(s.run, s.module.parameters)), "")
		}
	}
}
