package xref

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// Everywhere returns what Named gives for all files, for one kind.
func (x *Index) Everywhere(ctx context.Context, kind Kind, name string) ([]Occurrence, error) {
	var all []Occurrence
	for _, f := range x.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(x.Named(f, name), func(o Occurrence) bool { return o.Kind != kind })...)
	}
	return all, nil
}

// References returns every occurrence of the symbols that some occurrences of
// one name stand for, each place once.
func (x *Index) References(ctx context.Context, of []Occurrence) ([]Occurrence, error) {
	owners := OwnersOf(of)
	all, err := x.Everywhere(ctx, of[0].Kind, of[0].Name)
	return Distinct(slices.DeleteFunc(all, func(o Occurrence) bool { return !o.IsPlain() || !owners.Meet(o) })), err
}

// Distinct keeps the first occurrence at each place.
func Distinct(list []Occurrence) []Occurrence {
	return collect.Distinct(list, func(o Occurrence) ir.Span { return o.Span })
}

// Owners are the templates that declare a name.
type Owners map[*File]bool

// OwnersOf returns the templates that declare what some occurrences stand for.
func OwnersOf(list []Occurrence) Owners {
	files := Owners{}
	for _, s := range SymbolsOf(list) {
		files[s.File] = true
	}
	return files
}

// Meet reports whether an occurrence is looked up in one of the templates.
func (files Owners) Meet(o Occurrence) bool {
	return slices.ContainsFunc(o.Scope, func(f *File) bool { return files[f] })
}
