package ir

import (
	"iter"
	"slices"
)

// A Program is everything that one stack is made from. It needs no file.
type Program struct {
	Root        *Module
	Modules     map[string]*Module // by file name, the root among them
	Data        map[string]string  // what get_file gives, by file name
	Environment Environment
	Secrets     Secrets
}

// An Environment is the result of merging the environment files and the flags.
type Environment struct {
	Files      []*File    // in the order given
	Comments   []Span     // of the files, each from its "#" to the end of its line
	Parameters []*Binding // for the root stack
	Defaults   []*Binding // parameter_defaults, for every stack
	Registry   Registry
	// Partial is set when a file could not be read, or when the environment is
	// not known at all, so that a missing mapping or value proves nothing.
	Partial bool
}

// A Binding gives a parameter a value, not yet converted to its type.
type Binding struct {
	Name     string
	NameSpan Span // nowhere for a flag
	// Value is unknown where there is one but it is not at hand, as for a
	// secret that a plan left out.
	Value Value
	// Pending is set where that is because it will be another stack's output. Such a value is not demanded.
	Pending bool
	// Overridden holds the bindings of the same name and section that this one
	// replaced or was merged from, oldest first. They have no Overridden.
	Overridden []*Binding
}

func (b *Binding) name() string { return b.Name }

// A Registry is a resource_registry, or an entry under its resources key.
type Registry struct {
	Mappings  []*Mapping
	Resources []*ResourceEntry
}

// All yields the mappings of every level, each with the name of the entry that it is
// under, or "".
func (r Registry) All() iter.Seq2[*Mapping, string] {
	return func(yield func(*Mapping, string) bool) { r.each("", yield) }
}

func (r Registry) each(entry string, yield func(*Mapping, string) bool) bool {
	return !slices.ContainsFunc(r.Mappings, func(m *Mapping) bool { return !yield(m, entry) }) &&
		!slices.ContainsFunc(r.Resources, func(e *ResourceEntry) bool { return !e.each(e.Name, yield) })
}

// A Mapping binds a type name, or a prefix that ends in *, to another name or
// to a provider template.
type Mapping struct {
	Name       string
	NameSpan   Span
	Target     string // as written
	TargetSpan Span
	// File is the template's key in the program's Modules, or "" for a type
	// name. The key is missing if the file is remote or could not be read.
	File string
}

// A ResourceEntry holds the settings for resources of one name or pattern, and
// for the resources nested in them.
type ResourceEntry struct {
	Name              string
	NameSpan          Span
	Hooks             []string
	RestrictedActions []string
	Registry
}

// Secrets is all in a program that can reach a hidden parameter or a secret property unchanged.
// It holds for any values of the parameters.
type Secrets struct {
	Parameters map[string][]SecretPart // by name, in whichever template
	Places     []Span                  // the text in templates
	Files      map[string]bool         // the keys of the program's Data
	// InTexts is set if an OS::Heat::Stack's template is not just a file, so that any text may become one.
	InTexts bool
}

// A SecretPart says what is secret in a parameter's value.
type SecretPart struct {
	Key    string // whose value is secret, at any depth; "" for the whole value
	OfRoot bool   // it holds for the root's parameters, and not only for parameter_defaults
}
