// Package cinder has the traits of the OS::Cinder types.
package cinder

import "github.com/hotc-project/hotc/internal/types/trait"

var Volume = trait.Define(trait.Type{
	Name: "OS::Cinder::Volume",
	Heat: trait.Heat{
		Spares: true, Detaches: []string{"size", "read_only", "backup_id"},
		Unshown: []string{"attachments", "encrypted", "metadata", "multiattach", "size"},
	},
	Holds:      trait.Data,
	Update:     updateVolume,
	Attributes: []trait.Attribute{{Name: "display_name", ChangedBy: []string{"name"}}},
})

func updateVolume(c trait.Change) (e trait.Effect) {
	if c.Lowers("size") {
		e.Refusals = []trait.Refusal{{Property: "size", Reason: "a volume cannot shrink"}}
	}
	// Another backup is restored over what the volume holds.
	if backup := c.After.Get("backup_id"); c.Has("backup_id") && (backup.IsHole() || backup.Truthy()) {
		e.Erases = []string{"backup_id"}
	}
	return e
}

var VolumeAttachment = trait.Define(trait.Type{
	Name:     "OS::Cinder::VolumeAttachment",
	Identity: &trait.Identity{Kind: "volume's attachment", Properties: []string{"volume_id", "instance_uuid"}},
})
