// Package discover learns what a cloud can do, with the rights of an ordinary
// user. What the cloud does not have or does not show is left unknown.
package discover

import (
	"context"
	"net/http"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

// Target describes the whole cloud. It holds no credential, address or usage, and
// is the same from run to run while the cloud offers the same.
func Target(ctx context.Context, choice cloud.Choice) (*catalog.Target, error) {
	c, err := choice.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return describe(ctx, c)
}

func describe(ctx context.Context, c *cloud.Cloud) (*catalog.Target, error) {
	t := &catalog.Target{Version: 1}
	return t, parallel.All(
		func() error { return lists(ctx, c, t, nil) },
		func() (err error) {
			t.Quotas, err = quotas(ctx, c, meters(), func(limit, _ int64) int64 { return limit })
			return err
		},
		func() error { t.Services = services(ctx, c); return nil },
		func() (err error) {
			if !c.Has(cloud.Orchestration) {
				return nil
			}
			if t.Defaults, err = orchestration.Defaults(ctx, c); err == nil {
				t.Types, err = typeSchemas(ctx, c)
			}
			return err
		})
}

// Available says what the cloud has now of the things that a stack names, and
// what is left of the quotas that it draws on. Its lists are whole only where they
// lack a name. For a stack that uses none of them, nothing is asked.
func Available(ctx context.Context, choice cloud.Choice, graph *ir.Graph) (*catalog.Target, error) {
	n := needsOf(graph)
	if len(n.names)+len(n.meters) == 0 {
		return &catalog.Target{Version: 1}, nil
	}
	c, err := choice.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return available(ctx, c, n)
}

func available(ctx context.Context, c *cloud.Cloud, n needs) (*catalog.Target, error) {
	t := &catalog.Target{Version: 1}
	return t, parallel.All(
		func() error { return lists(ctx, c, t, n.names) },
		func() (err error) {
			t.Quotas, err = quotas(ctx, c, n.meters, func(limit, used int64) int64 { return max(limit-used, 0) })
			return err
		})
}

// lists fills the target's lists: those in which names are wanted, or all if wanted is nil.
func lists(ctx context.Context, c *cloud.Cloud, t *catalog.Target, wanted map[string]map[string]bool) error {
	return parallel.Each(len(kinds()), kinds(), func(_ int, k kind) (err error) {
		if names := wanted[k.identifies]; names != nil || wanted == nil {
			*k.field(t), err = k.read(ctx, c, names)
		}
		return err
	})
}

// unlessRefused drops the error of a request that this user, or this cloud, may not make.
func unlessRefused(err error) error {
	return cloud.Ignore(err, http.StatusForbidden, http.StatusNotFound, http.StatusNotImplemented)
}

func services(ctx context.Context, c *cloud.Cloud) map[string]catalog.Availability {
	has := func(present bool) catalog.Availability {
		if present {
			return catalog.Present
		}
		return catalog.Absent
	}
	// Only service users may call ec2tokens, and Heat may know a CFN address that the catalog lacks.
	found := map[string]catalog.Availability{
		"heat-api": has(c.Has(cloud.Orchestration)), "heat-api-cfn": has(c.Has(cloud.CFN)), "ec2tokens": catalog.Unknown,
		"zaqar": has(c.Has("messaging")), "temp-url": catalog.Absent,
	}
	if c.Has(cloud.Orchestration) && !c.Has(cloud.CFN) {
		found["heat-api-cfn"] = catalog.Unknown
	}
	if c.Has(cloud.ObjectStore) {
		info, err := c.StoreInfo(ctx)
		_, listed := info.Lookup("tempurl")
		if found["temp-url"] = has(listed); err != nil || info.Len() == 0 { // operators may turn the page off
			found["temp-url"] = catalog.Unknown
		}
	}
	return found
}
