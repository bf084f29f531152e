// Package cinder has the traits of the OS::Cinder types.
package cinder

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Volume = trait.Define(&trait.Type{
	Name:    "OS::Cinder::Volume",
	Request: VolumeRequest,
	Kind:    "cinder.volume", Noun: "volume", Quota: "volumes",
	Takes: func(p ir.Value, take func(string, int64)) { take("gigabytes", p.Get("size").Int()) },
	Heat: trait.Heat{
		Spares: true, Detaches: []string{"size", "read_only", "backup_id"}, StaysAttached: map[string]string{"size": "2025.1"},
		Unshown: []string{"attachments", "encrypted", "metadata", "multiattach", "size"},
	},
	Evaluation: trait.Evaluation{
		Shape: trait.Shapes(map[string]*ir.Type{"display_name": trait.ObjectName}),
		Wants: trait.Shapes(map[string]*ir.Type{"availability_zone": trait.ObjectName}),
	},
	Exclusive: true, SharedBy: "multiattach",
	Holds:      trait.Data,
	Update:     updateVolume,
	Restores:   map[string]bool{"volume_type": false}, // the way back may need a migration
	Attributes: []trait.Attribute{{Name: "display_name", ChangedBy: []string{"name"}}},
})

var optional = trait.Mapping{Omit: trait.IsEmpty}

var VolumeRequest = &trait.Request{Key: "volume", Beside: "OS-SCH-HNT:scheduler_hints", Listed: true, Shown: shownVolume, Fields: trait.Mappings{
	"name": {Named: true, Omit: trait.IsEmpty}, "description": {}, "metadata": {}, "image": {As: "imageRef", Names: "glance.image"},
	"size": optional, "availability_zone": optional, "snapshot_id": optional, "source_volid": optional, "backup_id": optional,
	"volume_type": {Omit: trait.IsEmpty, Names: "cinder.vtype", ByName: true}, "read_only": {Apart: true},
	"scheduler_hints": {As: "OS-SCH-HNT:scheduler_hints", Omit: trait.IsEmpty},
}}

// shownVolume leaves out the zone, for which Cinder may take its default.
func shownVolume(_, volume ir.Value) ir.Value {
	m := fields.Only(volume, "name", "description", "metadata", "size", "volume_type", "snapshot_id", "source_volid")
	m["read_only"] = ir.Bool(volume.Get("metadata", "readonly").Text() == "True")
	return m.Value()
}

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

var VolumeAttachment = trait.Define(&trait.Type{
	Name:    "OS::Cinder::VolumeAttachment",
	Request: AttachmentRequest,
	As:      Volume, Claims: []trait.Claim{{Kind: "cinder.volume", Key: "volume_id"}},
	Evaluation: trait.Evaluation{Wants: trait.Shapes(map[string]*ir.Type{"volume_id": trait.IDOf("cinder.volume"), "instance_uuid": trait.IDOf("nova.server")})},
	Identity:   &trait.Identity{Kind: "volume's attachment", Properties: []string{"volume_id", "instance_uuid"}},
})

// AttachmentRequest goes to Nova, under the server's path.
var AttachmentRequest = &trait.Request{Key: "volumeAttachment", Listed: true, Fields: trait.Mappings{
	"volume_id": {As: "volumeId"}, "mountpoint": {As: "device", Omit: trait.IsEmpty},
}}

var (
	VolumeType = trait.Define(&trait.Type{
		Name: "OS::Cinder::VolumeType", Request: TypeRequest, Kind: "cinder.vtype", Noun: "volume type", Unique: true,
		Occupies: trait.NameSeats("volume type", "name"), Freeze: &trait.Freeze{Property: "metadata", User: Volume, By: "volume_type"},
	})
	QoSSpecs            = trait.Define(&trait.Type{Name: "OS::Cinder::QoSSpecs", Noun: "QoS spec", Unique: true})
	EncryptedVolumeType = trait.Define(&trait.Type{Name: "OS::Cinder::EncryptedVolumeType", Request: encryptionRequest, As: VolumeType})
	Quota               = trait.Define(&trait.Type{Name: "OS::Cinder::Quota", SetsQuotas: true})
)

var (
	TypeRequest = &trait.Request{Key: "volume_type", Fields: trait.Mappings{
		"metadata": {As: "extra_specs", Whole: true}, "is_public": {As: "os-volume-type-access:is_public"}, "projects": {Apart: true, Names: "keystone.project"},
	}}
	encryptionRequest = &trait.Request{Key: "encryption", Fields: trait.Mappings{"volume_type": {Apart: true}}}
)
