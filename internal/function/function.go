// Package function has one descriptor for each of Heat's functions: its arguments,
// its result, its description and its evaluation. The catalog says which versions
// have it. They follow Heat 19 (Zed), accidents of Python included.
//
// Arguments may have holes. A function refuses only what is wrong whatever the
// holes turn out to be, and keeps as much of its result known as it can. It
// assumes one thing: that a reference is a non-empty id, in which no
// placeholder occurs.
//
// A value that passes through keeps its trail. A computed result has none, so
// the caller can place it at the call.
package function

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/yaql"
	"github.com/hotc-project/hotc/ir"
)

// A Function describes one function, in all its variants.
type Function struct {
	Names   []string
	Usage   string // the form of the arguments
	Doc     string
	Instead string // what replaces it in the versions that reject it
	Result  ir.TypeKind

	Takes    Arguments
	Operator ir.Operator // if it takes Conditions
	Keys     []string    // of arguments that are a map
	Words    []string    // the usual values of the argument, or of the first in a list
	// Separate says that Heat evaluates each argument on its own. An argument
	// that is a false "if" with no alternative is then null, and is not removed.
	Separate bool
	// Passes is set if parts of the arguments can be parts of the result, unchanged.
	Passes bool

	// A function of its arguments alone has run, and may have check, which sees an outline.
	check func(arg) *Fault
	run   func(arg) (ir.Value, *Fault)
	// Evaluate takes their place in a function that needs more.
	Evaluate func(Stack, *ir.Expr) ir.Value
}

// Arguments says what a function's arguments stand for, and so which term a call becomes.
type Arguments uint8

// The kinds of arguments.
const (
	Data Arguments = iota
	ParameterPath
	ResourceName
	AnyName // of a resource, or else of a parameter
	AttributePath
	FilePath
	Branches
	Conditions
)

// A Stack is the evaluator at one call.
type Stack interface {
	Value(*ir.Expr) ir.Value
	// Fail reports a fault that Heat meets at a stage, and returns poison.
	Fail(Stage, ir.Diagnostic) ir.Value
	// Warn reports something that Heat lets pass.
	Warn(ir.Diagnostic)
	// Refuse ends the run at one of hotc's limits, and returns poison.
	Refuse(at ir.Span, message string) ir.Value
	// Computed counts a new value against those limits.
	Computed(v ir.Value, at ir.Span) ir.Value
	Facts() Facts
}

// Facts are what a function can know of the stack that calls it.
type Facts struct {
	Module        *ir.Module
	Parent        *ir.Node // nil in the root stack
	ParentUnknown bool
	Running       bool // this is a preview or an apply, and not a check
	Advises       bool // this is the one time that the template is checked for what does not depend on values
	YAQL          yaql.Options
}

// A Fault is why a function refuses its arguments.
type Fault struct {
	Path          []string // keys and list indexes that lead to the offender; they may go on into a call's result
	Message, Help string
	Stage         Stage // when Heat finds it
	Limit         bool  // Heat may accept it, but it is too large for hotc
	Uncertain     bool  // it rests on the catalog's type of an attribute
}

var byName = map[string]*Function{}

func define(f Function) *Function {
	for _, name := range f.Names {
		byName[name] = &f
	}
	return &f
}

// undescribed stands for a function that only the catalog has. Its result is unknown.
var undescribed = Function{run: func(a arg) (ir.Value, *Fault) { return unknown(ir.AnyType, a.Value), nil }}

// Named returns the function that templates call by a name.
func Named(name string) *Function { return cmp.Or(byName[name], &undescribed) }

// IsDescribed reports whether some version has a function of this name.
func IsDescribed(name string) bool { return byName[name] != nil }

// Is reports whether a call, which may be nil, is of one of the functions.
func Is(call *ir.Call, functions ...*Function) bool {
	return call != nil && slices.ContainsFunc(functions, func(f *Function) bool { return slices.Contains(f.Names, call.Function) })
}

// IsPure reports whether the function depends on its arguments alone.
func (f *Function) IsPure() bool { return f.run != nil }

// Check refuses what is wrong with a pure function's arguments as they are written.
func (f *Function) Check(call *ir.Call) *Fault {
	if f.check == nil {
		return nil
	}
	written := outline(call.Args, 2)
	if written.IsPoisoned() {
		return nil
	}
	return f.advise(call, f.check(arg{Value: written, fn: call.Function, variant: call.Variant, stage: Parsed}))
}

// Run takes a pure function's arguments with their calls evaluated, once Check has
// passed. With a fault, the value is poison.
func (f *Function) Run(call *ir.Call, args ir.Value) (ir.Value, *Fault) {
	a := arg{Value: args, fn: call.Function, variant: call.Variant, stage: Evaluated}
	switch {
	case a.IsPoisoned():
		return ir.Poison(), nil
	case a.Size() > maxSize: // bounds all work that is linear in the arguments
		return fail(a.tooLarge())
	case a.IsHole() && f.Separate:
		return unknown(f.Result, a.Value).ComputedBy(call.Function, args), nil
	}
	result, fault := f.run(a)
	switch {
	case fault != nil:
		return fail(f.advise(call, fault))
	case result.Size() > maxSize || result.Len() > maxItems:
		return fail(a.tooLarge())
	}
	return result.ComputedBy(call.Function, args).SecretIf(a.IsWhollySecret()), nil
}

// advise gives a fault that has no better help the function's usage.
func (f *Function) advise(call *ir.Call, fault *Fault) *Fault {
	if fault != nil && fault.Help == "" {
		fault.Help = "the form is " + call.Function + ": " + f.Usage
	}
	return fault
}

var anyResult = ir.Unknown(ir.AnyType.Plain())

// outline returns the top levels of e as a value, with an unknown for each call.
func outline(e *ir.Expr, levels int) ir.Value {
	switch {
	case e == nil:
		return ir.Null()
	case e.Kind == ir.ScalarExpr:
		return e.Scalar
	case e.Kind == ir.BadExpr:
		return ir.Poison()
	case e.Call() != nil:
		return anyResult
	}
	var items []ir.Value
	var entries []ir.Entry
	if levels > 1 {
		items, entries = make([]ir.Value, 0, len(e.Items)), make([]ir.Entry, 0, len(e.Pairs))
		for _, item := range e.Items {
			items = append(items, outline(item, levels-1))
		}
		for _, pair := range e.Pairs {
			entries = append(entries, ir.Entry{Key: pair.Key, Value: outline(pair.Value, levels-1)})
		}
	}
	if e.Kind == ir.ListExpr {
		return ir.List(items...)
	}
	return ir.Map(entries...)
}

// Stage is how far Heat takes a piece of code, and likewise the step at which it
// meets a fault. A fault is an error if Heat takes the code that far, and else a
// warning.
type Stage uint8

// The stages, each with the code that gets no further.
const (
	Ignored   Stage = iota // the branch of an if that is not taken
	Parsed                 // a resource whose condition is false
	Linked                 // the properties of OS::Heat::None: only their references are followed
	Validated              // an output or a condition that nothing reads
	Evaluated
)
