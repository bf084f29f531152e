package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// supply takes a plan's program after more parameters were bound to it, and
// returns it with those that are meant for a withheld parameter_defaults value
// put there. That lets a flag give any secret that the plan requires, even one
// that only nested stacks read.
func supply(planned, bound *ir.Program) *ir.Program {
	wanted := map[string]bool{}
	for _, b := range planned.Environment.Defaults {
		wanted[b.Name] = !b.Value.IsKnown()
	}
	// The root had a value of its own, which may differ from that of the others.
	for _, b := range planned.Environment.Parameters {
		delete(wanted, b.Name)
	}

	program := *bound
	env := &program.Environment
	env.Parameters, env.Defaults = nil, slices.Clone(env.Defaults)
	for _, b := range bound.Environment.Parameters {
		i := -1
		if wanted[b.Name] && !b.Value.IsNull() {
			i = slices.IndexFunc(env.Defaults, func(d *ir.Binding) bool { return d.Name == b.Name })
		}
		if i >= 0 && (!env.Defaults[i].Value.IsKnown() || !b.NameSpan.IsValid()) {
			overridden := slices.Concat(env.Defaults[i].Overridden, env.Defaults[i:i+1], b.Overridden)
			env.Defaults[i] = &ir.Binding{Name: b.Name, NameSpan: b.NameSpan, Value: b.Value, Overridden: overridden}
			if program.Root.Parameter(b.Name) == nil {
				continue
			}
		}
		env.Parameters = append(env.Parameters, b)
	}
	return &program
}
