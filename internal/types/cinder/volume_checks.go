package cinder

import (
	_ "embed"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows string

var facts = &jsonschema.Set{Table: table.Table(rows), Formats: map[string]jsonschema.Format{
	"uuid": accept.UUID, "printable": accept.Printable, "name": nameFormat,
	"name_non_mandatory_remove_white_spaces": shortText, "description_non_mandatory_remove_white_spaces": shortText,
	"key_size": func(ir.Value) string { return "" }, // it is for a string, and Heat sends a number
}}

const longestText = 255

func nameFormat(v ir.Value) string {
	if strings.TrimSpace(v.Text()) == "" {
		return "is blank"
	}
	return ""
}

func shortText(v ir.Value) string {
	if utf8.RuneCountInString(strings.TrimSpace(v.Text())) > longestText {
		return "has more than 255 characters"
	}
	return ""
}

var _ = accept.Define("Cinder", Volume, accept.LookedUp("backup_id", "snapshot_id", "source_volid", "image", "volume_type"),
	unlessRestored(accept.Schema(VolumeRequest, facts, "volume")),
	unlessRestored(checkClone), unlessRestored(checkImage), unlessRestored(checkSizeOfType), accept.Stored("name", "description", "metadata"))

// unlessRestored leaves out a volume that is made from a backup, for which Heat sends no other property.
func unlessRestored(check func(*accept.Check)) func(*accept.Check) {
	return func(c *accept.Check) {
		if !trait.IsSet(c.Get("backup_id")) {
			check(c)
		}
	}
}

func checkClone(c *accept.Check) {
	source, made := c.Linked(c.Key("source_volid"), Volume)
	if !made {
		return
	}
	if size, least := c.Key("size"), source.Key("size"); size.Int() > 0 && size.Int() < least.Int() {
		c.Refuse(size, "size is %s, and a copy of %s needs at least %s", size, c.Name(source.Resource), least).
			Also(least, "the source's size").Helpf("raise size, or remove it")
	}
	if zone, theirs := c.Key("availability_zone"), source.Key("availability_zone"); zone.Truthy() && theirs.Truthy() && zone.Text() != theirs.Text() {
		c.Doubt(zone, "the copy is in the zone %s, and its source in %s", zone, theirs).Also(theirs, "the source's zone").
			Causes("Cinder refuses the copy, unless its cloned_volume_same_az is off").Helpf("remove availability_zone")
	}
}

func checkImage(c *accept.Check) {
	if image, made := glance.Usable(c, c.Key("image")); made && c.Get("size").Int() > 0 {
		glance.CheckFits(c, image.Key("min_disk"), c.Key("size"), c.Get("size").Int())
	}
}

func checkSizeOfType(c *accept.Check) {
	volumeType, _ := c.Linked(c.Key("volume_type"), VolumeType)
	size := c.Key("size")
	for _, bound := range []struct {
		key, words string
		sign       int64
	}{{"provisioning:min_vol_size", "at least", -1}, {"provisioning:max_vol_size", "at most", 1}} {
		spec := volumeType.Key("metadata").Key(bound.key)
		if limit, ok := python.ParseInt(spec.Text()); ok && size.Int() > 0 && (size.Int()-limit.Int())*bound.sign > 0 {
			c.Refuse(size, "size is %s, and a volume of the type %s has %s %s", size, c.Name(volumeType.Resource), bound.words, limit.Like(spec.Value)).
				Also(spec, "the limit is set here")
		}
	}
}

// IsBlank reports whether a volume is sure to start with nothing on it.
func IsBlank(s *accept.Stack, volume accept.Field) bool {
	const longestChain = 8 // copies may form a cycle
	for range longestChain {
		source := volume.FirstOf("image", "snapshot_id", "backup_id", "source_volid")
		if !trait.IsSet(source.Value) {
			return true
		}
		var copied bool
		if volume, copied = s.Linked(source, Volume); !copied {
			break
		}
	}
	return false
}

// SeemsShareable reports whether a volume asks to be multiattach, has a type, or inherits one.
func SeemsShareable(volume accept.Field) bool {
	return trait.IsSet(volume.FirstOf("multiattach", "volume_type", "source_volid", "snapshot_id").Value)
}

// Multiattach says whether several servers may have a volume, and which value that hangs on.
// A type that the stack does not make gets the benefit of the doubt.
func Multiattach(s *accept.Stack, volume accept.Field) (ir.Truth, accept.Field) {
	if volumeType, made := s.Linked(volume.Key("volume_type"), VolumeType); made {
		spec := volumeType.Key("metadata").Key("multiattach")
		return ir.TruthOf(spec.IsHole() || spec.Text() == "<is> True"), volumeType.Key("metadata")
	}
	if trait.IsSet(volume.FirstOf("volume_type", "source_volid", "snapshot_id").Value) {
		return ir.Yes, volume
	}
	// Heat does not send the property, which leaves it to the cloud's default type.
	return ir.Maybe, volume.Key("multiattach")
}
