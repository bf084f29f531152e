package signal

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "wrong-handle",
	Summary:  "two wait conditions on one handle, while another handle has none",
	Severity: ir.Warning,
	Run:      findWrongHandles,
})

func findWrongHandles(pass *rule.Pass) {
	spare := unwatchedHandles(pass)
	first := map[*ir.Node]wait{}
	for _, w := range waits.Of(pass) {
		earlier, shared := first[w.handle]
		if !shared {
			first[w.handle] = w
			continue
		}
		// With different counts, two conditions are stages of one piece of work.
		candidates := spare[w.condition.Stack]
		if len(candidates) == 0 || !ir.Equal(w.count(), earlier.count()) || w.condition.Guard.And(earlier.condition.Guard).Possible() == ir.No {
			continue
		}
		meant := candidates[0]
		spare[w.condition.Stack] = candidates[1:]
		if likeness(earlier.condition, meant) > likeness(w.condition, meant) {
			w, earlier = earlier, w
		}
		f := pass.Findingf(w.handlePlace(), "wait conditions %q and %q watch the same handle, and none watches %q",
			guest.Name(w.condition), guest.Name(earlier.condition), guest.Name(meant))
		f = guest.Also(f, earlier.handlePlace(), "%q waits for the same signal", guest.Name(earlier.condition))
		f = guest.Also(f, meant.Resource.NameSpan, "a server signals %q, but nothing waits for it", guest.Name(meant))
		f.Effect = "the stack completes without waiting for that server"
		pass.Report(w.condition, f.Helpf("did you mean {get_resource: %s}?", meant.Resource.Name))
	}
}

// unwatchedHandles returns by stack the handles that have a sender but no condition.
func unwatchedHandles(pass *rule.Pass) map[*ir.Stack][]*ir.Node {
	spare := map[*ir.Stack][]*ir.Node{}
	for handle := range pass.Nodes(guest.Handles()...) {
		watched := slices.ContainsFunc(guest.Reads.Of(pass)[handle], func(r guest.Read) bool { return guest.Conditions.Has(r.Reader) })
		if !watched && flows.Of(pass).from(handle).senders > 0 {
			spare[handle.Stack] = append(spare[handle.Stack], handle)
		}
	}
	return spare
}

// likeness is the length of what two nodes' names share at their start and end.
func likeness(a, b *ir.Node) int {
	x, y := a.Resource.Name, b.Resource.Name
	start, end, most := 0, 0, min(len(x), len(y))
	for start < most && x[start] == y[start] {
		start++
	}
	for end < most && x[len(x)-1-end] == y[len(y)-1-end] {
		end++
	}
	return start + end
}
