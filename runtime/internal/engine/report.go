package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A report gathers a run's result.
type report struct {
	mu          sync.Mutex
	changes     []runtime.Change
	diagnostics []ir.Diagnostic
	hooks       []runtime.Hook
	interrupted []ir.Related
	outputs     ir.Value
}

func (p *report) add(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
}

// diagnose adds to the result, and reports whether none of the list is an error.
func (r *run) diagnose(list ...ir.Diagnostic) bool {
	if len(list) == 0 {
		return true
	}
	r.report.add(func() { r.report.diagnostics = append(r.report.diagnostics, list...) })
	if ir.HasErrors(list) {
		r.abandon(errAbandoned)
		return false
	}
	return true
}

func (r *run) changed(c runtime.Change) {
	if r.claims.spareAround(c.Address) != "" {
		return // it comes and goes within the run
	}
	if c.Because == nil {
		c.Because = []string{}
	}
	r.report.add(func() { r.report.changes = append(r.report.changes, c) })
}

// changedIfAtAll lists a step for a node whose condition is not known.
func (r *run) changedIfAtAll(s *step) {
	c := s.Change
	c.Possible, c.Because = true, append(slices.Clip(c.Because), "(condition)")
	if s.have != nil {
		deletion := c
		deletion.Action = runtime.Delete
		r.permitted(deletion, s.node.Resource.NameSpan, nil)
		if c.Action == runtime.Keep {
			c = deletion
		}
	}
	r.changed(c)
}

func (t *task) interrupted() {
	message := fmt.Sprintf("the %s of %q was under way", t.change.Action, t.change.Address)
	if t.whom != "" {
		message = fmt.Sprintf("%q was waiting for %s", t.change.Address, t.whom)
	}
	t.run.report.add(func() {
		t.run.report.interrupted = append(t.run.report.interrupted, ir.Related{Span: t.place(), Message: message})
	})
}

// failure places a provider's error at the line that caused it. n may be nil.
func failure(verb string, address ir.Address, n *ir.Node, err error) ir.Diagnostic {
	d := ir.Errorf("resource-failed", ir.Span{}, "cannot %s %q: %v", verb, address, err)
	var path []string
	if cause, ok := errors.AsType[*provider.Error](err); ok {
		path, d.Help = cause.Path, cause.Help
	}
	if n == nil {
		return d
	}
	d.Span = n.Place(path...)
	value := n.Given
	for _, key := range path {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(value.Items()) {
			value = value.Items()[i]
		} else {
			value = value.Get(key)
		}
	}
	if origin := value.Origin(); len(path) > 0 && !value.IsSecret() && !d.Span.Contains(origin) {
		d = d.Also(origin, "the value is set here")
	}
	return d
}

// stopped explains a run that ended because its context did.
func (r *run) stopped() ir.Diagnostic {
	d := ir.Errorf("interrupted", ir.Span{}, "the run was interrupted")
	switch cause := context.Cause(r.stop); {
	case errors.Is(cause, errTimeout):
		d = ir.Errorf("timeout", ir.Span{}, "the run did not end within %s", r.controls.Timeout)
	case errors.Is(cause, context.DeadlineExceeded):
		d = ir.Errorf("timeout", ir.Span{}, "the run did not end in time")
	}
	const shown = 10
	work := r.report.interrupted
	slices.SortFunc(work, func(a, b ir.Related) int { return cmp.Compare(a.Message, b.Message) })
	if len(work) > 0 {
		d.Span, d.Message = work[0].Span, d.Message+": "+work[0].Message
		for _, other := range work[1:min(len(work), shown)] {
			d = d.Also(other.Span, "%s", other.Message)
		}
	}
	return d.Helpf("run it again to go on from here")
}

// finish makes the result. done says whether the run came to its end.
func (r *run) finish(done bool) (result runtime.Result, err error) {
	cause, isFatal := errors.AsType[fatal](context.Cause(r.stop))
	if !done && r.stop.Err() != nil && !isFatal {
		r.diagnose(r.stopped())
	}
	result = runtime.Result{
		Changes: sortChanges(r.report.changes), Outputs: r.report.outputs,
		Diagnostics: ir.Merge(r.report.diagnostics), Hooks: r.report.hooks,
	}
	slices.SortFunc(result.Hooks, func(a, b runtime.Hook) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Name, b.Name))
	})
	result.Hooks = slices.Compact(result.Hooks)
	switch {
	case isFatal:
		err = cause.error
	case !done || ir.HasErrors(result.Diagnostics):
		err = runtime.ErrFailed
	}
	if r.preview {
		return result, err
	}
	result.PlainSecrets = r.config.Key == "" && slices.ContainsFunc(r.state.All(), (*state.Record).HasSecret)
	if err != nil {
		result.Left = describeAll(r.state)
		r.recordFailure(result.Diagnostics)
	}
	return result, err
}

// recordFailure keeps the reason, unless the run was refused before it changed anything.
func (r *run) recordFailure(diagnostics []ir.Diagnostic) {
	root := r.state.Get(state.Root)
	i := slices.IndexFunc(diagnostics, func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
	if root == nil || root.Condition == runtime.Complete || i < 0 {
		return
	}
	r.editStack(state.Root, func(root *state.Record) {
		root.Condition, root.Reason, root.Stack.Updated = runtime.Broken, diagnostics[i].Message, time.Now().UTC()
		if slices.Contains([]string{"hook", "interrupted"}, diagnostics[i].Rule) {
			root.Condition = runtime.Incomplete
		}
	})
}

// sortChanges orders the changes. Where a nested stack of one type took the place
// of another, an address is both deleted and created, which is a replacement.
func sortChanges(changes []runtime.Change) []runtime.Change {
	slices.SortFunc(changes, func(a, b runtime.Change) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return cmp.Compare(a.Action, b.Action)
	})
	merged := make([]runtime.Change, 0, len(changes))
	for _, c := range changes {
		if last := len(merged) - 1; last >= 0 && merged[last].Address == c.Address && merged[last].Action == runtime.Create && c.Action == runtime.Delete {
			merged[last].Action, merged[last].Because, merged[last].Retained = runtime.Replace, []string{"(type)"}, c.Retained
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}
