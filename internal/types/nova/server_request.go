package nova

import (
	"encoding/base64"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var optional, named = trait.Mapping{Omit: trait.IsEmpty}, trait.Mapping{Named: true, Omit: trait.IsEmpty}

// ServerRequest lacks the user data, which is packed with the stack's software configs.
var ServerRequest = &trait.Request{Key: "server", Beside: "os:scheduler_hints", Listed: true, Amend: addImage, Shown: shownServer, Fields: trait.Mappings{
	"name": named, "key_name": optional, "availability_zone": optional, "config_drive": optional, "tags": optional,
	"image": {As: "imageRef", Names: "glance.image"}, "flavor": {As: "flavorRef", Names: "nova.flavor"},
	"admin_pass":      {As: "adminPass", Omit: trait.IsEmpty, Convert: ir.Value.Secret},
	"diskConfig":      {As: "OS-DCF:diskConfig", Omit: trait.IsEmpty},
	"scheduler_hints": {As: "os:scheduler_hints", Omit: trait.IsEmpty},
	"metadata":        {Omit: trait.IsEmpty, Convert: Metadata, Whole: true},
	"personality":     {Omit: trait.IsEmpty, Convert: files},
	"security_groups": {Omit: trait.IsEmpty, Convert: each(func(name ir.Value) ir.Value { return fields.Wrap("name", name) })},
	"networks": {Omit: trait.IsEmpty, Convert: each(nic), Within: trait.Mappings{
		"network": {As: "uuid", Names: "neutron.network"}, "port": {Names: "neutron.port"}, "fixed_ip": optional, "tag": optional,
	}},
	"block_device_mapping": {Omit: trait.IsEmpty, Within: trait.Mappings{
		"device_name": optional, "volume_id": optional, "snapshot_id": optional, "volume_size": optional, "delete_on_termination": optional,
	}},
	"block_device_mapping_v2": {Omit: trait.IsEmpty, Convert: each(blockDevice), Within: trait.Mappings{"image": {Names: "glance.image"}}},
}}

// shownServer leaves the networks and the security groups to Neutron, which knows them at first hand.
func shownServer(_, server ir.Value) ir.Value {
	m := fields.Only(server, "name", "metadata", "tags", "key_name")
	m.Set("imageRef", server.Get("image", "id"))
	m.Set("flavorRef", server.Get("flavor", "id"))
	m.Set("flavorRef", server.Get("flavor", "original_name")) // from microversion 2.47 on
	return m.Value()
}

func each(convert func(ir.Value) ir.Value) func(ir.Value) ir.Value {
	return func(v ir.Value) ir.Value { return v.MapChildren(convert) }
}

// Metadata gives the values as text, which is all that Nova keeps.
var Metadata = each(func(v ir.Value) ir.Value {
	switch {
	case v.Kind() == ir.StringKind || v.IsHole():
		return v
	case !v.IsKnown():
		return inspect.AsText(v)
	}
	return ir.String(v.PythonJSON()).Like(v)
})

// Encode gives a file's text as Nova takes it.
func Encode(text string) ir.Value {
	return ir.String(base64.StdEncoding.EncodeToString([]byte(text))).Secret()
}

func files(byPath ir.Value) ir.Value {
	var list []ir.Value
	for _, e := range byPath.Sorted().Entries() {
		list = append(list, fields.Map{"path": ir.String(e.Key), "contents": Encode(e.Value.PythonText())}.Value())
	}
	return ir.List(list...)
}

// nic leaves out what Nova cannot be told. An entry that has any of that is given a port first.
func nic(given ir.Value) ir.Value {
	if trait.IsSet(given.Get("port")) {
		return fields.Compact(fields.Pick(given, "port", "tag").Value())
	}
	return fields.Compact(fields.Pick(given, "uuid", "fixed_ip", "tag").Value())
}

// addImage makes the image a disk too, which Nova needs beside a block_device_mapping_v2.
func addImage(_ trait.Input, m fields.Map) {
	if disks := m["block_device_mapping_v2"]; disks.Len() > 0 && !m["imageRef"].IsNull() {
		root := disk("image", "local", 0).Value().With("uuid", m["imageRef"])
		m["block_device_mapping_v2"] = ir.List(slices.Concat([]ir.Value{root}, disks.Items())...)
	}
}

func blockDevice(given ir.Value) ir.Value {
	m := diskSource(given)
	m.SetFilled("device_name", given.Get("device_name"))
	m.SetFilled("volume_type", given.Get("volume_type"))
	for _, key := range []string{"device_type", "disk_bus", "boot_index", "volume_size", "delete_on_termination"} {
		m.Set(key, given.Get(key))
	}
	return m.Value()
}

func disk(source, destination string, bootIndex int64) fields.Map {
	return fields.Map{
		"source_type": ir.String(source), "destination_type": ir.String(destination),
		"boot_index": ir.Int(bootIndex), "delete_on_termination": ir.Bool(destination == "local"),
	}
}

func diskSource(given ir.Value) fields.Map {
	for _, source := range []ir.Entry{
		{Key: "volume", Value: given.Get("volume_id")}, {Key: "snapshot", Value: given.Get("snapshot_id")}, {Key: "image", Value: given.Get("image")},
	} {
		if trait.IsSet(source.Value) {
			m := disk(source.Key, "volume", 0)
			m["uuid"] = source.Value
			return m
		}
	}
	m := disk("blank", "local", -1)
	if size := given.Get("swap_size"); size.Truthy() {
		m["guest_format"], m["volume_size"] = ir.String("swap"), size
		return m
	}
	m.SetFilled("volume_size", given.Get("ephemeral_size"))
	m.SetFilled("guest_format", given.Get("ephemeral_format"))
	return m
}
