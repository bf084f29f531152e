package nova

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/bootdata"
	"github.com/hotc-project/hotc/runtime/provider"
)

// bootRequest returns the request that creates the server, after making the
// ports that it needs.
func (s server) bootRequest(ctx context.Context, r *provider.Resource) (cloud.Request, error) {
	p := r.Properties
	version, versionErr := s.api.Version(ctx)
	image, imageErr := lookup.ID(ctx, s.cloud, lookup.Image, p.Get("image"), "image")
	flavor, flavorErr := lookup.ID(ctx, s.cloud, lookup.Flavor, p.Get("flavor"), "flavor")
	userData, userDataErr := s.userData(r)
	disks, disksErr := s.disks(ctx, p, image)
	if err := cmp.Or(versionErr, imageErr, flavorErr, userDataErr, disksErr); err != nil {
		return cloud.Request{}, err
	}
	networks, err := s.bootNetworks(ctx, r, version)
	if err != nil {
		return cloud.Request{}, err
	}
	m := fields.Map{"name": ir.String(r.NameOr("name")), "imageRef": ir.String(image.Text()), "flavorRef": flavor}
	for key, value := range (fields.Map{
		"user_data": userData, "networks": networks, "metadata": metadata(r, version), "personality": files(p),
		"block_device_mapping": legacyDisks(p), "block_device_mapping_v2": disks,
		"key_name": p.Get("key_name"), "availability_zone": p.Get("availability_zone"), "adminPass": p.Get("admin_pass").Secret(),
		"config_drive": p.Get("config_drive"), "OS-DCF:diskConfig": p.Get("diskConfig"),
		"security_groups": p.Get("security_groups").MapChildren(func(name ir.Value) ir.Value { return fields.Wrap("name", name) }),
	}) {
		m.SetFilled(key, value)
	}
	if version >= tagsAtCreate {
		m["tags"] = tags(r)
	}
	body := fields.Map{"server": m.Value()}
	body.SetFilled("os:scheduler_hints", p.Get("scheduler_hints"))
	return cloud.Request{Method: http.MethodPost, Path: "/servers", Body: body.Value(), Version: versionLimit(p)}, nil
}

func versionLimit(properties ir.Value) cloud.Version {
	if properties.Get("personality").Truthy() {
		return lastWithFiles
	}
	return 0
}

// mostTags is how many tags Nova allows a server.
const mostTags = 50

func markedByTag(r *provider.Resource, version cloud.Version) bool {
	return version >= tagsAtCreate && r.Properties.Get("tags").Len() < mostTags
}

func tags(r *provider.Resource) ir.Value {
	if r.Properties.Get("tags").Len() >= mostTags {
		return r.Properties.Get("tags")
	}
	return ir.List(append(r.Properties.Get("tags").Items(), ir.String(r.Mark))...)
}

// metadata returns the metadata property with values as text, which is all that Nova keeps.
func metadata(r *provider.Resource, version cloud.Version) ir.Value {
	m := fields.Map{}
	for _, e := range r.Properties.Get("metadata").Entries() {
		if m[e.Key] = e.Value; e.Value.Kind() != ir.StringKind {
			m[e.Key] = ir.String(e.Value.PythonJSON()).Like(e.Value)
		}
	}
	if !markedByTag(r, version) {
		m[r.Mark] = ir.String("")
	}
	return m.Value()
}

func encode(text string) ir.Value {
	return ir.String(base64.StdEncoding.EncodeToString([]byte(text))).Secret()
}

func files(properties ir.Value) ir.Value {
	var list []ir.Value
	for _, e := range properties.Get("personality").Sorted().Entries() {
		list = append(list, fields.Map{"path": ir.String(e.Key), "contents": encode(e.Value.PythonText())}.Value())
	}
	return ir.List(list...)
}

// userData returns the server's boot data, encoded.
func (s server) userData(r *provider.Resource) (ir.Value, error) {
	const limit = 65535
	in := bootdata.Input{Format: r.Properties.Get("user_data_format").Text(), UserData: r.Properties.Get("user_data").Text(), Metadata: r.Metadata}
	if in.Format == "HEAT_CFNTOOLS" {
		in.CFNEndpoint, _ = s.cloud.Service(cloud.CFN).Endpoint() // most clouds without Heat have none
	} else if config, ok := provider.ConfigText(s.stack, in.UserData); ok {
		if in.UserData = config.Text(); config.Kind() == ir.MapKind {
			in.UserData = config.PythonJSON()
		}
	}
	if in.Format == "SOFTWARE_CONFIG" {
		in.Metadata = in.Metadata.With("deployments", ir.List())
	}
	text, err := bootdata.Build(in)
	encoded := encode(text)
	if size := len(encoded.Text()); size > limit {
		err = fmt.Errorf("the user data takes %d bytes once it is packed and encoded, and Nova takes at most %d", size, limit)
	}
	return encoded, provider.At(err, "user_data")
}

func legacyDisks(properties ir.Value) ir.Value {
	return properties.Get("block_device_mapping").MapChildren(func(disk ir.Value) ir.Value {
		m := fields.Map{}
		for _, e := range disk.Entries() {
			m.SetFilled(e.Key, e.Value)
		}
		return m.Value()
	})
}

// disks translates block_device_mapping_v2. With it, Nova needs the image as a disk too.
func (s server) disks(ctx context.Context, properties, image ir.Value) (ir.Value, error) {
	const property = "block_device_mapping_v2"
	var list []ir.Value
	for i, given := range properties.Get(property).Items() {
		source, err := lookup.ID(ctx, s.cloud, lookup.Image, given.Get("image"), property, strconv.Itoa(i), "image")
		if err != nil {
			return ir.Null(), err
		}
		m := diskSource(given, source)
		m.SetFilled("device_name", given.Get("device_name"))
		m.SetFilled("volume_type", given.Get("volume_type"))
		for _, key := range []string{"device_type", "disk_bus", "boot_index", "volume_size", "delete_on_termination"} {
			m.Set(key, given.Get(key))
		}
		list = append(list, m.Value())
	}
	if len(list) > 0 && !image.IsNull() {
		root := disk("image", "local", 0)
		root["uuid"] = image
		list = slices.Insert(list, 0, root.Value())
	}
	return ir.List(list...), nil
}

func disk(source, destination string, bootIndex int64) fields.Map {
	return fields.Map{
		"source_type": ir.String(source), "destination_type": ir.String(destination),
		"boot_index": ir.Int(bootIndex), "delete_on_termination": ir.Bool(destination == "local"),
	}
}

func diskSource(given, image ir.Value) fields.Map {
	for _, source := range []ir.Entry{
		{Key: "volume", Value: given.Get("volume_id")}, {Key: "snapshot", Value: given.Get("snapshot_id")}, {Key: "image", Value: image},
	} {
		if source.Value.Truthy() {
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
