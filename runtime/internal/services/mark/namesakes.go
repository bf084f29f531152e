package mark

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// What can carry no mark is known by its looks. The objects that looked the same
// before it was asked for are noted first, so that none of them is taken for it.

// namesakes is the key of Data for the ids of those objects.
const namesakes = "namesakes"

// Noted reports whether [Note] has run. Until then nothing has been sent.
func Noted(r *provider.Resource) bool {
	_, noted := r.Data.Lookup(namesakes)
	return noted
}

// NoteNamesakes saves the ids of what list gives, unless an earlier run has.
func NoteNamesakes(ctx context.Context, r *provider.Resource, list func(context.Context, *provider.Resource) ([]ir.Value, error)) error {
	if Noted(r) {
		return nil
	}
	found, err := list(ctx, r)
	if err != nil {
		return err
	}
	return Note(ctx, r, found)
}

// Note saves the ids of the objects that look like the resource's, in place of any that were noted.
func Note(ctx context.Context, r *provider.Resource, found []ir.Value) error {
	return r.Remember(ctx, namesakes, fields.Strings(fields.IDs(found)...))
}

// Newcomers returns the objects that were not noted, and that no resource of the stack has.
func Newcomers(stack provider.Stack, r *provider.Resource, found []ir.Value) []ir.Value {
	earlier := fields.Texts(r.Data.Get(namesakes))
	return fields.Where(found, func(object ir.Value) bool {
		_, owned := stack.Find(fields.ID(object))
		return !owned && !slices.Contains(earlier, fields.ID(object))
	})
}
