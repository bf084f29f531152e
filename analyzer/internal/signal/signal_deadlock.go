package signal

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     rulename.SignalDeadlock,
	Summary:  "a wait condition whose senders all wait for it",
	Severity: ir.Error,
	Run:      findDeadlocks,
})

func findDeadlocks(pass *rule.Pass) {
	if len(waits.Of(pass)) == 0 {
		return
	}
	rings := newSchedule(pass, true).deadlocks()
	if len(rings) == 0 {
		return
	}
	certain := newSchedule(pass, false)
	for _, ring := range certain.deadlocks() {
		reportDeadlock(pass, ring, ir.Error)
	}
	for _, ring := range rings {
		reported := slices.ContainsFunc(ring, func(l link) bool { return !certain.events[certain.id(l.node, l.phase)].happened })
		if !reported && guardOf(ring).Possible() != ir.No {
			reportDeadlock(pass, ring, ir.Warning)
		}
	}
}

// guardOf returns when all of a ring is there.
func guardOf(ring []link) (guard *ir.Guard) {
	for _, l := range ring {
		if guard = guard.And(l.node.Guard); l.need.edge != nil {
			guard = guard.And(l.need.edge.Guard)
		}
	}
	return guard
}

func reportDeadlock(pass *rule.Pass, ring []link, severity ir.Severity) {
	next := func(i int) link { return ring[(i+1)%len(ring)] }
	start := -1 // the same condition, wherever the ring was entered
	for i, l := range ring {
		waitsForSignal := l.phase == done && next(i).phase == signalled
		if waitsForSignal && (start < 0 || l.node.Address < ring[start].node.Address) {
			start = i
		}
	}
	if start < 0 {
		return
	}
	ring = slices.Concat(ring[start:], ring[:start])
	w := wait{ring[0].node, ring[1].node}
	f := pass.Findingf(w.handlePlace(), "wait condition %q waits for a signal that can be sent only after it completes", guest.Name(w.condition))
	f.Label = "it waits for a signal to " + guest.Name(w.handle)
	for i := 1; i < len(ring); i++ {
		f = describeLink(f, ring[i], next(i))
	}
	if f.Effect = timesOut; severity != ir.Error {
		f.Effect = "under some conditions, " + timesOut
	}
	if signalsByName.Of(pass) {
		severity = ir.Warning
	}
	pass.Report(w.condition, guest.Mappings(f, w.condition).AtMost(severity).Helpf("%s", advice(ring)))
}

func describeLink(f ir.Diagnostic, l, next link) ir.Diagnostic {
	name, other := guest.Name(l.node), guest.Name(next.node)
	switch {
	case l.need.read != nil:
		return guest.Also(f, l.need.read.Span, "%q is given to %q", name, other)
	case l.need.edge != nil:
		return guest.Also(f, l.need.edge.Span, "%q waits for %q", name, other)
	case next.phase == signalled:
		return guest.Also(f, wait{l.node, next.node}.handlePlace(), "%q waits for a signal to %q", name, other)
	case name == other:
		return f
	case l.phase == started:
		return guest.Also(f, next.node.Resource.NameSpan, "%q is inside %q, and starts with it", name, other)
	}
	return guest.Also(f, l.node.Resource.NameSpan, "%q is complete only when %q inside it is", name, other)
}

// advice picks the dependency that is easiest to do without.
func advice(ring []link) string {
	help := "make the handle and its condition in the template that makes the sender, and let nothing that the sender needs wait for the condition"
	for _, l := range ring {
		switch e := l.need.edge; {
		case e == nil:
		case e.Reason == ir.DependsOn:
			return "remove the depends_on of " + guest.Name(l.node) + " on " + guest.Name(e.To) + ", or move the work that must wait into a deployment that depends on it"
		case e.Reason == ir.UsesAttribute && guest.Conditions.Has(e.To):
			help = "let the server boot without the condition's " + e.Detail + ", and pass that in a deployment afterwards"
		case e.Reason == ir.UsesAttribute && e.To.Child != nil && !slices.ContainsFunc(ring, readsFrom(e.To)):
			help = "an output of " + guest.Name(e.To) + " is known only when all of it is complete: take an address from a separate OS::Neutron::Port, or pass the value in a deployment afterwards"
		}
	}
	return help
}

// readsFrom matches the link by which a handle leaves a nested stack.
func readsFrom(nested *ir.Node) func(link) bool {
	return func(l link) bool {
		return l.need.read != nil && nested.Address.Contains(l.node.Address) && !nested.Address.Contains(l.need.read.Reader.Address)
	}
}
