package builtin

import (
	"context"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// testResource is OS::Heat::TestResource, which waits and fails on request.
type testResource struct{ Inert }

func (t testResource) Create(ctx context.Context, r *provider.Resource) error {
	r.ID = r.Name
	return t.act(ctx, r, "create")
}

func (t testResource) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	// As in Heat, only a new value that is not empty takes time or is stored.
	if c.Has("value") && r.Properties.Get("value").Truthy() {
		return t.act(ctx, r, "update")
	}
	return failIfAsked(r)
}

func (testResource) Delete(ctx context.Context, r *provider.Resource) error {
	if !r.Created {
		return nil // or one that hung could never be removed
	}
	return wait(ctx, r, "delete")
}

func (testResource) act(ctx context.Context, r *provider.Resource, action string) error {
	if err := wait(ctx, r, action); err != nil {
		return err
	}
	if err := failIfAsked(r); err != nil {
		return err
	}
	r.Attributes = ir.Map(ir.Entry{Key: "output", Value: r.Properties.Get("value")})
	return nil
}

func failIfAsked(r *provider.Resource) error {
	if r.Properties.Get("fail").Bool() {
		return provider.Invalid("fail", "it was told to fail")
	}
	return nil
}

// wait takes the time that the resource asks for. A negative time has no end.
func wait(ctx context.Context, r *provider.Resource, action string) error {
	seconds := r.Properties.Get("action_wait_secs", action)
	if seconds.IsNull() {
		seconds = r.Properties.Get("wait_secs")
	}
	if seconds.Float() == 0 {
		return nil
	}
	var elapsed <-chan time.Time
	if seconds.Float() > 0 {
		elapsed = time.After(Seconds(seconds.Float()))
	}
	return r.Wait(ctx, "", func(ctx context.Context) error {
		select {
		case <-elapsed:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}
