package neutron

import (
	"context"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A link provides a type that is no object of its own, but a setting of others.
// Unless it says otherwise, it has no attributes and cannot change.
type link struct{ cloud *cloud.Cloud }

func (l link) api() cloud.Service { return l.cloud.Service(cloud.Network) }

func (link) Update(context.Context, *provider.Resource, provider.Change) error { return nil }

// borrowed is set in the Data of a link that someone else had made already. It
// serves the stack as it is, and outlives it.
const borrowed = "borrowed"

// letGo reports whether a link is to stay when its resource is deleted, and says so.
func letGo(r *provider.Resource) bool {
	stays := r.Data.Get(borrowed).Bool()
	if stays {
		r.Warn("it was there before the stack, so it stays")
	}
	return stays
}

// madeBy reports whether the stack made an object, or the link of it that has this id.
func madeBy(stack provider.Stack, object ir.Value, linkID string) bool {
	if r, ok := stack.Find(fields.ID(object)); ok && mark.On(object, r.Mark) {
		return true
	}
	r, ok := stack.Find(linkID)
	return ok && !r.Data.Get(borrowed).Bool()
}

// goneUnless is the result of a Read that looked for a link.
func goneUnless(present bool, err error) error {
	if err == nil && !present {
		return provider.ErrGone
	}
	return err
}
