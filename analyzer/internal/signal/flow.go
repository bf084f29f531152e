package signal

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A wait is a condition with a handle that Heat accepts for it.
type wait struct{ condition, handle *ir.Node }

func (w wait) handlePlace() ir.Span { return w.condition.Place(guest.HandleProperty(w.condition)) }

func (w wait) countProperty() string { return types.Of(w.condition.Type).Spell("count") }

func (w wait) count() ir.Value { return w.condition.Properties.Get(w.countProperty()) }

var waits = rule.Fact[[]wait]{Compute: func(pass *rule.Pass) (all []wait) {
	for condition := range pass.Nodes(guest.Conditions()...) {
		handle, attribute := named(pass, condition)
		if handle != nil && fits(condition, handle, attribute) && handle.Stack == condition.Stack && !guest.IsExternal(handle) {
			all = append(all, wait{condition, handle})
		}
	}
	return all
}}

// named returns the node that a condition gives as its handle, or nil, and the
// attribute if it gives one instead of the reference.
func named(pass *rule.Pass, condition *ir.Node) (*ir.Node, string) {
	if guest.IsExternal(condition) {
		return nil, ""
	}
	v := condition.Properties.Get(guest.HandleProperty(condition))
	if v.Kind() != ir.UnknownKind {
		return guest.Referent(pass.Graph, v), ""
	}
	if sources := v.Sources(); len(sources) == 1 && len(v.Parts()) == 1 {
		if n := pass.Graph.Node(sources[0].Node); guest.Handles.Has(n) && guest.IsGetAttr(pass, v.Origin(), n) {
			return n, sources[0].Name
		}
	}
	return nil, ""
}

// handlesFor returns the types of handle that a condition takes.
func handlesFor(condition *ir.Node) []string { return types.Of(condition.Type).Handles }

func takes(condition, handle *ir.Node) bool {
	return handle != nil && slices.Contains(handlesFor(condition), handle.Type)
}

func fits(condition, handle *ir.Node, attribute string) bool {
	return takes(condition, handle) && (attribute == "" || attribute == types.Of(handle.Type).Heat.Reference)
}

// isSender reports whether a reader may do something with a handle. Of a type
// that hotc knows little about, it assumes so.
func isSender(reader *ir.Node) bool {
	return reader != nil && !guest.Carriers.Has(reader) && !guest.Conditions.Has(reader) && types.Of(reader.Type).Part != trait.Idle
}

// A reach sums up where a handle, or a carrier with a handle in it, ends up.
type reach struct {
	senders   int      // counted once for each way that leads to them
	server    *ir.Node // one of them that is a lasting server
	uncounted bool     // a sender may stand for any number of guests
	published bool     // it is in an output of the root stack, for anyone to use
	exported  bool     // it is in an output of a nested stack
}

// maxSenders keeps a count from overflowing where carriers share carriers.
const maxSenders = 1 << 30

func (r *reach) add(other reach) {
	r.senders = min(r.senders+other.senders, maxSenders)
	r.server = cmp.Or(r.server, other.server)
	r.uncounted = r.uncounted || other.uncounted
	r.published = r.published || other.published
	r.exported = r.exported || other.exported
}

// A flow follows handles to their senders, and remembers each node's answer.
type flow struct {
	reads   map[*ir.Node][]guest.Read
	reaches map[*ir.Node]reach
}

var flows = rule.Fact[flow]{Compute: func(pass *rule.Pass) flow {
	return flow{guest.Reads.Of(pass), map[*ir.Node]reach{}}
}}

// from returns the reach of a handle or a carrier.
func (f flow) from(n *ir.Node) reach {
	total, done := f.reaches[n]
	if done {
		return total
	}
	f.reaches[n] = total // ends a cycle of carriers
	for _, r := range f.reads[n] {
		total.add(f.through(r))
	}
	f.reaches[n] = total
	return total
}

// through returns the reach of one read.
func (f flow) through(r guest.Read) reach {
	switch n := r.Reader; {
	case n == nil:
		return reach{published: r.Stack.Parent == nil, exported: r.Stack.Parent != nil}
	case guest.Carriers.Has(n):
		return f.from(n)
	case !isSender(n):
		return reach{}
	case schemas.Base(n.Type) == nova.Server || n.Type == aws.Instance:
		return reach{senders: 1, server: n, uncounted: inspect.IsOneOfMany(n)}
	default:
		return reach{senders: 1, uncounted: inspect.IsOneOfMany(n) || !guest.Servers.Has(n) && !guest.Deployers.Has(n)}
	}
}

// senders calls visit on each sender that a handle or a carrier reaches.
func (f flow) senders(n *ir.Node, seen map[*ir.Node]bool, visit func(*ir.Node)) {
	for _, r := range f.reads[n] {
		if r.Reader == nil || seen[r.Reader] {
			continue
		}
		if seen[r.Reader] = true; guest.Carriers.Has(r.Reader) {
			f.senders(r.Reader, seen, visit)
		} else if isSender(r.Reader) {
			visit(r.Reader)
		}
	}
}

// poisonedStacks holds the stacks in or below which a reported mistake has lost a value,
// so that a handle may have been meant to go further than it does.
var poisonedStacks = rule.Fact[map[*ir.Stack]bool]{Compute: func(pass *rule.Pass) map[*ir.Stack]bool {
	stacks := map[*ir.Stack]bool{}
	for s := range pass.Graph.Stacks() {
		lost := s.Outputs.IsPoisoned() || s.Module != nil && s.Module.Partial
		for _, n := range s.Nodes {
			lost = lost || n.Exists != ir.No && (n.Given.IsPoisoned() || n.Metadata.IsPoisoned() || n.Child != nil && n.Properties.IsPoisoned())
		}
		if lost && s.Exists() != ir.No {
			stacks[s] = true
			for n := s.Parent; n != nil; n = n.Stack.Parent {
				stacks[n.Stack] = true
			}
		}
	}
	return stacks
}}

// isAccountedFor reports whether the graph shows all who can get the handle.
func isAccountedFor(pass *rule.Pass, handle *ir.Node) bool {
	r, scope := flows.Of(pass).from(handle), handle.Stack
	if r.exported {
		scope = pass.Graph.Root
	}
	return !r.published && !poisonedStacks.Of(pass)[scope]
}

// signalsByName says whether some text calls Heat's client to signal a resource,
// which takes only the resource's name and the caller's own credentials.
var signalsByName = rule.Fact[bool]{Compute: func(pass *rule.Pass) bool {
	has := func(text string) bool { return guest.Mentions(text, "stack resource signal", "heat resource-signal") }
	for _, text := range pass.Graph.Program.Data {
		if has(text) {
			return true
		}
	}
	for _, m := range pass.Graph.Program.Modules {
		if inspect.HasScalar(m.Document, func(v ir.Value) bool { return has(v.Text()) }) {
			return true
		}
	}
	return false
}}
