package planner

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// checkParameters compares the root stack's parameters with those of its last apply.
func (f *forecast) checkParameters(root *state.Record, instance *ir.Stack) {
	given := map[string]*ir.Binding{}
	for _, b := range f.Program.Environment.Parameters {
		if !b.Value.IsNull() {
			given[b.Name] = b
		}
	}
	var flags []ir.Entry
	for _, p := range f.Program.Root.Parameters {
		value := asGiven(p, instance.Parameters.Get(p.Name))
		switch b := given[p.Name]; {
		case b != nil && !b.NameSpan.IsValid():
			flags = append(flags, ir.Entry{Key: p.Name, Value: value})
		case b == nil && root != nil:
			if held, was := root.Stack.Flags.Lookup(p.Name); was && differs(held, value) != ir.No {
				f.faults = append(f.faults, omitted(p, held, value))
			}
		}
	}
	immutable, faults := Immutable(root, instance)
	f.Flags, f.faults = ir.Map(flags...), append(f.faults, faults...)
	f.HoldsSecrets = f.HoldsSecrets || f.Flags.IsSecret() || immutable.IsSecret()
}

// asGiven returns what gives a parameter this value again. Parsed JSON may be a
// string, which would be parsed once more, or null, which would be no value.
func asGiven(p *ir.Parameter, value ir.Value) ir.Value {
	if p.Type.Kind == ir.JSONType && (value.IsNull() || value.Text() != "") {
		return ir.String(value.PythonJSON()).SecretIf(value.IsSecret())
	}
	return value
}

func omitted(p *ir.Parameter, held, value ir.Value) ir.Diagnostic {
	d := ir.Errorf(RuleOmitted, p.NameSpan, "parameter %q is not given, so it would fall from %s to its default, %s", p.Name, held, value)
	if p.Hidden || held.IsSecret() || value.IsSecret() || !held.IsKnown() {
		d = ir.Errorf(RuleOmitted, p.NameSpan, "parameter %q is not given, so it would fall from the stack's value to its default", p.Name)
	}
	d.Effect = "all that is made from it would change"
	return d.Helpf("pass --existing to keep the stack's value, or give the one that you want with -P %s=VALUE", p.Name)
}

// Immutable returns the values of a stack's immutable parameters. It refuses a change
// to one that was immutable when the stack, which may be nil, was last applied.
func Immutable(stack *state.Record, instance *ir.Stack) (values ir.Value, faults []ir.Diagnostic) {
	if instance.Module == nil {
		return ir.Map(), nil
	}
	var before ir.Value
	if stack != nil {
		before = stack.Stack.Immutable.Value
	}
	var entries []ir.Entry
	for _, p := range instance.Module.Parameters {
		value := instance.Parameters.Get(p.Name)
		if old, was := before.Lookup(p.Name); was && differs(old, value) == ir.Yes {
			d := ir.Errorf(ruleImmutable, value.Origin().Or(p.NameSpan), "parameter %q is immutable, and the stack has it as %s", p.Name, old.SecretIf(p.Hidden || value.IsSecret()))
			if d.Span != p.NameSpan {
				d = d.Also(p.NameSpan, "declared here")
			}
			faults = append(faults, d.Helpf("restore the value, or make a new stack"))
		}
		if p.Immutable {
			entries = append(entries, ir.Entry{Key: p.Name, Value: value})
		}
	}
	return ir.Map(entries...), faults
}
