package nova

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// DeviceRule is the analyzer's rule for a device name that cannot be what its disk gets.
const DeviceRule = "device-name"

const oldDisks, newDisks = "block_device_mapping", "block_device_mapping_v2"

func isLocal(disk accept.Field) bool {
	return !trait.IsSet(disk.FirstOf("volume_id", "snapshot_id", "image").Value)
}

func checkDisks(c *accept.Check) {
	for _, disk := range slices.Concat(c.Key(oldDisks).Elements(), c.Key(newDisks).Elements()) {
		c.LooksUp(disk, "volume_id", "snapshot_id")
	}
	for _, disk := range c.Key(newDisks).Elements() {
		size, bus, name := disk.Key("volume_size"), disk.Key("disk_bus"), disk.Key("device_name")
		switch volumeType := disk.Key("volume_type"); {
		case size.IsNull() && trait.IsSet(disk.Get("image")) && !trait.IsSet(disk.FirstOf("volume_id", "snapshot_id", "swap_size", "ephemeral_size", "ephemeral_format").Value):
			c.Refuse(disk.Key("image"), "a volume that is made from an image needs volume_size").Helpf("add volume_size, in GiB")
		case bus.Text() == "lame_bus":
			c.Refuse(bus, "Heat allows the disk_bus %s, but Nova has no such bus", bus).Helpf("use virtio, scsi, ide or usb")
		case volumeType.Truthy() && (isLocal(disk) || isFilled(disk.Get("volume_id"))):
			c.Refuse(volumeType, "volume_type is only for a volume that Nova makes from an image or a snapshot").Helpf("remove volume_type")
		case isRootName(name) && !isLocal(disk) && isFilled(c.Get("image")) && disk.Get("boot_index").Int() != 0:
			c.Refuse(name, "a volume cannot be %s, since that is the disk of the server's image", name).
				Also(c.Key("image"), "the server boots from this image").Helpf("remove device_name, or use vdb")
		}
		if id := disk.FirstOf("volume_id", "snapshot_id"); id.Truthy() {
			checkIsID(c, id)
		}
		if image, made := glance.Usable(c, disk.Key("image")); made && size.Int() > 0 {
			glance.CheckFits(c, image.Key("min_disk"), size, size.Int())
		}
	}
}

func isFilled(v ir.Value) bool { return python.Truth(v) == ir.Yes }

func isRootName(name accept.Field) bool { return strings.TrimPrefix(name.Text(), "/dev/") == "vda" }

// bootIndex returns a disk's place in the boot order, with Heat's default.
func bootIndex(disk accept.Field) ir.Value {
	switch index := disk.Get("boot_index"); {
	case !index.IsNull():
		return index
	case isLocal(disk):
		return ir.Int(-1)
	}
	return ir.Int(0)
}

// checkBootOrder leaves it to Heat's validation that one image or volume comes first.
func checkBootOrder(c *accept.Check) {
	var later []accept.Field
	for _, disk := range c.Key(newDisks).Elements() {
		switch index := bootIndex(disk); {
		case index.IsHole():
			return
		case index.Int() > 0:
			later = append(later, disk.Key("boot_index"))
		case index.Int() == 0 && isLocal(disk):
			c.Refuse(disk.Key("boot_index"), "a swap or ephemeral disk cannot have boot_index 0").Helpf("remove boot_index")
		}
	}
	slices.SortStableFunc(later, func(a, b accept.Field) int { return cmp.Compare(a.Int(), b.Int()) })
	for i, index := range later {
		if next := int64(i + 1); index.Int() != next {
			c.Refuse(index, "boot_index is %s, and the next place in the boot order is %d", index, next).
				Helpf("number the disks from 0 with no gap or repeat, and give -1 to those that do not boot")
			return
		}
	}
}

func checkRootBoots(c *accept.Check) {
	if trait.IsSet(c.Get("image")) {
		return
	}
	roots := slices.Concat(
		slices.DeleteFunc(c.Key(oldDisks).Elements(), func(disk accept.Field) bool { return disk.Get("device_name").Text() != "vda" }),
		slices.DeleteFunc(c.Key(newDisks).Elements(), func(disk accept.Field) bool { return !ir.Equal(bootIndex(disk), ir.Int(0)) }),
	)
	if len(roots) != 1 {
		return
	}
	id := roots[0].Key("volume_id")
	if volume, made := c.Linked(id, cinder.Volume); made && cinder.IsBlank(c.Stack, volume) {
		c.Refuse(id, "%s boots from %s, which is empty and so not bootable", c.Name(c.Resource), c.Name(volume.Resource)).
			Also(volume, "this volume has no image").Helpf("give the volume an image, or give the server one and this entry boot_index: -1")
	}
}

