// Package mark makes and removes objects that carry a resource's mark, so that
// a run can find what an earlier one made and never heard of.
package mark

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A Shower returns the object with an id, or null.
type Shower interface {
	Show(ctx context.Context, id string) (ir.Value, error)
}

// A Kind is a type of object that can be found by its mark.
type Kind interface {
	Shower
	// Marked returns the objects that have the resource's mark.
	Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error)
	// Remove deletes an object and waits until it is gone.
	Remove(ctx context.Context, id string) error
}

// Create returns the resource's object and sets r.ID. It calls create only if no
// earlier request has made the object.
func Create(ctx context.Context, kind Kind, r *provider.Resource, create func() (ir.Value, error)) (object ir.Value, err error) {
	find := func() (ir.Value, error) {
		found, err := kind.Marked(ctx, r)
		return fields.First(found), err
	}
	if r.ID != "" {
		object, err = kind.Show(ctx, r.ID)
	}
	if err == nil && object.IsNull() && r.Uncertain {
		object, err = find()
	}
	if err == nil && object.IsNull() {
		object, err = Ensure(ctx, r, create, find)
	}
	if err == nil {
		r.ID = fields.ID(object)
	}
	return object, err
}

// Ensure is [cloud.Ensure] for a resource, which a lost reply makes uncertain.
func Ensure(ctx context.Context, r *provider.Resource, create, find func() (ir.Value, error)) (ir.Value, error) {
	resumed := r.Uncertain
	object, err := cloud.Ensure(ctx, func() (ir.Value, error) {
		object, err := create()
		if cloud.Uncertain(err) || err != nil && ctx.Err() != nil {
			r.Uncertain = true
		}
		return object, err
	}, find)
	// What is in the way may be an earlier run's request, which landed after the search for it.
	if resumed && cloud.HasStatus(err, http.StatusBadRequest, http.StatusConflict) {
		if found, _ := find(); !found.IsNull() {
			return found, nil
		}
	}
	return object, err
}

// Current returns the resource's object, or [provider.ErrGone].
func Current(ctx context.Context, kind Shower, r *provider.Resource) (ir.Value, error) {
	object, err := kind.Show(ctx, r.ID)
	if err == nil && object.IsNull() {
		err = provider.ErrGone
	}
	return object, err
}

// Delete removes the resource's object, and any other that a lost request made.
func Delete(ctx context.Context, kind Kind, r *provider.Resource) error {
	if r.Uncertain {
		if err := RemoveDuplicates(ctx, kind, r); err != nil {
			return err
		}
	}
	if r.ID == "" {
		return nil
	}
	return kind.Remove(ctx, r.ID)
}

// RemoveDuplicates removes all that has the mark but the resource's own object.
func RemoveDuplicates(ctx context.Context, kind Kind, r *provider.Resource) error {
	found, err := kind.Marked(ctx, r)
	for _, object := range found {
		if id := fields.ID(object); id != r.ID && err == nil {
			err = kind.Remove(ctx, id)
		}
	}
	return err
}

// Claim is the first step in making something that can carry no mark. Unless an
// earlier run has claimed it, vacant must confirm that it does not exist. Then
// its id is saved, so that from here on whatever has that id is the resource's.
func Claim(ctx context.Context, r *provider.Resource, id string, refuseForeign func() error) error {
	if r.ID != "" {
		return nil
	}
	if err := refuseForeign(); err != nil {
		return err
	}
	r.ID = id
	return r.Save(ctx)
}

// Release removes what was claimed, and gives up the id. The engine may delete a
// resource once more after its successor has claimed the same id.
func Release(r *provider.Resource, remove func() error) error {
	if r.ID == "" {
		return nil
	}
	if err := remove(); err != nil && !errors.Is(err, provider.ErrGone) {
		return err
	}
	r.ID = ""
	return nil
}

// InMetadata returns metadata with the mark as one more key. With null, that is a filter for a listing.
func InMetadata(metadata ir.Value, mark string) ir.Value {
	return ir.Map(slices.Concat(metadata.Entries(), []ir.Entry{{Key: mark, Value: ir.String("hotc")}})...)
}

// On reports whether an object has the mark in its description, tags or metadata.
func On(object ir.Value, mark string) bool {
	_, inMetadata := object.Get("metadata").Lookup(mark)
	return inMetadata || slices.Contains(fields.Texts(object.Get("tags")), mark) ||
		slices.Contains(strings.Fields(object.Get("description").Text()), mark)
}

// Of returns the mark that an object has, or "".
func Of(object ir.Value) string {
	words := slices.Concat(object.Get("metadata").Keys(), fields.Texts(object.Get("tags")), strings.Fields(object.Get("description").Text()))
	if i := slices.IndexFunc(words, Is); i >= 0 {
		return words[i]
	}
	return ""
}

// Carrier returns a test for objects that have the mark.
func Carrier(mark string) func(ir.Value) bool {
	return func(object ir.Value) bool { return On(object, mark) }
}

// Is reports whether a word is any resource's mark.
func Is(word string) bool {
	const letters = 26
	rest, ok := strings.CutPrefix(word, "hotc:")
	return ok && len(rest) == letters
}

// Strip returns an object as it would be without marks, for templates to read.
func Strip(object ir.Value) ir.Value {
	description := object.Get("description").Text()
	if space := strings.LastIndexByte(description, ' '); Is(description[space+1:]) {
		object = object.With("description", ir.String(description[:max(space, 0)]))
	}
	if tags := object.Get("tags"); tags.Len() > 0 {
		object = object.With("tags", fields.Strings(slices.DeleteFunc(fields.Texts(tags), Is)...))
	}
	for _, key := range object.Get("metadata").Keys() {
		if Is(key) {
			object = object.With("metadata", object.Get("metadata").Without(key))
		}
	}
	return object
}

// Snapshot returns the id of a copy of a resource as it is now: one of the list that
// is still under way, or else one that it starts. A finished copy may be of older data.
// start gives the copy, or null if the reply does not have it.
func Snapshot(ctx context.Context, list func() ([]ir.Value, error), underWay func(ir.Value) bool, start func() (ir.Value, error)) (string, error) {
	earlier, err := list()
	if running := fields.Where(earlier, underWay); err != nil || len(running) > 0 {
		return fields.ID(fields.First(running)), err
	}
	find := func() (ir.Value, error) {
		all, err := list()
		return fields.First(fields.Added(earlier, all)), err
	}
	made, err := cloud.Ensure(ctx, start, find)
	if err == nil && made.IsNull() {
		made, err = find()
	}
	if err == nil && made.IsNull() {
		err = errors.New("the snapshot was begun and cannot be found, so the resource was kept")
	}
	return fields.ID(made), err
}
