package order

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

const (
	maxNamed = 4  // resources in the message
	maxShown = 50 // edges, each with its place
)

// A wait is an edge with the node that it leaves.
type wait struct {
	*ir.Edge

	from *ir.Node
}

func reportCycle(pass *rule.Pass, stack *ir.Stack, arcs []arc) {
	lead := likelyMistake(arcs)
	waits := make([]wait, len(arcs))
	for i := range waits {
		a := arcs[(lead+i)%len(arcs)]
		waits[i] = wait{a.edge, stack.Nodes[a.from]}
	}

	d := pass.Findingf(waits[0].place(), "%s", headline(waits))
	d.Label = waits[0].sentence()
	for _, w := range waits[1:min(len(waits), maxShown)] {
		d = d.Also(w.place(), "%s", w.sentence())
	}
	if more := len(waits) - maxShown; more > 0 {
		last := waits[len(waits)-1]
		d = d.Also(last.place(), "at the end of %d more, %s", more, last.sentence())
	}
	d.Effect, d.Help = "Heat refuses the stack, since no order of creation is possible", advice(waits)
	if slices.ContainsFunc(arcs, func(a arc) bool { return a.guard != nil }) {
		d = d.AtMost(ir.Warning)
		d.Effect = "for the values that make these conditions hold, " + d.Effect
	}
	pass.Report(waits[0].from, d)
}

// likelyMistake returns the arc most likely to be the mistake. A depends_on is added
// more lightly than a reference, and templates mostly refer to what is above.
func likelyMistake(arcs []arc) int {
	score := func(a arc) (points int) {
		if a.edge.Reason == ir.DependsOn {
			points += 2
		}
		if a.edge.Reason != ir.Implicit {
			points += 2
		}
		if a.to > a.from {
			points++
		}
		return points
	}
	best := 0
	for i, a := range arcs {
		if gain := score(a) - score(arcs[best]); gain > 0 || gain == 0 && a.from < arcs[best].from {
			best = i
		}
	}
	return best
}

func headline(waits []wait) string {
	var names []string
	for _, w := range waits[:min(len(waits), maxNamed)] {
		names = append(names, name(w.from))
	}
	if len(waits) == 1 {
		return names[0] + " waits for itself"
	}
	last := len(names) - 1
	if len(waits) > maxNamed {
		names[last] = fmt.Sprintf("%d more", len(waits)-last)
	}
	return strings.Join(names[:last], ", ") + " and " + names[last] + " wait for each other"
}

func name(n *ir.Node) string { return strconv.Quote(n.Address.Name()) }

func (w wait) place() ir.Span { return w.Span.Or(w.from.Resource.NameSpan) }

func (w wait) sentence() string {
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
	return name(w.from) + " waits for " + what
}

// advice lists the ways to break the cycle.
func advice(waits []wait) string {
	var ways []string
	for _, remedy := range []func(wait) string{dropDependsOn, usePort, useDeployment, useSeparateRule, splitNested} {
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

func dropDependsOn(w wait) string {
	if w.Reason != ir.DependsOn {
		return ""
	}
	return "remove " + name(w.To) + " from the depends_on of " + name(w.from)
}

func usePort(w wait) string {
	addresses := []string{"first_address", "networks", "addresses", "accessIPv4", "accessIPv6"}
	if w.Reason != ir.UsesAttribute || catalog.Base(w.To.Type) != nova.Server || !slices.Contains(addresses, w.Detail) {
		return ""
	}
	return "give " + name(w.To) + " an OS::Neutron::Port and read the address from the port"
}

// useDeployment is for what a server reads at boot, which could as well reach
// it later.
func useDeployment(w wait) string {
	if catalog.Base(w.from.Type) != nova.Server || w.Reason != ir.UsesAttribute && w.Reason != ir.UsesReference {
		return ""
	}
	for _, property := range []string{"user_data", "metadata"} {
		if w.from.Resource.Properties.Get(property).Place().Contains(w.place()) {
			return "pass the value to " + name(w.from) + " in an OS::Heat::SoftwareDeployment, which runs once the server exists"
		}
	}
	return ""
}

func useSeparateRule(w wait) string {
	switch {
	case w.Reason != ir.UsesReference || w.from.Type != neutron.SecurityGroup || w.To.Type != neutron.SecurityGroup:
		return ""
	case w.from == w.To:
		return "leave out remote_group_id: with remote_mode: remote_group_id, a rule then means its own group"
	}
	return "move the rule of " + name(w.from) + " that names " + name(w.To) + " into an OS::Neutron::SecurityGroupRule"
}

func splitNested(w wait) string {
	if w.Reason != ir.UsesAttribute || w.To.Child == nil {
		return ""
	}
	return "make what " + name(w.from) + " needs outside " + name(w.To) + ", whose outputs exist only once all of it does"
}