func checkLocalDisks(c *accept.Check) {
	var swap accept.Field
	var ephemeral int64
	for _, disk := range c.Key(newDisks).Elements() {
		size := disk.FirstOf("volume_size", "swap_size", "ephemeral_size")
		switch {
		case !isLocal(disk):
		case disk.Get("swap_size").Truthy() && swap.Resource != nil:
			c.Refuse(size, "%s has two swap disks", c.Name(c.Resource)).Also(swap, "the first is here").Helpf("keep one")
			return
		case disk.Get("swap_size").Truthy():
			swap = size
			checkFlavorGives(c, size, "swap", size.Int(), "MiB")
		case !trait.IsSet(disk.Get("swap_size")):
			if ephemeral += size.Int(); checkFlavorGives(c, size, "ephemeral", ephemeral, "GiB") {
				return
			}
		}
	}
}

func checkFlavorGives(c *accept.Check, at accept.Field, kind string, wanted int64, unit string) (refused bool) {
	has, flavor := flavorSize(c, kind)
	if refused = has >= 0 && wanted > has; refused {
		c.Refuse(at, "%s asks for %d %s of %s disk, and its flavor gives %d", c.Name(c.Resource), wanted, unit, kind, has).
			Also(flavor, "the flavor's limit comes from here").Helpf("choose a flavor with enough of it, or use a volume")
	}
	return refused
}

// deviceLetters returns what tells a device from the others of its server: b for /dev/vdb and sdb.
func deviceLetters(name accept.Field) accept.Key {
	text := strings.TrimPrefix(name.Text(), "/dev/")
	for _, bus := range []string{"xvd", "vd", "sd", "hd"} {
		if letters, ok := strings.CutPrefix(text, bus); ok {
			return accept.Key(strings.TrimRight(letters, "0123456789"))
		}
	}
	return ""
}

func deviceNames(server accept.Field, list string) (names []accept.Field) {
	for _, disk := range server.Key(list).Elements() {
		if name := disk.Key("device_name"); name.Truthy() {
			names = append(names, name)
		}
	}
	return names
}

func checkDeviceNames(c *accept.Check) {
	for _, name := range slices.Concat(deviceNames(c.Field, oldDisks), deviceNames(c.Field, newDisks)) {
		if deviceLetters(name) == "" {
			c.Doubt(name, "device_name %s is not the name of a disk", name).Under(DeviceRule).
				Causes("the driver gives the disk another name, or refuses it").Helpf("write one such as vdb, or leave it out")
		}
	}
	for again, first := range accept.Repeats(deviceNames(c.Field, oldDisks), accept.ValueKey) {
		sharesDevice(c, again, first).Causes("Heat keeps only the last of the entries, so the other volume is never attached")
	}
	withoutFolder := func(name accept.Field) accept.Key { return accept.Key(strings.TrimPrefix(name.Text(), "/dev/")) }
	for again, first := range accept.Repeats(deviceNames(c.Field, newDisks), withoutFolder) {
		sharesDevice(c, again, first)
	}
	for _, disk := range c.Key(oldDisks).Elements() {
		volume, made := c.Linked(disk.Key("volume_id"), cinder.Volume)
		if name := disk.Key("device_name"); made && isRootName(name) && isFilled(c.Get("image")) && cinder.IsBlank(c.Stack, volume) {
			c.Doubt(name, "%s is the root disk, so the empty volume %s takes the place of the image", name, c.Name(volume.Resource)).
				Also(volume, "this volume has no image").Under(DeviceRule).
				Causes("the server becomes active, and has nothing to boot").Helpf("use vdb, or give the image to the volume")
		}
	}
}

func sharesDevice(c *accept.Check, name, other accept.Field) *accept.Objection {
	return c.Doubt(name, "two disks of one server ask for the device %s", name).Also(other, "the other asks for it here").Under(DeviceRule).
		Causes("libvirt gives one of them another name, and other drivers refuse it").Helpf("give each disk a name of its own")
}
