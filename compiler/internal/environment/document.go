package environment

import "github.com/hotc-project/hotc/ir"

// Document returns the file's sections as they are written, or nil if it is no map.
func (f *File) Document() *ir.Expr { return f.document }
