package deploy

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "component-actions",
	Summary:  "a software component whose actions clash, or override its deployment's",
	Severity: ir.Error,
	Run:      findComponentActions,
})

func findComponentActions(pass *rule.Pass) {
	for component := range pass.Nodes(heat.SoftwareComponent) {
		if !guest.IsExternal(component) {
			checkClashes(pass, component)
		}
	}
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config != nil && d.Config.Type == heat.SoftwareComponent {
			checkOverridden(pass, d)
		}
	}
}

func checkClashes(pass *rule.Pass, component *ir.Node) {
	first := map[string]int{}
	place := func(i int) ir.Span { return component.Place("configs", strconv.Itoa(i), "actions") }
	for i, config := range component.Properties.Get("configs").Items() {
		for _, action := range config.Get("actions").Items() {
			earlier, taken := first[action.Text()]
			switch {
			case action.IsHole():
			case !taken:
				first[action.Text()] = i
			case earlier != i:
				f := pass.Findingf(place(i), "component %q has two configs for %s", guest.Name(component), guest.Show(action))
				f = guest.Trail(guest.Also(f, place(earlier), "this is the first"), action, "the action")
				f.Effect = "Heat refuses the stack"
				pass.Report(component, f.Helpf("give each action to one config; one that lists none has CREATE and UPDATE"))
			}
		}
	}
}

// checkOverridden finds an action that the deployment asks for in vain.
func checkOverridden(pass *rule.Pass, d guest.Deployment) {
	lists := d.Actions()
	if !ir.List(lists...).IsKnown() {
		return
	}
	for _, action := range d.Given.Get("actions").Items() {
		handles := func(list ir.Value) bool { return guest.Lists(list, action.Text()) }
		if !action.IsHole() && !slices.ContainsFunc(lists, handles) {
			f := ir.Warningf("", d.Place("actions"), "deployment %q does nothing on %s", guest.Name(d.Node), guest.Show(action))
			f = f.Also(d.Config.Place("configs"), "the actions of component %q replace the deployment's", guest.Name(d.Config))
			pass.Report(d.Node, f.Helpf("add a config for that action to the component"))
		}
	}
}
