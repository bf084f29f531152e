// Package check says what is to be checked, and how. The compiler's package
// project makes a [Unit] of each stack and of each file that no stack reaches,
// and the analyzer checks it. A plan keeps a unit's [Setup].
package check

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Kind says what a unit stands for.
type Kind uint8

// The kinds of unit.
const (
	// Stack is a template with its inputs, checked as Heat would create it.
	Stack Kind = iota
	// Template is a template whose environment is not known.
	Template
	// File is an environment that no stack names, or hotc.yaml. Its program has
	// an empty root and is not instantiated.
	File
)

// A Unit is one thing to check. For a stack, only Program has to be set.
type Unit struct {
	Kind Kind
	Name string // of a stack in hotc.yaml, or ""
	Path string // of the root template, or of the file

	// Program is never nil. In that of a Template, whatever an environment or a
	// parent might change is unknown or opaque.
	Program *ir.Program
	// Assumed is a Template's program with its defaults in force, or nil if that
	// makes no difference. What only it shows is a warning at most.
	Assumed *ir.Program
	// Findings are those of the compiler and of hotc.yaml.
	Findings []ir.Diagnostic
	// Doubtful is set when the file may not be meant for Heat as it is, so that
	// all its findings are warnings at most.
	Doubtful bool

	Setup
}

// A Setup is what a program is checked against.
type Setup struct {
	Backend      string           // "" if none is chosen
	Target       *catalog.Target  // nil for the stock Heat
	Catalog      *catalog.Catalog // the target's, shared between units; may be nil
	Settings     []Setting
	Policies     []*Policy
	Suppressions []Suppression
	Deployment   Deployment
}

// A Setting overrides the severity of all that a rule finds.
type Setting struct {
	Rule  string
	Span  ir.Span // of the rule's name; may be nowhere
	Level Level
}

// A Level is what a setting makes of a rule's findings. Any but the four below
// leaves them as they are.
type Level string

// The levels, as hotc.yaml writes them.
const (
	Off     Level = "off"
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// A Policy is a constraint on resources, as hotc.yaml states it.
type Policy struct {
	Name     Text
	Match    Text // a type's name or pattern; empty for every resource
	Require  Text // a CEL expression
	Message  Text // may be empty
	Severity ir.Severity
}

// A Text is a string and where it is written. The span includes its quotes or
// its block header, and is nowhere if the key was left out.
type Text struct {
	Value string
	Span  ir.Span
}

// A Suppression is one rule's name in a comment "# hotc:ignore RULE".
type Suppression struct {
	Rule  string  // "" if the comment names none
	Span  ir.Span // of the name, or else of the comment
	Lines ir.Span // where it silences the rule
}
