package resource

import (
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

// novaChecks has the types of Nova and Cinder.
func novaChecks() table {
	sources := each(filled, "snapshot_id", "source_volid", "image")
	return table{
		nova.Server: {serverDisks(), serverNetworks(), serverGroupsOnPort(), when(is("user_data_format", "SOFTWARE_CONFIG"), noDeploymentsKey)},
		nova.Quota:  {someQuota},
		cinder.Volume: {when(not(filled("backup_id")),
			when(either(filled("size"), not(given("size"))), atMostOne(sources...)),
			atLeastOne(given("size"), filled("snapshot_id"), filled("source_volid"), filled("backup_id")),
			requires(filled("image"), given("size")),
		)},
		cinder.VolumeType: {requires(filled("projects"), not(on("is_public")).called("is_public: false"))},
		cinder.Quota:      {someQuota},
	}
}

func serverDisks() check {
	const old, current = "block_device_mapping", "block_device_mapping_v2"
	sources := each(given, "volume_id", "snapshot_id", "image")
	ephemeral := either(filled("ephemeral_size"), given("ephemeral_format")).called("an ephemeral disk")
	boots := both(either(sources...), either(not(given("boot_index")), is("boot_index", "0")))
	bootable := either(hasImage(), some(old, is("device_name", "vda")), some(current, boots))
	return first(
		conflict(filled(current), filled(old)),
		within(old, exactlyOne(given("volume_id"), given("snapshot_id"))),
		within(current, exactlyOne(append(each(given, "volume_id", "snapshot_id", "image", "swap_size"), ephemeral)...)),
		refuse(not(bootable), "has nothing to boot from", "set image, or give "+current+" a volume with boot_index 0"),
		oneBootDisk(current, boots),
	)
}

// hasImage knows that a server of the library has "" for an image that is left out.
func hasImage() term {
	image := given("image")
	return term{image.text, image.keys, func(s scope) ir.Truth {
		if s.Node.Owner() != s.Node && ir.Equal(s.Get("image"), ir.String("")) {
			return ir.No
		}
		return image.holds(s)
	}}
}

func oneBootDisk(key string, boots term) check {
	image := given("image")
	return func(s scope) *ir.Diagnostic {
		var disks []scope
		if image.holds(s) == ir.Yes {
			disks = append(disks, s.key("image"))
		}
		for _, entry := range s.key(key).entries() {
			if boots.holds(entry) == ir.Yes {
				disks = append(disks, entry)
			}
		}
		if len(disks) < 2 {
			return nil
		}
		d := disks[1].fault("keep one, and give the other entries boot_index: -1", "%s has more than one disk to boot from", s.subject())
		d.Label = "an entry boots when its boot_index is 0 or left out"
		*d = disks[0].Note(*d, "it boots from this too")
		return d
	}
}

func serverNetworks() check {
	allocate, heatMakesPort := filled("allocate_network"), both(given("port_extra_properties"), since("2026.2"))
	others := either(each(given, "network", "port", "subnet", "fixed_ip", "floating_ip", "port_extra_properties", "tag")...)
	return first(
		within("networks",
			atLeastOne(given("network"), given("port"), given("subnet"), allocate),
			conflict(allocate, others.called("any other key")),
			conflict(filled("fixed_ip"), given("port")),
			when(given("network"), requires(given("floating_ip"), either(given("port"), given("subnet"), heatMakesPort).called("port or subnet"))),
		),
		conflict(some("networks", allocate), several("networks").called("other entries")),
	)
}

func serverGroupsOnPort() check {
	return refuse(both(filled("security_groups"), some("networks", given("port"))),
		"cannot have security_groups together with a port in networks", "move security_groups to the port")
}

// noDeploymentsKey checks that the key under which Heat lists deployments is free.
func noDeploymentsKey(s scope) *ir.Diagnostic {
	pair := s.Node.Resource.Metadata.Pair("deployments")
	if _, kept := s.Node.Metadata.Lookup("deployments"); pair == nil || !kept {
		return nil
	}
	d := ir.Errorf("", pair.KeySpan, `with SOFTWARE_CONFIG, the metadata key "deployments" of %s is Heat's`, s.subject())
	d.Help = "choose another key"
	return &d
}
