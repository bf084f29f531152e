package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// memberVersion is that of the template that Heat writes for a group's members.
const memberVersion = "2015-04-30"

// A module is an ir.Module with what a run works out once for all its uses.
type module struct {
	*ir.Module
	version    *versions.Version
	parameters map[string]*ir.Parameter
	conditions map[string]*ir.Condition
	outputs    map[string]*ir.Output

	positions       lazy[map[string]int] // of the resources
	outputPositions map[string]int

	declared       lazy[*ir.Type] // the parameters as properties
	schema         lazy[*ir.Type] // the same, under parameter_defaults
	selectorSchema lazy[*ir.Type] // the same, as a selector sees a library server

	rootDefaults, providerDefaults lazy[[]argument]
}

// A lazy value is worked out by the first lane that asks for it.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// module returns the run's record of m. The nil module is that of a group.
func (r *run) module(m *ir.Module) *module {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known := r.modules[m]; known != nil {
		return known
	}
	info := &module{Module: m}
	if m == nil {
		info.Module = &ir.Module{}
	}
	if info.version = versions.Of(info.Version); info.version == nil {
		info.version = versions.Of(memberVersion)
	}
	info.parameters = ir.ByName(info.Parameters)
	info.conditions = ir.ByName(info.Conditions)
	info.outputs = ir.ByName(info.Outputs)
	for i, o := range info.Outputs {
		collect.Put(&info.outputPositions, o.Name, i)
	}
	r.modules[m] = info
	return info
}

func (m *module) position(resource string) (int, bool) {
	i, declared := m.positions.get(func() map[string]int {
		all := make(map[string]int, len(m.Resources))
		for i, r := range m.Resources {
			all[r.Name] = i
		}
		return all
	})[resource]
	return i, declared
}

// isIncomplete reports whether a name that is not declared may have been lost to a
// mistake that has been reported.
func (m *module) isIncomplete() bool { return m.Broken || m.Partial }

func (m *module) asProperties() *ir.Type {
	return m.declared.get(func() *ir.Type { return conform.ProviderSchema(m.Module) })
}

// providerSchema returns a provider template's parameters as properties. One
// that parameter_defaults sets is not required, and a null there removes its default.
func (r *run) providerSchema(m *module) *ir.Type {
	if m.isIncomplete() {
		return nil
	}
	return m.schema.get(func() *ir.Type { return r.underDefaults(*m.asProperties()) })
}

func (r *run) underDefaults(schema ir.Type) *ir.Type {
	schema.Fields = slices.Clone(schema.Fields)
	for i, field := range schema.Fields {
		required := field.Required
		if b := r.defaults[field.Name]; b != nil {
			required = b.Value.IsNull()
		}
		if required = required && !r.program.Environment.Partial; required != field.Required {
			changed := *field
			changed.Required = required
			schema.Fields[i] = &changed
		}
	}
	return &schema
}

// defaultFor returns what parameter_defaults has for a name. Null is not given.
func (r *run) defaultFor(name string) *ir.Binding {
	if b := r.defaults[name]; b != nil && !b.Value.IsNull() {
		return b
	}
	return nil
}

// checkUnreachedModules reports the faults of templates that are loaded but
// that nothing uses, which Heat never meets.
func (r *run) checkUnreachedModules() {
	for _, m := range r.program.Modules {
		if !r.isReached(m) {
			for _, d := range m.Faults {
				r.add(d.AtMost(ir.Warning), "")
			}
		}
	}
}

func names[T any](m map[string]T) []string { return slices.Collect(maps.Keys(m)) }
