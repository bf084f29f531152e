// Package release finds what works on some clouds only, beyond what the schemas of the releases tell.
package release

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/types/manila"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "release-dependent",
	Summary:  "something that fails on some releases of Heat or of its libraries",
	Severity: ir.Error,
	Run: func(pass *rule.Pass) {
		if property.OnHeat(pass) {
			findOmissions(pass)
			findFormat(pass)
			findTimezones(pass)
			findSATA(pass)
			findExportLocations(pass)
		}
	},
})

func findOmissions(pass *rule.Pass) {
	crashes := pass.Target.Since("2024.2").Not()
	for n := range pass.Graph.Nodes() {
		for _, o := range n.Omissions {
			d := pass.Findingf(o.Span, "in a resource, an if with two arguments and a false condition needs release 2024.2")
			d.Effect, d.Help = "an older Heat fails with an internal error", "give it a third argument, or name the cloud's release in a target"
			property.Report(pass, n, min(crashes, o.Happens), d)
		}
	}
}

// findTimezones follows Heat from pytz, which takes any case, to Python's own zoneinfo.
func findTimezones(pass *rule.Pass) {
	exact := pass.Target.Since("2024.2")
	check := func(n *ir.Node, zone ir.Value, at ir.Span) {
		switch name := conform.TimezoneName(zone.Text()); {
		case zone.IsSecret():
		case zone.Text() == "Factory":
			property.Report(pass, n, exact.Not(), pass.Findingf(at, "the time zone %s needs release 2024.2", zone).Helpf("use UTC"))
		case name != "" && name != zone.Text():
			property.Report(pass, n, exact, pass.Findingf(at, "the time zone %s is refused from release 2024.2 on", zone).Helpf("write %s", name))
		}
	}
	isZone := func(c ir.Constraint) bool { return c.Kind == ir.Custom && c.Text == "timezone" }
	for stack := range pass.Graph.Stacks() {
		if stack.Module == nil || stack.Exists() == ir.No {
			continue
		}
		for _, p := range stack.Module.Parameters {
			if slices.ContainsFunc(p.Type.Constraints, isZone) {
				zone := stack.Parameters.Get(p.Name)
				check(stack.Parent, zone, zone.Origin().Or(p.NameSpan))
			}
		}
	}
	for n := range pass.Graph.Nodes() {
		if property.IsMade(n) && n.Properties.Get("time_constraints").Len() > 0 {
			for _, window := range property.Of(n).Key("time_constraints").Elements() {
				check(n, window.Get("timezone"), window.Get("timezone").Origin().Or(window.Place()))
			}
		}
	}
}

// findSATA is for the releases that gained the bus after they came out. The schema refuses it in those before.
func findSATA(pass *rule.Pass) {
	if pass.Target.Since("2026.1") == ir.Yes {
		return
	}
	for server := range property.Made(pass, nova.Server) {
		for _, disk := range server.Key("block_device_mapping_v2").Elements() {
			if disk.Get("disk_bus").Text() == "sata" {
				d := disk.Key("disk_bus").Findingf("this disk_bus needs release 2026.1, or Heat 24.1.1 or 25.0.1")
				property.Report(pass, server.Node, ir.Maybe, d.Helpf("use another bus, or name the cloud's release in a target"))
			}
		}
	}
}

func findExportLocations(pass *rule.Pass) {
	if pass.Target.Since("2025.1") == ir.Yes {
		return
	}
	shares := map[*ir.Resource]bool{}
	for n := range pass.Nodes(manila.Share) {
		shares[n.Resource] = true
	}
	if len(shares) == 0 {
		return
	}
	for _, t := range calls.Templates.Of(pass) {
		for _, e := range t.Calls {
			if ref, is := e.Term.(*ir.AttributeRef); is && shares[ref.Resource] && len(ref.Path) > 1 && ref.Path[0].Scalar.Text() == "export_locations" {
				d := pass.Findingf(ref.Path[1].Span, "export_locations is a list only from release 2025.1 on")
				d.Effect = "an older Heat gives the list as one text, and an index picks a character of that"
				property.Report(pass, nil, ir.Maybe, d.Helpf("cut the text with str_split, or name the cloud's release in a target"))
			}
		}
	}
}
