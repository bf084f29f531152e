// Package alarm has the rules for the way from an alarm over a scaling policy to a group.
package alarm

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/aodh"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "alarm-metric",
	Summary:  "an alarm on a metric that has no measures, or that it misreads",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for _, threshold := range thresholds(pass) {
			checkMetric(pass, threshold)
			checkWindow(pass, threshold)
		}
	},
})

const neverFires = "the alarm stays in the state insufficient data, and never fires"

// thresholds returns the rules that Gnocchi answers: whole alarms, and the parts of composite ones.
func thresholds(pass *rule.Pass) []property.Field {
	all := slices.Collect(property.Made(pass, aodh.ResourceAlarm, aodh.ResourcesAlarm, aodh.MetricsAlarm))
	var add func(list property.Field)
	add = func(list property.Field) {
		for _, part := range list.Elements() {
			add(part.Key("and"))
			add(part.Key("or"))
			if strings.HasPrefix(part.Get("type").Text(), "gnocchi_") {
				all = append(all, part)
			}
		}
	}
	for composite := range property.Made(pass, aodh.CompositeAlarm) {
		add(composite.Key("composite_rule").Key("rules"))
	}
	return all
}

// replacement says what to use for a metric that Ceilometer computed until Stein, or gives "".
func replacement(metric string) string {
	counter, isRate := strings.CutSuffix(metric, ".rate")
	if rest, ofDisk := strings.CutPrefix(counter, "disk."); ofDisk && (strings.HasPrefix(rest, "read.") || strings.HasPrefix(rest, "write.")) {
		counter, isRate = "disk.device."+rest, true
	}
	switch {
	case metric == "cpu_util" || metric == "cpu.delta":
		return "cpu"
	case isRate && ownerOf(counter) != "":
		return counter
	}
	return ""
}

// ownerOf returns the type of resource under which Ceilometer files a server's metric, or "".
func ownerOf(metric string) string {
	switch {
	case strings.HasPrefix(metric, "network.incoming.") || strings.HasPrefix(metric, "network.outgoing."):
		return "instance_network_interface"
	case strings.HasPrefix(metric, "disk.device."):
		return "instance_disk"
	case metric == "cpu" || metric == "memory.usage" || metric == "memory.resident":
		return "instance"
	}
	return ""
}

func checkMetric(pass *rule.Pass, p property.Field) {
	const (
		percent     = 100
		nanoseconds = "a threshold in nanoseconds: for 80% of one core, 0.8e9 times the granularity"
	)
	metric, method, threshold, kind := p.Key("metric"), p.Key("aggregation_method"), p.Key("threshold"), p.Key("resource_type")
	var d ir.Diagnostic
	switch name, owner := metric.Text(), ownerOf(metric.Text()); {
	case metric.IsSecret():
		return
	case replacement(name) != "":
		d = metric.Findingf("Ceilometer has not published %s since Stein", metric).Helpf("use %s with the aggregation_method rate:mean", replacement(name))
		if d.Effect = neverFires; replacement(name) == "cpu" {
			d.Help += ", and " + nanoseconds
		}
	case owner != "" && kind.Text() != "" && kind.Text() != owner && kind.Text() != "generic":
		d = metric.Note(kind.Findingf("%s is a metric of the resource type %s, and not of %s", metric, owner, kind), "the metric is set here")
		d.Effect, d.Help = neverFires, "use that resource_type"
	case name == "cpu" && threshold.Float() > 0 && threshold.Float() <= percent:
		d = metric.Note(threshold.Findingf("the threshold %s looks like a percentage, and cpu counts nanoseconds", threshold), "the metric is set here")
		d.Effect, d.Help = "any running server is above it", "use the aggregation_method rate:mean, and "+nanoseconds
	case name == "cpu" && slices.Contains([]string{"mean", "max", "min", "sum", "last"}, method.Text()):
		d = metric.Note(method.Findingf("cpu is the time used since the server started, so its %s only ever grows", method), "the metric is set here")
		d.Effect, d.Help = "the alarm follows the servers' age, and not their load", "use rate:mean"
	default:
		return
	}
	pass.Report(p.Node, d)
}

// Heat sends a null for each of these that is left out, which Aodh keeps in place of its default.
func checkWindow(pass *rule.Pass, alarm property.Field) {
	if len(alarm.Path) > 0 || !property.IsSound(alarm.Node) {
		return
	}
	for _, name := range []string{"granularity", "evaluation_periods"} {
		if !alarm.Get(name).IsNull() {
			continue
		}
		d := alarm.Findingf("%s has no %s, and Aodh keeps the null that Heat sends for it", property.Name(alarm.Node), name)
		d.Effect, d.Help = "Aodh cannot work out which measures to read", "set granularity to one that the metric's archive policy has, which is 300 by default, and evaluation_periods to 1 or more"
		if name != "granularity" {
			d = d.AtMost(ir.Info) // many published examples leave it out
		}
		pass.Report(alarm.Node, d)
		return
	}
}
