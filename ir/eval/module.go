package eval

import (
	"maps"
	"slices"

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

	declared       *ir.Type                // the parameters as properties
	schema         *ir.Type                // the same, under parameter_defaults
	selectorSchema *ir.Type                // the same, as a selector sees a library server
	defaults       map[defaultKey]argument // converted
	reached        bool                    // some stack was made of it
}

// module returns the run's record of m. The nil module is that of a group.
func (r *run) module(m *ir.Module) *module {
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
	r.modules[m] = info
	return info
}

// isIncomplete reports whether a name that is not declared may have been lost to a
// mistake that has been reported.
func (m *module) isIncomplete() bool { return m.Broken || m.Partial }

func (m *module) asProperties() *ir.Type {
	if m.declared == nil {
		m.declared = conform.ProviderSchema(m.Module)
	}
	return m.declared
}

// providerSchema returns a provider template's parameters as properties. One
// that parameter_defaults sets is not required, and a null there removes its default.
func (r *run) providerSchema(m *module) *ir.Type {
	if m.schema != nil || m.isIncomplete() {
		return m.schema
	}
	schema := *m.asProperties()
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
	m.schema = &schema
	return m.schema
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
		if info := r.modules[m]; info == nil || !info.reached {
			for _, d := range m.Faults {
				r.add(d.AtMost(ir.Warning), "")
			}
		}
	}
}

func names[T any](m map[string]T) []string { return slices.Collect(maps.Keys(m)) }
