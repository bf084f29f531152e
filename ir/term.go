package ir

// A Term is what an expression means where it stands: a [*ParameterRef], a
// [*ResourceRef], an [*AttributeRef], a [*ConditionRef], a [*FileRef], a [*Choice],
// a [*Logic], or a [*Call] of any other function. A call that Heat refuses has a term of
// none of these types. HOT and CloudFormation give the same terms. Plain data has none.
type Term interface{ call() *Call }

// A Call is a function with its arguments. Every term that is written as a
// function embeds one.
type Call struct {
	Function string // as written
	NameSpan Span
	Variant  string // how the function behaves in the template's version
	Args     *Expr
	Result   *Type // of what it gives, unless that is null
}

// A ParameterRef reads a parameter or a pseudo-parameter.
type ParameterRef struct {
	Call
	Name      *Expr
	Path      []*Expr    // the keys and indexes that lead into the value
	Parameter *Parameter // nil if the name is computed, or is not declared
}

// A ResourceRef gives a resource's id.
type ResourceRef struct {
	Call
	Resource *Resource // nil if the name in Args is computed, or is not declared
}

// An AttributeRef reads a resource's attribute.
type AttributeRef struct {
	Call
	Name     *Expr
	Path     []*Expr   // the attribute, and the keys and indexes into it; nil for all attributes
	Resource *Resource // nil if the name is computed, or is not declared
	// SelectsLast is set if on a group the keys apply to the whole result, not to each member's.
	SelectsLast bool
}

// A ConditionRef is the name of a condition.
type ConditionRef struct {
	Condition *Condition // nil if it is not declared
}

// A FileRef gives the content of the file whose path is Args.
type FileRef struct{ Call }

// A Choice is an if. Else is nil if it is left out.
type Choice struct {
	Call
	Condition, Then, Else *Expr
}

// A Logic joins conditions, or negates one.
type Logic struct {
	Call
	Operator Operator
	Operands []*Expr
}

// Operator is what a Logic does.
type Operator uint8

// The operators.
const (
	And Operator = iota
	Or
	Not
)

func (c *Call) call() *Call       { return c }
func (*ConditionRef) call() *Call { return nil }

// Call returns the function that e calls, or nil.
func (e *Expr) Call() *Call {
	if e == nil || e.Term == nil {
		return nil
	}
	return e.Term.call()
}

// IsComputed reports whether e's shape is known only once it is evaluated.
func (e *Expr) IsComputed() bool {
	return e != nil && (e.Call() != nil || e.Kind == BadExpr || e.Scalar.IsHole())
}

// A Use is a place where a module names one of its own declarations.
type Use struct {
	Kind UseKind
	Name *Expr   // a scalar, or what computes the name
	Path []*Expr // of an attribute, as in AttributeRef
}

// UseKind says what a use does.
type UseKind uint8

// The kinds of use.
const (
	ReadsParameter UseKind = iota
	ListsParameter         // in parameter_groups
	NamesResource          // by a reference or by depends_on
	ReadsAttribute
	TestsCondition
)
