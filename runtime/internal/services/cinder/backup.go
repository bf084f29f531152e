package cinder

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Snapshot makes a backup, whose description is the volume's mark.
func (v volume) Snapshot(ctx context.Context, r *provider.Resource) error {
	body := fields.Map{"volume_id": ir.String(r.ID), "description": ir.String(r.Mark)}.In("backup")
	backup, err := mark.Snapshot(ctx, func() ([]ir.Value, error) {
		backups, err := v.list(ctx, "/backups/detail", "backups", "volume_id", r.ID)
		return fields.Where(backups, mark.Carrier(r.Mark)), err
	}, fields.Has("status", "creating"), func() (reply ir.Value, err error) {
		err = v.whenFree(ctx, r.ID, func() (err error) {
			reply, err = v.api.Post(ctx, "/backups", body)
			return err
		})
		return reply.Get("backup"), err
	})
	if err != nil {
		return err
	}
	return cloud.Poll(ctx, func() (bool, error) {
		current, err := v.api.Show(ctx, cloud.Path("backups", backup), "backup")
		if err == nil && status(current) != "creating" && status(current) != "available" {
			err = &provider.Error{
				Err:  fmt.Errorf("the backup failed, so the volume was kept: %s", cmp.Or(current.Get("fail_reason").Text(), "no reason is given")),
				Help: "if the cloud has no backups, apply another deletion_policy first, or delete the volume yourself",
			}
		}
		return status(current) == "available", err
	})
}
