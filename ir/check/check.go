// Package check says what is to be checked, and how. The compiler's package
// project makes a [Unit] of each stack and of each file that no stack reaches,
// and the analyzer checks it. A plan keeps a unit's [Setup].
package check

import (
	"github.com/hotc-project/hotc/internal/setup"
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
	Backend string          // "" if none is chosen
	Target  *catalog.Target // nil for the stock Heat

	// The rest comes from hotc.yaml and from comments, and is hotc's own to read.
	setup.Directives
}
