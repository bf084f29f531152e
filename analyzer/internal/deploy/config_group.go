package deploy

import (
	_ "embed"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

//go:embed config-group.md
var configGroupPage string

var configGroup = &rule.Rule{
	Name:     "config-group",
	Summary:  "a script that is deployed with no group",
	Severity: ir.Warning,
	Page:     configGroupPage,
	Run:      findUngroupedScripts,
}

// ungrouped is the group of a config that names none.
const ungrouped = "Heat::Ungrouped"

func findUngroupedScripts(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config == nil || d.Config.Type != guest.SoftwareConfig || d.IsIdle() {
			continue
		}
		group, text := d.Config.Properties.Get("group"), d.Config.Properties.Get("config")
		if group.IsHole() || group.Text() != ungrouped && group.Text() != "" || !strings.HasPrefix(text.Parts()[0].Text(), "#!") {
			continue
		}
		f := pass.Findingf(d.Config.Place("group"), "config %q is a script, but has no group", guest.Name(d.Config))
		f.Label = "the group chooses the hook, and no stock hook runs " + ungrouped
		if f.Effect = hangs; d.IsSilent() {
			f.Effect = "the script is never run"
		}
		f = guest.Trail(f, group, "the group")
		f = guest.Also(f, d.Place("config"), "deployment %q sends it to a server", guest.Name(d.Node))
		f.Edits = guest.Set(d.Config, "group", "script")
		pass.Report(d.Node, guest.Mappings(f, d.Config).Helpf("set group to script"))
	}
}

// groupsOf returns the groups whose hooks run a config: for a component, its tools.
func groupsOf(config *ir.Node) (groups []ir.Value) {
	if config.Type != guest.Component {
		return []ir.Value{config.Properties.Get("group")}
	}
	for _, entry := range config.Properties.Get("configs").Items() {
		groups = append(groups, entry.Get("tool"))
	}
	return groups
}
