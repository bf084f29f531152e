package ir

import (
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
)

// A Module is one template file, in HOT or in a CloudFormation format. It is
// compiled once, however often it is used.
type Module struct {
	File     *File
	Document *Expr  // the whole template; the declarations below point into it
	Comments []Span // each from its "#" to the end of its line
	Lost     []Pair // the entries that are not in the document, since a later one has the same key
	Version  string // the version's date, even where the template gives a code name
	// Broken is set when the file could not be read as a template. It then
	// declares nothing, and its users accept any property and attribute.
	Broken bool
	// Partial is set when a mistake lost some declarations, so that a name
	// which is not found may well be one of them.
	Partial bool
	// Abridged is set when the file's text is a plan's, with a mask in the place of each secret.
	Abridged bool
	// Faults are the mistakes that Heat meets only when it makes a stack of the
	// module. The compiler does not return them, except for the root's, since
	// only instantiation knows which modules are reached.
	Faults []Diagnostic

	Description string
	Parameters  []*Parameter
	Conditions  []*Condition
	Resources   []*Resource
	Outputs     []*Output
	Mappings    *Expr // CloudFormation's Mappings section

	Calls []*Expr // every expression that calls a function, each once
	Uses  []Use

	// Links maps each path or URL, as written after get_file or as a type, to
	// its key in the program's Modules or Data. The key is there unless the
	// file is remote or could not be read, which the compiler has reported.
	Links map[string]string

	// Memo keeps what is worked out from the template as it is written, for as long as
	// the module lives. It may be nil.
	Memo *sync.Map
}

// A Declaration is what all named parts of a module have.
type Declaration struct {
	Name     string
	NameSpan Span
	Body     *Expr // the value after the name
}

// A Parameter is an input of a module.
type Parameter struct {
	Declaration
	// Type is of kind string, number, boolean, list or JSON, with the declared
	// constraints. It is of kind any when the declaration is faulty.
	Type        *Type
	Default     *Expr // nil when it is left out or null
	Hidden      bool
	Immutable   bool
	Description string
}

// A Condition is a named condition. Its Body is the expression.
type Condition struct{ Declaration }

// A Resource is the declaration of a resource. An expression that is left out
// or null is nil.
type Resource struct {
	Declaration
	Position       int    // among the resources of its module or the members of its group, and so in [Stack.Nodes]
	Type           string // as written; "" when the declaration is faulty
	TypeSpan       Span
	Properties     *Expr
	Metadata       *Expr
	DependsOn      []*Expr // strings
	Condition      *Expr
	DeletionPolicy *Expr
	UpdatePolicy   *Expr
	ExternalID     *Expr
	// Faults are the mistakes that Heat meets only when the resource is enabled.
	// Instantiation reports them.
	Faults []Diagnostic
}

// An Output is a result of a module.
type Output struct {
	Declaration
	Value       *Expr
	Condition   *Expr
	Description string
}

// Parameter returns the parameter of that name, or nil.
func (m *Module) Parameter(name string) *Parameter { return named(m.Parameters, name) }

// Resource returns the resource of that name, or nil.
func (m *Module) Resource(name string) *Resource { return named(m.Resources, name) }

// Output returns the output of that name, or nil.
func (m *Module) Output(name string) *Output { return named(m.Outputs, name) }

func (d *Declaration) name() string { return d.Name }

// ByName indexes declarations or bindings.
func ByName[D interface{ name() string }](list []D) map[string]D {
	index := make(map[string]D, len(list))
	for _, d := range list {
		index[d.name()] = d
	}
	return index
}

func named[D interface{ name() string }](list []D, name string) (none D) {
	if i := collect.IndexOf(list, name, D.name); i >= 0 {
		return list[i]
	}
	return none
}
