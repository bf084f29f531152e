package compute

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "lost-volume",
	Summary:  "a volume that its deletion_policy keeps, and that Nova deletes with its server",
	Severity: ir.Warning,
	Run:      findLostVolumes,
})

func findLostVolumes(pass *rule.Pass) {
	for server := range property.Made(pass, nova.Server) {
		if isKept(server.Node) {
			continue
		}
		for _, disk := range slices.Concat(server.Key("block_device_mapping").Elements(), server.Key("block_device_mapping_v2").Elements()) {
			deletes := disk.Key("delete_on_termination")
			volume := disk.Key("volume_id").Target(pass.Graph, cinder.Volume)
			if !deletes.Bool() || volume == nil || volume.DeletionPolicy != "Retain" && volume.DeletionPolicy != "Snapshot" {
				continue
			}
			d := deletes.Findingf("%s is deleted with %s, in spite of its deletion_policy %s", property.Name(volume), property.Name(server.Node), volume.DeletionPolicy)
			d.Effect = "its data is lost when the server is deleted or replaced"
			pass.Report(server.Node, d.Also(volume.Resource.NameSpan, "the volume is made here").Helpf("set delete_on_termination to false"))
		}
	}
}

// isKept reports whether a node outlives its stack, by its own policy or that of a resource around it.
func isKept(n *ir.Node) bool {
	return n != nil && (n.DeletionPolicy == "Retain" || isKept(n.Stack.Parent))
}
