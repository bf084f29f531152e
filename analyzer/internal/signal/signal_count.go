package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     rulename.SignalCount,
	Summary:  "a wait condition that waits for more signals than can come",
	Severity: ir.Warning,
	Run:      findHighCounts,
})

// A tally is the most signals that a handle can get.
type tally struct {
	signals int64
	ids     map[string]bool // each counts once, however often it is sent
	reads   []guest.Read    // some to show
	open    bool            // there may be any number
}

// A counter reads each script once, since the members of a group share theirs.
type counter struct {
	flow    flow
	tallies map[*ir.Node]*tally
	repeats map[string]bool
}

func findHighCounts(pass *rule.Pass) {
	c := counter{tallies: map[*ir.Node]*tally{}, repeats: map[string]bool{}}
	for _, w := range waits.Of(pass) {
		count := w.count()
		if c.flow = flows.Of(pass); count.Int() < 2 || count.IsSecret() || !isAccountedFor(pass, w.handle) {
			continue
		}
		t := c.tally(w.handle)
		most := t.signals + int64(len(t.ids))
		if t.open || most == 0 || most >= count.Int() {
			continue
		}
		f := pass.Findingf(w.condition.Place(w.countProperty()),
			"wait condition %q waits for %d signals, but at most %d can come", guest.Name(w.condition), count.Int(), most)
		f.Effect, f.Help = timesOut, "take the count and the number of servers from the same parameter"
		f = guest.Trail(f, count, "the count")
		for _, r := range t.reads {
			f = describeSender(f, r)
		}
		if len(t.ids) > 0 {
			f.Help = "signals with the same id count as one: give each its own id, or none"
		}
		pass.Report(w.condition, f)
	}
}

func describeSender(f ir.Diagnostic, r guest.Read) ir.Diagnostic {
	f = guest.Also(f, r.Span, "%q gets the handle here", guest.Name(r.Reader))
	for s := r.Stack; s.Parent != nil; s = s.Parent.Stack {
		if s.Module == nil {
			f = guest.Also(f, s.Parent.Place("count"), "the size of group %q is %d", guest.Name(s.Parent), len(s.Nodes))
		}
	}
	return f
}

func (c counter) tally(handle *ir.Node) *tally {
	if t := c.tallies[handle]; t != nil {
		return t
	}
	t := &tally{ids: map[string]bool{}}
	c.tallies[handle] = t
	for _, r := range c.flow.reads[handle] {
		reach := c.flow.through(r)
		if reach.senders == 0 || r.Attribute == "token" { // the endpoint goes with it
			continue
		}
		line := commandAt(r)
		if t.open = reach.uncounted || !r.Direct || !line.sends(r.Attribute) || c.mayRepeat(r.Whole); t.open {
			break
		}
		if id := collect.First(line.body(), isID); id.literal {
			t.ids[id.value] = true
		} else {
			t.signals += int64(reach.senders)
		}
		if len(t.reads) < maxShown && (len(t.reads) == 0 || t.reads[len(t.reads)-1].Span != r.Span) {
			t.reads = append(t.reads, r)
		}
	}
	return t
}

// mayRepeat reports whether a script has a loop or a function, or is run again.
func (c counter) mayRepeat(script ir.Value) (found bool) {
	guest.Texts(script, func(text string) {
		found = found || collect.Cached(&c.repeats, text, func() bool { return repetitions().MatchString(text) })
	})
	return found
}

func isID(f field) bool { return f.key == "id" || f.key == "UniqueId" }
