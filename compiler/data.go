package compiler

import (
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/syntax"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// ParseData reads a YAML or JSON file that is neither a template nor an
// environment, by the same rules of encoding and syntax. An empty file gives nil.
func ParseData(name string, data []byte) (*ir.Expr, []ir.Diagnostic) {
	file, undecoded := syntax.Decode(absolute(name), data)
	document, faults := syntax.Parse(file, syntax.Options{})
	for _, d := range document.Duplicates {
		faults = append(faults, ir.Errorf(rulename.DuplicateKey, d.Kept, "%q is given twice", d.Key).Also(d.Lost, "it is first given here"))
	}
	return document.Root, slices.Concat(undecoded, faults)
}

// ParseUnfinished reads YAML or JSON that is still being typed. An entry with a
// mistake stays in the tree as far as it is written. An empty text gives nil.
func ParseUnfinished(text string) *ir.Expr {
	document, _ := syntax.Parse(ir.NewFile("", text), syntax.Options{Unfinished: true})
	return document.Root
}
