package plan

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// The words of format 1 for the constants of package ir. They are spelt out, so
// that neither the constants' order nor the wording of messages is part of it.
var (
	exprKinds  = [...]string{ir.ScalarExpr: "", ir.ListExpr: "list", ir.MapExpr: "map", ir.BadExpr: "bad"}
	severities = [...]string{ir.Error: "error", ir.Warning: "warning", ir.Info: "info"}
	typeKinds  = [...]string{
		ir.AnyType: "any", ir.StringType: "string", ir.NumberType: "number", ir.IntegerType: "integer",
		ir.BooleanType: "boolean", ir.ListType: "list", ir.MapType: "map", ir.JSONType: "json",
	}
)

func (d *decoder) typeKind(name string) ir.TypeKind {
	return ir.TypeKind(d.word(typeKinds[:], "type", name))
}

func (d *decoder) severity(name string) ir.Severity {
	return ir.Severity(d.word(severities[:], "severity", name))
}

func (d *decoder) word(words []string, what, name string) int {
	i := slices.Index(words, name)
	if i < 0 {
		d.failf("%s %q is not known", what, name)
	}
	return max(i, 0)
}
