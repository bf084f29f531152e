package aodh

import (
	_ "embed"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows table.Table

// facts has the schema of each type of rule that Gnocchi answers, and the schemes of actions.
var facts = &jsonschema.Set{Table: rows}

var (
	_ = define(ResourceAlarm, checkOperatorIsSet, checkThresholdRule, checkAggregation)
	_ = define(ResourcesAlarm, checkOperatorIsSet, checkThresholdRule, checkAggregation, checkSearch)
	_ = define(MetricsAlarm, checkOperatorIsSet, checkThresholdRule, checkAggregation)
	_ = define(PrometheusAlarm, checkOperatorIsSet)
	_ = define(CompositeAlarm, checkCompositeRule)
	_ = define(EventAlarm, checkEventQuery)
	_ = define(MemberHealthAlarm)
	_ = accept.Define(service, ThresholdAlarm, func(c *accept.Check) {
		c.Object(lacksThreshold(c), c.Field, "%s is an alarm on Ceilometer's API, and Aodh no longer has that type of alarm", c.Name(c.Resource)).Helpf("use an %s", ResourcesAlarm)
	})
)

const service = "Aodh"

// lacksThreshold says whether Aodh is without the type threshold. Every release that a target can name is, and older ones had it.
func lacksThreshold(c *accept.Check) ir.Truth { return c.Since("zed") }

func define(typeName string, checks ...func(*accept.Check)) bool {
	return accept.Define(service, typeName, append([]func(*accept.Check){checkActions, checkTimeConstraints, checkSizes}, checks...)...)
}

func checkActions(c *accept.Check) {
	for _, state := range States {
		for _, action := range c.Key(state + "_actions").Elements() {
			checkAction(c, action)
		}
	}
}

func checkAction(c *accept.Check, action accept.Field) {
	const help = "give it a policy's URL, as in {get_attr: [POLICY, alarm_url]}"
	// A signed URL is a credential, so no message shows an action.
	scheme, rest, hasScheme := strings.Cut(action.Parts()[0].Text(), ":")
	scheme = strings.ToLower(strings.TrimSpace(scheme))
	host, _, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/")
	host, _, _ = strings.Cut(host, "?")
	switch {
	case !hasScheme && (action.IsHole() || !action.Truthy()): // Heat drops an empty one
	case !hasScheme && action.Kind() == ir.StringKind && !strings.Contains(action.Text(), "/"):
		// Heat reads the attribute AlarmUrl of a resource of that name.
		if c.Beside == nil {
			return
		}
		if kind, declared := c.Beside(c.Resource, action.Text()); !declared || kind != "" && kind != aws.ScalingPolicy {
			c.Refuse(action, "%s needs a URL, and this is only a name", action.Label()).Causes("the stack fails").Helpf(help)
		}
	case !hasScheme, action.IsKnown() && strings.Contains(host, "[") != strings.Contains(host, "]"):
		c.Refuse(action, "%s has an item that is not a URL", action.Label()).Helpf(help)
	case facts.Check("scheme", ir.String(scheme)) != nil:
		c.Refuse(action, "%s has a URL with a scheme that Aodh cannot call", action.Label()).Helpf("use http, https, trust+http or trust+https")
	case scheme == "log" || scheme == "test":
		c.Doubt(action, "by default, only an administrator may give an alarm an action with the scheme log or test")
	case strings.HasPrefix(scheme, "trust+") && strings.Contains(host, "@"):
		c.Refuse(action, "a URL with trust+ cannot name a user, since Aodh puts its trust there")
	}
}

func checkTimeConstraints(c *accept.Check) {
	for again, first := range accept.Repeats(c.Key("time_constraints").Elements(), func(f accept.Field) accept.Key { return accept.KeyOf(f.Get("name")) }) {
		c.Refuse(again.Key("name"), "two time constraints have the name %s", again.Get("name")).Also(first.Key("name"), "the first is here")
	}
}

// Each of these goes into a column of text, and the database refuses what does not fit.
func checkSizes(c *accept.Check) {
	const column = 65535
	for _, name := range []string{"description", "time_constraints", "query", "event_type", "metric", "alarm_actions", "ok_actions", "insufficient_data_actions"} {
		size := 0
		for v := range c.Get(name).Scalars() {
			size += len(v.Text())
		}
		if size > column {
			c.Refuse(c.Key(name), "%s has more than %d bytes", name, column)
		}
	}
}
