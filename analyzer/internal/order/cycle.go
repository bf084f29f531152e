// Package order holds the rules on what waits for what.
package order

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/cycles"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

const (
	maxNamed = 4  // resources in the message
	maxShown = 50 // edges, each with its place
)

var cycle = builtin.Define(rule.Rule{
	Name:     "cycle",
	Summary:  "resources that wait for each other",
	Severity: ir.Error,
	Run: func(pass *rule.Pass) {
		for _, waits := range cycles.Find(pass.Graph) {
			reportCycle(pass, waits)
		}
	},
})

func reportCycle(pass *rule.Pass, waits []cycles.Wait) {
	d := pass.Findingf(place(waits[0]), "%s", headline(waits))
	d.Label = sentence(waits[0])
	for _, w := range waits[1:min(len(waits), maxShown)] {
		d = d.Also(place(w), "%s", sentence(w))
	}
	if more := len(waits) - maxShown; more > 0 {
		last := waits[len(waits)-1]
		d = d.Also(place(last), "at the end of %d more, %s", more, sentence(last))
	}
	d.Effect, d.Help = "Heat refuses the stack, since no order of creation is possible", advice(waits)
	if slices.ContainsFunc(waits, func(w cycles.Wait) bool { return w.Conditional }) {
		d = d.AtMost(ir.Warning)
		d.Effect = "for the values that make these conditions hold, " + d.Effect
	}
	pass.Report(waits[0].From, d)
}

func headline(waits []cycles.Wait) string {
	names := collect.Map(waits[:min(len(waits), maxNamed)], func(w cycles.Wait) string { return name(w.From) })
	if len(waits) == 1 {
		return names[0] + " waits for itself"
	}
	if last := len(names) - 1; len(waits) > maxNamed {
		names[last] = fmt.Sprintf("%d more", len(waits)-last)
	}
	return phrase.Join(names, "and") + " wait for each other"
}

func name(n *ir.Node) string { return strconv.Quote(n.Address.Name()) }

func place(w cycles.Wait) ir.Span { return w.Span.Or(w.From.Resource.NameSpan) }

func sentence(w cycles.Wait) string {
	what := name(w.To)
	switch w.Reason {
	case ir.UsesReference:
		what = "the id of " + what
	case ir.UsesAttribute:
		if w.Detail == "" {
			what = "the attributes of " + what
		} else {
			what = fmt.Sprintf("attribute %q of %s", w.Detail, what)
		}
	case ir.Implicit:
		what += ", a dependency that Heat adds"
		if w.Detail != "" {
			what += ": " + w.Detail
		}
	}
	return name(w.From) + " waits for " + what
}

// advice lists the ways to break the cycle.
func advice(waits []cycles.Wait) string {
	var ways []string
	for _, remedy := range []func(cycles.Wait) string{dropDependsOn, usePort, useDeployment, useSeparateRule, splitNested} {
		for _, w := range waits {
			if way := remedy(w); way != "" {
				ways = append(ways, way)
				break
			}
		}
	}
	switch {
	case ways != nil:
		return strings.Join(ways, ", or ")
	case len(waits) == 1:
		return "a resource cannot use what it has only once it exists: take the value from where it comes from"
	}
	return "remove one of these references, or move the value that is shared into a resource or a parameter of its own"
}

func dropDependsOn(w cycles.Wait) string {
	if w.Reason != ir.DependsOn {
		return ""
	}
	return "remove " + name(w.To) + " from the depends_on of " + name(w.From)
}

func usePort(w cycles.Wait) string {
	addresses := []string{"first_address", "networks", "addresses", "accessIPv4", "accessIPv6"}
	if w.Reason != ir.UsesAttribute || schemas.Base(w.To.Type) != nova.Server || !slices.Contains(addresses, w.Detail) {
		return ""
	}
	return "give " + name(w.To) + " an OS::Neutron::Port and read the address from the port"
}

// useDeployment is for what a server reads at boot, which could as well reach
// it later.
func useDeployment(w cycles.Wait) string {
	if schemas.Base(w.From.Type) != nova.Server || w.Reason != ir.UsesAttribute && w.Reason != ir.UsesReference {
		return ""
	}
	for _, property := range []string{"user_data", "metadata"} {
		if w.From.Resource.Properties.Get(property).Place().Contains(place(w)) {
			return "pass the value to " + name(w.From) + " in an OS::Heat::SoftwareDeployment, which runs once the server exists"
		}
	}
	return ""
}

func useSeparateRule(w cycles.Wait) string {
	switch {
	case w.Reason != ir.UsesReference || w.From.Type != neutron.SecurityGroup || w.To.Type != neutron.SecurityGroup:
		return ""
	case w.From == w.To:
		return "leave out remote_group_id: with remote_mode: remote_group_id, a rule then means its own group"
	}
	return "move the rule of " + name(w.From) + " that names " + name(w.To) + " into an OS::Neutron::SecurityGroupRule"
}

func splitNested(w cycles.Wait) string {
	if w.Reason != ir.UsesAttribute || w.To.Child == nil {
		return ""
	}
	return "make what " + name(w.From) + " needs outside " + name(w.To) + ", whose outputs exist only once all of it does"
}
