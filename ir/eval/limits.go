package eval

import "github.com/hotc-project/hotc/ir"

// hotc's own limits, far above any real stack. An operator's are in the target.
const (
	maxNodes     = 250_000
	maxNesting   = 64
	maxSteps     = 8_000_000 // expressions evaluated in one run
	maxComputed  = 512 << 20 // bytes of text and items that functions make in one run
	maxValueSize = 64 << 20  // bytes of one value, written out
)

// A budget bounds the work of a run. Once it is spent everything evaluates to
// poison, so that the run ends at once and with one message.
type budget struct {
	nodes, steps, computed int
	spent                  bool
}

func (r *run) refuse(at ir.Span, format string, args ...any) {
	if !r.budget.spent {
		r.budget.spent = true
		r.add(ir.Errorf(ruleLimit, at, format, args...), "")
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

// cloudLimits returns the operator's limits, with 0 for those not stated.
func (r *run) cloudLimits() (depth, resources, yaqlItems int) {
	if r.options.Target == nil {
		return 0, 0, 0
	}
	stated := func(limit *int) int {
		if limit == nil {
			return 0
		}
		return *limit
	}
	limits := r.options.Target.Limits
	return stated(limits.NestedDepth), stated(limits.Resources), stated(limits.YAQLItems)
}
