package nova

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define("Nova", cinder.VolumeAttachment, checkAttachment, checkDeviceIsFree, func(c *accept.Check) { checkShared(c, c.Key("volume_id")) })

func checkAttachment(c *accept.Check) {
	for _, fault := range facts.Check("attachment", c.Sent(cinder.AttachmentRequest)) {
		at := c.Source(cinder.AttachmentRequest, fault.Path)
		if fault.Keyword == "pattern" {
			c.Refuse(at, "mountpoint %s is not the path of a device", at).Helpf("write one such as /dev/vdb, and mount it from inside the server")
		} else if fault.Keyword != "required" {
			c.Breaks(ir.Yes, at, fault)
		}
	}
	checkIsID(c, c.Key("instance_uuid"))
}

// checkIsID is for an id of which Nova's schema asks nothing.
func checkIsID(c *accept.Check, id accept.Field) {
	if problem := accept.UUID(id.Value); id.Kind() == ir.StringKind && problem != "" {
		c.Refuse(id, "%s has the value %s, which %s", id.Label(), id, problem)
	}
}

func deviceOf(attachment accept.Field) accept.Key {
	if server, letters := accept.ValueKey(attachment.Key("instance_uuid")), deviceLetters(attachment.Key("mountpoint")); server != "" && letters != "" {
		return server + letters
	}
	return ""
}

var devices = &accept.Index{Types: []string{cinder.VolumeAttachment}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	file(deviceOf(p), p.Key("mountpoint"))
}}

func checkDeviceIsFree(c *accept.Check) {
	name := c.Key("mountpoint")
	if other, taken := c.Taken(devices, deviceOf(c.Field)); taken {
		sharesDevice(c, name, other)
		return
	}
	if isRootName(name) {
		c.Doubt(name, "%s is the root disk of a server, so no attachment gets it", name).Under(DeviceRule).
			Causes("libvirt gives the volume another name, and other drivers refuse it").Helpf("use /dev/vdb or a later one")
		return
	}
	server, _ := c.Linked(c.Key("instance_uuid"), Server)
	for _, own := range slices.Concat(deviceNames(server, oldDisks), deviceNames(server, newDisks)) {
		if name.Text() == own.Text() || name.Text() == "/dev/"+own.Text() {
			sharesDevice(c, name, own)
			return
		}
	}
}

// volumesOf returns the ids of the volumes that a server or an attachment attaches.
func volumesOf(p accept.Field) (ids []accept.Field) {
	for _, holder := range slices.Concat([]accept.Field{p}, p.Key(oldDisks).Elements(), p.Key(newDisks).Elements()) {
		if id := holder.Key("volume_id"); trait.IsSet(id.Value) {
			ids = append(ids, id)
		}
	}
	return ids
}

// seatOf is the same for the uses of one volume on one server.
func seatOf(id accept.Field) accept.Key {
	if id.Resource.Type == Server {
		return accept.KeyOf(id.Value, id.Resource.Reference)
	}
	return accept.KeyOf(id.Value, id.Resource.Properties.Get("instance_uuid"))
}

// attached has each use of a volume under the volume, and under its seat.
var attached = &accept.Index{Types: []string{Server, cinder.VolumeAttachment}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	for _, id := range volumesOf(p) {
		file(accept.ValueKey(id), id)
		file(seatOf(id), id)
	}
}}

func checkOwnVolumes(c *accept.Check) {
	ids := volumesOf(c.Field)
	for again, first := range accept.Repeats(ids, accept.ValueKey) {
		if volume, made := c.Linked(again, cinder.Volume); made && cinder.SeemsShareable(volume) {
			attachedTwice(c, again, first, volume)
		}
	}
	for _, id := range ids {
		checkShared(c, id)
	}
}

// checkShared is for the volumes that seem to allow several servers. The rule shared-resource has the others.
func checkShared(c *accept.Check, id accept.Field) {
	volume, made := c.Linked(id, cinder.Volume)
	if !made || !cinder.SeemsShareable(volume) {
		return
	}
	if other, taken := c.Taken(attached, seatOf(id)); taken {
		attachedTwice(c, id, other, volume)
	} else if other, taken := c.Taken(attached, accept.ValueKey(id)); taken {
		shareable, reason := cinder.Multiattach(c.Stack, volume)
		c.Object(shareable.Not(), id, "%s attach %s, which is not multiattach", c.Both(other.Resource), c.Name(volume.Resource)).
			Also(other, "it is attached here too").Also(reason, "%s does not make it so", reason.Label()).
			Helpf("give the volume a type whose metadata has multiattach: \"<is> True\"")
	}
}

func attachedTwice(c *accept.Check, again, first, volume accept.Field) {
	c.Refuse(again, "%s is attached twice to one server", c.Name(volume.Resource)).Also(first, "it is attached here too").Helpf("attach it once")
}
