package eval

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// hotc's own limits, far above any real stack. An operator's are in the target.
const (
	maxNodes     = 250_000
	maxNesting   = 64
	maxSteps     = 8_000_000 // expressions evaluated in one run
	maxComputed  = 512 << 20 // bytes of text and items that functions make in one run
	maxValueSize = 64 << 20  // bytes of one value, written out
	maxCompared  = 500_000   // names looked through for "did you mean" in one run
)

// A budget bounds the work of a run. Once it is spent everything evaluates to
// poison, so that the run ends at once and with one message.
type budget struct {
	nodes, steps, computed int
	compared               int
	foreseen               int // nodes that checkProjectedSize has made room for
	spent                  bool
}

func (b budget) since(before budget) budget {
	return budget{
		nodes: b.nodes - before.nodes, steps: b.steps - before.steps, computed: b.computed - before.computed,
		compared: b.compared - before.compared, foreseen: b.foreseen - before.foreseen,
	}
}

func (b *budget) spend(cost budget) {
	b.nodes, b.steps, b.computed = b.nodes+cost.nodes, b.steps+cost.steps, b.computed+cost.computed
	b.compared, b.foreseen = b.compared+cost.compared, b.foreseen+cost.foreseen
}

// allows reports whether work of a known cost would meet no limit.
func (b budget) allows(cost budget) bool {
	b.spend(cost)
	return !b.spent && b.nodes+cost.foreseen <= maxNodes && b.steps <= maxSteps && b.computed <= maxComputed && b.compared <= maxCompared
}

// share returns a budget that has one of so many parts of what is left, and all that is left for hints.
func (b budget) share(among int) budget {
	part := func(used, limit int) int { return limit - (limit-used)/among }
	return budget{nodes: part(b.nodes, maxNodes), steps: part(b.steps, maxSteps), computed: part(b.computed, maxComputed), compared: b.compared}
}

func (r *run) refuse(at ir.Span, format string, args ...any) {
	if !r.budget.spent {
		r.budget.spent = true
		r.add(ir.Errorf(rulename.Limit, at, format, args...), "")
	}
}

// admit counts nodes that are about to be made.
func (r *run) admit(count int64, at ir.Span) bool {
	if count > int64(maxNodes-r.budget.nodes) {
		r.refuse(at, "the stack would have more than %d resources, which is hotc's limit", maxNodes)
		return false
	}
	r.budget.nodes += int(count)
	return !r.budget.spent
}

// sampledMembers is how many members of one size are taken to tell that of the others.
const sampledMembers = 3

// checkProjectedSize refuses a group of groups once its first members show that it will pass
// the limit, rather than when it has taken the time and memory to get there.
// sizes holds the number of nodes below each of those members.
func (s *Stack) checkProjectedSize(sizes []int) {
	if len(sizes) < sampledMembers || slices.Min(sizes) != slices.Max(sizes) || types.Of(s.record.Parent.Type).Group.Is(trait.Chained) {
		return
	}
	if rest := int64(sizes[0]) * int64(len(s.order)-len(sizes)); rest > int64(maxNodes-s.run.budget.nodes) {
		s.run.admit(rest, s.place())
	} else {
		s.run.budget.foreseen += int(rest)
	}
}

// step counts one expression.
func (r *run) step(at ir.Span) bool {
	if r.budget.steps++; r.budget.steps > maxSteps {
		r.refuse(at, "the stack takes more than %d expressions to evaluate, which is hotc's limit", maxSteps)
	}
	const pollEvery = 1024
	if r.budget.steps%pollEvery == 0 {
		select {
		case <-r.options.Stop:
			r.refuse(at, "the check was stopped before its end")
		default:
		}
	}
	return !r.budget.spent
}

// bounded returns v, or poison if it is too large to go on with.
func (r *run) bounded(v ir.Value, at ir.Span) ir.Value {
	if v.Size() > maxValueSize {
		r.refuse(at, "this value is larger than %d MiB, which is hotc's limit", maxValueSize>>20)
		return ir.Poison()
	}
	return v
}

// computed counts the memory of a function's result.
func (r *run) computed(v ir.Value, at ir.Span) ir.Value {
	const itemSize = 64
	if r.budget.computed += len(v.Text()) + v.Len()*itemSize; r.budget.computed > maxComputed {
		r.refuse(at, "the stack's functions make more than %d MiB, which is hotc's limit", maxComputed>>20)
		return ir.Poison()
	}
	return r.bounded(v, at)
}

// mayCompare counts names that a hint looks through. Later mistakes go without
// one, so that many mistakes among many names do not cost their product.
func (r *run) mayCompare(names int) bool {
	if r.budget.compared += names; r.budget.compared > maxCompared {
		r.learn(lookedAt{})
	}
	return r.budget.compared <= maxCompared
}

// hintNames returns the names in m for a hint, while the run can afford it.
func hintNames[T any](r *run, m map[string]T) []string {
	if !r.mayCompare(len(m)) {
		return nil
	}
	return names(m)
}

// stated returns one of the operator's limits, or 0 if it is not stated.
func stated(limit *int) int { return *cmp.Or(limit, new(0)) }
