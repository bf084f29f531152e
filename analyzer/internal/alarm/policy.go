package alarm

import (
	"math"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/aodh"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "scaling-policy",
	Summary:  "a scaling policy that cannot scale, or that an alarm drives the wrong way",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for policy := range property.Made(pass, heat.ScalingPolicy) {
			checkGroup(pass, policy)
			checkAdjustment(pass, policy)
		}
		triggers := map[load]property.Field{}
		for alarm := range property.Made(pass, aodh.Alarms...) {
			checkSignalURLs(pass, alarm)
			checkDirection(pass, alarm, triggers)
		}
	},
})

const neverScales = "the stack deploys, and the group never scales"

// Heat looks for the group only when the policy is signalled, and only in the policy's own stack.
func checkGroup(pass *rule.Pass, policy property.Field) {
	id := policy.Key("auto_scaling_group_id")
	group := pass.Graph.Node(id.Referent())
	var d ir.Diagnostic
	switch {
	case id.Referent() == "" || group == nil || group.Provider == nil && !types.IsStock(group.Type) || group.Type == heat.None:
		return
	case group.Type != heat.AutoScalingGroup && group.Type != aws.AutoScalingGroup:
		d = id.Findingf("%s is not an autoscaling group, so a policy cannot resize it", property.Name(group)).Helpf("refer to an %s", heat.AutoScalingGroup)
	case group.Stack != policy.Node.Stack:
		d = id.Findingf("%s is in another stack than its policy, where Heat does not look", property.Name(group)).Helpf("put the policy in the group's template")
	default:
		return
	}
	d.Effect = neverScales
	pass.Report(policy.Node, d.Also(group.Resource.TypeSpan, "it is declared here"))
}

func checkAdjustment(pass *rule.Pass, policy property.Field) {
	step, kind := policy.Key("scaling_adjustment"), policy.Get("adjustment_type").Text()
	var least, most property.Field
	if group := policy.Key("auto_scaling_group_id").Target(pass.Graph, heat.AutoScalingGroup); group != nil {
		least, most = property.Of(group).Key("min_size"), property.Of(group).Key("max_size")
	}
	var d ir.Diagnostic
	switch exact := kind == "exact_capacity"; {
	case !step.IsNumber() || kind == "":
		return
	case !exact && step.Float() == 0:
		d = step.Findingf("scaling_adjustment is 0, which changes nothing").Helpf("use a positive number to grow, or a negative one to shrink")
		d.Effect = neverScales
	case exact && step.Float() < 0:
		d = step.Findingf("scaling_adjustment is %s, and with exact_capacity it is the new size", step).Helpf("use change_in_capacity to take members away")
		d.Effect = "the group falls to its min_size at once"
	case kind != "percent_change_in_capacity" && step.Float() != math.Trunc(step.Float()):
		d = step.Findingf("scaling_adjustment is %s, which is not a number of members", step).Helpf("use a whole number, or percent_change_in_capacity")
		d.Effect = neverScales
	case isWrittenOut(least) && isWrittenOut(most) && least.Int() == most.Int():
		d = policy.Key("auto_scaling_group_id").Findingf("the group's min_size and max_size are both %s", most).Helpf("raise max_size")
		d = most.Note(d, "it is set here")
		d.Effect = neverScales
	case exact && most.IsNumber() && step.Float() > most.Float():
		d = most.Note(step.Findingf("the policy asks for %s members, and the group's max_size is %s", step, most), "it is set here").Helpf("raise max_size")
		d.Effect = "the group stops at its max_size"
	default:
		return
	}
	pass.Report(policy.Node, d)
}

// isWrittenOut reports whether a number is fixed by the template. A parameter may pin a group for a time.
func isWrittenOut(f property.Field) bool {
	if !f.IsNumber() {
		return false
	}
	e, exact := f.Written()
	return exact && !e.IsComputed()
}

// policiesOf returns the scaling policies whose URLs an alarm calls in one of its states.
func policiesOf(g *ir.Graph, alarm property.Field, state string) (policies []property.Field) {
	for _, source := range alarm.Get(state + "_actions").Sources() {
		if n := property.MadeAt(g, source.Node, heat.ScalingPolicy); n != nil {
			policies = append(policies, property.Of(n))
		}
	}
	return policies
}

func checkSignalURLs(pass *rule.Pass, alarm property.Field) {
	for _, state := range aodh.States {
		for _, action := range alarm.Key(state + "_actions").Elements() {
			// The attribute's own text shows that no function has worked on it.
			if sources := action.Sources(); len(sources) == 1 && sources[0].Name == "signal_url" && len(action.Parts()) == 1 &&
				strings.HasPrefix(strings.TrimLeft(action.Origin().Text(), "{ "), "get_attr") {
				d := action.Findingf("signal_url needs a token, and Aodh sends one only to a URL that starts with trust+")
				d.Effect = "Heat turns each call away, and the group never scales"
				pass.Report(alarm.Node, d.Helpf("put trust+ before it with list_join or str_replace, or use alarm_url"))
			}
		}
	}
}

// A load is one measure of how busy a group is, on its way up or down.
type load struct {
	group          ir.Address
	metric, method string
	rising         bool
}

// checkDirection enters each alarm's threshold in triggers, to compare it with that for the other way.
func checkDirection(pass *rule.Pass, alarm property.Field, triggers map[load]property.Field) {
	operator, metric, threshold := alarm.Key("comparison_operator"), alarm.Get("metric"), alarm.Key("threshold")
	rising := operator.Text() == "gt" || operator.Text() == "ge"
	if !rising && operator.Text() != "lt" && operator.Text() != "le" || !slices.Contains([]string{"cpu", "cpu_util", "memory.usage", "memory.resident"}, metric.Text()) {
		return
	}
	for _, policy := range policiesOf(pass.Graph, alarm, "alarm") {
		step, kind := policy.Key("scaling_adjustment"), policy.Get("adjustment_type").Text()
		if !strings.HasSuffix(kind, "change_in_capacity") || step.Float() == 0 {
			continue
		}
		if grows := step.Float() > 0; grows != rising {
			words := map[bool][2]string{true: {"high", "shrinks"}, false: {"low", "grows"}}[rising]
			d := operator.Findingf("the alarm fires when %s is %s, and its policy then %s the group", metric, words[0], words[1])
			d.Effect = "each step makes the load worse, until the group is at its limit"
			pass.Report(alarm.Node, step.Note(d, "the policy's adjustment is set here").Helpf("turn round the comparison or the adjustment's sign, or call the other policy"))
			continue
		}
		own := load{policy.Get("auto_scaling_group_id").Referent(), metric.Text(), alarm.Get("aggregation_method").Text(), rising}
		if !threshold.IsNumber() || own.group == "" {
			continue
		}
		triggers[own] = threshold
		own.rising = !rising
		if other, has := triggers[own]; has && property.Together(other.Node, alarm.Node) == ir.Yes && other.Float() != threshold.Float() && (other.Float() > threshold.Float()) == rising {
			d := threshold.Findingf("between %s and %s, one alarm grows the group while another shrinks it", threshold, other)
			d.Effect = "servers are made and deleted without end"
			pass.Report(alarm.Node, other.Note(d, "the other's threshold is set here").Helpf("put the threshold for shrinking below the one for growing"))
		}
	}
}
