package builtin

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// delay is OS::Heat::Delay. As in Heat it has no id, and an update takes no time.
type delay struct {
	Inert
	instant bool
}

func (d delay) Create(ctx context.Context, r *provider.Resource) error {
	return d.wait(ctx, r, "CREATE")
}

func (d delay) Delete(ctx context.Context, r *provider.Resource) error {
	if !r.Created {
		return nil
	}
	return d.wait(ctx, r, "DELETE")
}

func (d delay) wait(ctx context.Context, r *provider.Resource, action string) error {
	length := DelayOf(r.Properties, rand.Float64())
	if d.instant || length == 0 || !heat.ListsAction(r.Properties, action) {
		return nil
	}
	return r.Wait(ctx, "the end of its delay", func(ctx context.Context) error {
		select {
		case <-time.After(length):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// DelayOf returns how long an OS::Heat::Delay waits, with a share of its jitter from 0 to 1.
func DelayOf(properties ir.Value, share float64) time.Duration {
	return Seconds(properties.Get("min_wait").Float() + share*properties.Get("max_jitter").Float()*properties.Get("jitter_multiplier").Float())
}
