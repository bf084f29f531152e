package deploy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "config-group",
	Summary:  "a script that is deployed with no group",
	Severity: ir.Warning,
	Run:      findUngroupedScripts,
})

// ungrouped is the group of a config that names none.
const ungrouped = "Heat::Ungrouped"

func findUngroupedScripts(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config == nil || d.Config.Type != heat.SoftwareConfig || d.IsIdle() {
			continue
		}
		group, text := d.Config.Properties.Get("group"), d.Config.Properties.Get("config")
		if group.IsHole() || !hasNoHook(group.Text()) || !strings.HasPrefix(text.Parts()[0].Text(), "#!") {
			continue
		}
		f := pass.Findingf(d.Config.Place("group"), "config %q is a script, but has no group", guest.Name(d.Config))
		f.Label = "the group chooses the hook, and no stock hook runs " + ungrouped
		if name := group.Text(); name != ungrouped && name != "" {
			f.Message = fmt.Sprintf("config %q is a script, but its group is %s", guest.Name(d.Config), group)
			f.Label = "the group chooses the hook, and no stock hook has this name"
		}
		if f.Effect = timesOut; d.SendsNoSignal() {
			f.Effect = "the script is never run"
		}
		f = guest.Trail(f, group, "the group")
		f = guest.Also(f, d.Place("config"), "deployment %q sends it to a server", guest.Name(d.Node))
		if name := group.Text(); name == "" || name == ungrouped || spelling.IsMisspelling(name, "script") { // an image may add a hook such as bash
			f.Edits = edit.Set(d.Config, "group", "script")
		}
		pass.Report(d.Node, guest.Mappings(f, d.Config).Helpf("set group to script"))
	}
}

// hasNoHook reports whether a group is left out, or is a likely slip for "script".
// Any other name may be that of the image's own hook.
func hasNoHook(group string) bool {
	return spelling.IsSlip(group, "script") || slices.Contains([]string{"", ungrouped, "ungrouped", "shell", "bash", "sh"}, group)
}

// groupsOf returns the groups whose hooks run a config: for a component, its tools.
func groupsOf(config *ir.Node) []ir.Value {
	if config.Type != heat.SoftwareComponent {
		return []ir.Value{config.Properties.Get("group")}
	}
	return collect.Map(config.Properties.Get("configs").Items(), func(entry ir.Value) ir.Value { return entry.Get("tool") })
}
