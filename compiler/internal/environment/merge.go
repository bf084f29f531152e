package environment

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/ir"
)

const (
	overwrite = "overwrite"
	merge     = "merge"
	deepMerge = "deep_merge"
)

var strategies = []string{overwrite, merge, deepMerge}

// maxHints keeps many unknown names from costing their square.
const maxHints = 100

// Declared holds all loaded templates, whose parameters decide how values merge.
type Declared struct {
	Modules []*ir.Module
	Partial bool // some templates or declarations could not be read
}

// parameters returns those whose names are wanted. Of two with one name, the later template's counts.
func (d Declared) parameters(isWanted func(name string) bool) map[string]*ir.Parameter {
	found := map[string]*ir.Parameter{}
	for _, m := range d.Modules {
		for _, p := range m.Parameters {
			if isWanted(p.Name) {
				found[p.Name] = p
			}
		}
	}
	return found
}

func anyName(string) bool { return true }

// A Section is a list of bindings with each name once.
type Section struct {
	Bindings []*ir.Binding
	index    map[string]int
}

// Get returns the binding of that name, or nil.
func (s *Section) Get(name string) *ir.Binding {
	if i, ok := s.index[name]; ok {
		return s.Bindings[i]
	}
	return nil
}

// Set adds a binding, which overrides an earlier one of its name. Neither is changed.
func (s *Section) Set(b *ir.Binding) {
	old := s.Get(b.Name)
	if old == nil {
		collect.Put(&s.index, b.Name, len(s.Bindings))
		s.Bindings = append(s.Bindings, b)
		return
	}
	earlier, later := *old, *b
	earlier.Overridden = nil
	later.Overridden = slices.Concat(old.Overridden, []*ir.Binding{&earlier}, b.Overridden)
	s.Bindings[s.index[b.Name]] = &later
}

// A choice is the strategy that the first file to set a parameter fixed for it.
type choice struct {
	strategy string
	span     ir.Span
}

type merger struct {
	shape.Findings
	declared Declared
	bound    map[string]*ir.Parameter // those that the files give a value
	chosen   map[string]choice
	// faulty holds the names that the client fails on before Heat can.
	faulty map[ir.Span]bool
}

// MergeValues merges the parameters and the parameter_defaults of the files in
// order (heat.common.environment_util). Unlike in Heat, flags beat every file.
func MergeValues(files []*File, flags []*ir.Binding, declared Declared) (parameters, defaults Section, findings []ir.Diagnostic) {
	names := map[string]bool{}
	for _, file := range files {
		for _, b := range slices.Concat(file.parameters, file.defaults) {
			names[b.Name] = true
		}
	}
	m := &merger{declared: declared, chosen: map[string]choice{}, faulty: map[ir.Span]bool{}}
	m.bound = declared.parameters(func(name string) bool { return names[name] })
	m.checkClientMerge(files)
	for _, file := range files {
		if file.document == nil {
			continue
		}
		for _, section := range file.document.Pairs {
			switch section.Key {
			case parametersKey:
				m.section(&parameters, file, file.parameters, len(flags)+len(parameters.Bindings) == 0, true)
			case defaultsKey:
				m.section(&defaults, file, file.defaults, len(defaults.Bindings) == 0, false)
			}
		}
	}
	for _, flag := range flags {
		parameters.Set(flag)
	}
	return parameters, defaults, m.Findings
}

// section merges one file's bindings. Heat takes the first ones as they are,
// and of later ones only those that have a value and are declared somewhere.
func (m *merger) section(into *Section, file *File, bindings []*ir.Binding, first, forRoot bool) {
	for _, b := range bindings {
		p := m.bound[b.Name]
		switch {
		case p != nil && !b.Value.IsNull():
			if strategy := m.strategy(file, b); !first && (strategy == merge || strategy == deepMerge) {
				b = m.combine(into.Get(b.Name), b, p, strategy == deepMerge)
			}
			into.Set(b)
		case first:
			into.Set(b)
		case b.Value.IsNull():
		case !forRoot: // a default that nothing declares does no harm, and rules look for it
			into.Set(b)
		case !m.declared.Partial:
			m.dropped(b)
		}
	}
}

func (m *merger) dropped(b *ir.Binding) {
	d := ir.Warningf(rulename.UnknownParameter, b.NameSpan, "no template has a parameter %q, so Heat drops its value", b.Name)
	if len(m.Findings) < maxHints {
		d = d.Suggest(b.Name, slices.Sorted(maps.Keys(m.declared.parameters(anyName))))
	}
	m.Add(d)
}

func (m *merger) strategy(file *File, b *ir.Binding) string {
	inFile := file.document.Get(strategiesKey)
	now := choice{overwrite, b.NameSpan}
	if fallback := inFile.Get("default"); fallback != nil {
		now = choice{fallback.Scalar.Text(), fallback.Span}
	}
	earlier, fixed := m.chosen[b.Name]
	if own := inFile.Get(b.Name); own != nil {
		if slices.Contains(strategies, own.Scalar.Text()) {
			now = choice{own.Scalar.Text(), own.Span}
		}
	} else if slices.Contains(strategies, earlier.strategy) {
		now = earlier
	}
	switch {
	case !fixed:
		m.chosen[b.Name] = now
	case now.strategy != earlier.strategy:
		m.Add(ir.Errorf(ruleMerge, now.span, "the merge strategy of %q is %s here, but it was fixed as %s", b.Name, now.strategy, earlier.strategy).
			Also(earlier.span, "the first file that sets a parameter fixes its strategy").
			Helpf("give %q the same strategy in the first file that sets it", b.Name))
		return overwrite
	}
	return now.strategy
}

// combine returns b with its value merged into the old one, which may be nil.
func (m *merger) combine(old, b *ir.Binding, p *ir.Parameter, deep bool) *ir.Binding {
	merged := *b
	value, problem := combine(old, b.Value, p.Type.Kind, deep)
	merged.Value = value.Like(b.Value)
	if problem != "" && !m.faulty[b.NameSpan] {
		d := ir.Errorf(ruleMerge, b.NameSpan, "the value of %q cannot be merged: %s", b.Name, problem).
			Also(m.chosen[b.Name].span, "the strategy is set here")
		if old != nil {
			d = d.Also(old.NameSpan, "the earlier value")
		}
		m.Add(d)
	}
	return &merged
}
