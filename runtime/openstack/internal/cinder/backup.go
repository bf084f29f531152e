package cinder

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
)

// Snapshot makes a backup, whose description is the volume's mark.
func (v volume) Snapshot(ctx context.Context, r *provider.Resource) error {
	backup, err := v.backupOf(ctx, r)
	if err == nil && backup.IsNull() {
		backup, err = v.startBackup(ctx, r)
	}
	if err != nil {
		return err
	}
	return cloud.Poll(ctx, func() (bool, error) {
		current, err := v.api.Show(ctx, cloud.Path("backups", fields.ID(backup)), "backup")
		if err == nil && !isSound(current) {
			err = &provider.Error{
				Err:  fmt.Errorf("the backup failed, so the volume was kept: %s", cmp.Or(current.Get("fail_reason").Text(), "no reason is given")),
				Help: "if the cloud has no backups, apply another deletion_policy first, or delete the volume yourself",
			}
		}
		return status(current) == "available", err
	})
}

func isSound(backup ir.Value) bool {
	return status(backup) == "creating" || status(backup) == "available"
}

// backupOf returns the backup that an earlier try began, or null.
func (v volume) backupOf(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	backups, err := v.list(ctx, "/backups/detail", "backups", "volume_id", r.ID)
	return fields.First(fields.Where(fields.Where(backups, mark.Carrier(r.Mark)), isSound)), err
}

func (v volume) startBackup(ctx context.Context, r *provider.Resource) (backup ir.Value, err error) {
	body := fields.Map{"volume_id": ir.String(r.ID), "description": ir.String(r.Mark)}.In("backup")
	// Cinder refuses while a deleted server's attachment is still being removed.
	err = cloud.Insist(ctx, patience/2, func() error {
		if current, err := v.idle(ctx, r.ID); err != nil || current.IsNull() {
			return cmp.Or(err, provider.ErrGone)
		}
		backup, err = cloud.Ensure(ctx, func() (ir.Value, error) {
			reply, err := v.api.Post(ctx, "/backups", body)
			return reply.Get("backup"), err
		}, func() (ir.Value, error) { return v.backupOf(ctx, r) })
		return err
	}, http.StatusBadRequest)
	return backup, err
}
