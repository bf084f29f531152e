// Package setup holds what hotc.yaml and the comments in templates say of checking
// and running a stack.
package setup

import "github.com/hotc-project/hotc/ir"

// Directives are all of that, for one unit.
type Directives struct {
	Settings     []Setting
	Policies     []*Policy
	Suppressions []Suppression
	Deployment   Deployment
	// Folder is that of the root template, from the project's. A plan has it to find the secrets that it left in the files.
	Folder string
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
