package compute

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "volume-race",
	Summary:  "user data that formats or mounts a volume which is attached only after the server has started",
	Severity: ir.Warning,
	Run:      findVolumeRaces,
})

func findVolumeRaces(pass *rule.Pass) {
	byServer := map[*ir.Node]*diskWork{}
	for attachment := range property.Made(pass, cinder.VolumeAttachment) {
		target := attachment.Key("instance_uuid")
		server := target.Target(pass.Graph, nova.Server)
		if server == nil || property.Together(server, attachment.Node) == ir.No {
			continue
		}
		if byServer[server] == nil {
			byServer[server] = readDiskWork(pass.Graph, server)
		}
		work := byServer[server]
		device := work.deviceOf(attachment, server)
		if device == "" || work.reported {
			continue
		}
		work.reported = true
		d := property.Of(server).Key("user_data").Findingf("%s uses a volume at boot that %s attaches later", property.Name(server), property.Name(attachment.Node))
		d.Span, d.Effect = guest.Locate(d.Span, device), "the volume is attached once the server is active, so the guest may look for the disk before it is there"
		d = target.Note(d, "the attachment waits for the server")
		pass.Report(server, d.Helpf("attach the volume in block_device_mapping_v2 with boot_index: -1, or have the script wait for the device"))
	}
}

// diskWork is what a server's user data does to disks.
type diskWork struct {
	devices  []string // the paths that it names, if it works on disks and does not wait
	reported bool
}

var (
	diskWords = []string{"fs_setup", "disk_setup", "mounts", "mount", "mkfs", "mke2fs", "mkswap", "pvcreate", "parted", "fdisk", "sfdisk", "sgdisk", "mdadm", "cryptsetup", "zpool"}
	waitWords = []string{"while", "until", "sleep", "udevadm", "automount", "device-timeout"}
)

func readDiskWork(g *ir.Graph, server *ir.Node) *diskWork {
	var words []string
	guest.BootTexts(g, server, func(text string) {
		for line := range strings.Lines(text) {
			if !strings.HasPrefix(strings.TrimSpace(line), "#") {
				words = append(words, strings.FieldsFunc(line, func(r rune) bool {
					return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/_-", r)
				})...)
			}
		}
	})
	has := func(wanted []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word[strings.LastIndexByte(word, '/')+1:]) })
	}
	if !has(diskWords) || has(waitWords) {
		return &diskWork{}
	}
	return &diskWork{devices: slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "/dev/") })}
}

// deviceOf returns the path under which the user data uses an attachment's volume, or "".
func (w *diskWork) deviceOf(attachment property.Field, server *ir.Node) string {
	named := attachment.Get("mountpoint").Text()
	// Where the server has data disks from the start, a device may as well be one of those.
	hasOthers := slices.ContainsFunc([]string{"block_device_mapping", "block_device_mapping_v2"}, func(key string) bool {
		disks := server.Properties.Get(key)
		return disks.IsHole() || disks.Len() > 1 || disks.Len() == 1 && trait.IsSet(server.Properties.Get("image"))
	})
	for _, device := range w.devices {
		disk := strings.TrimRight(device, "0123456789")
		if disk == named || !hasOthers && (strings.HasPrefix(device, "/dev/disk/by-id/") || named == "" && isDataDisk(disk)) {
			return device
		}
	}
	return ""
}

func isDataDisk(path string) bool {
	return slices.ContainsFunc([]string{"/dev/vd", "/dev/sd", "/dev/xvd"}, func(bus string) bool {
		letter, ok := strings.CutPrefix(path, bus)
		return ok && len(letter) == 1 && letter != "a"
	})
}
