package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/stall"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// The names of the engine's own findings.
const (
	ruleFailed      = "resource-failed"
	ruleWarning     = "resource-warning"
	ruleHook        = "hook"
	ruleInterrupted = "interrupted"
	ruleTimeout     = "timeout"
	ruleStateKey    = "state-key"
	rulePlainState  = "plain-state"
)

// A report gathers a run's result.
type report struct {
	abandon context.CancelCauseFunc // is called at the first error

	mu          sync.Mutex
	changes     []runtime.Change
	diagnostics []ir.Diagnostic
	hooks       []runtime.Hook
	cutShort    []cutShort
	outputs     ir.Value
}

// cutShort is work that was under way when the run stopped.
type cutShort struct {
	ir.Related
	account stall.Account // if it was a wait for a server
}

func (p *report) add(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
}

// diagnose adds to the result, and reports whether none of the list is an error.
func (p *report) diagnose(list ...ir.Diagnostic) bool {
	if len(list) == 0 {
		return true
	}
	p.add(func() { p.diagnostics = append(p.diagnostics, list...) })
	if ir.HasErrors(list) {
		p.abandon(errAbandoned)
		return false
	}
	return true
}

func (p *report) changed(c runtime.Change) { p.add(func() { p.changes = append(p.changes, c) }) }

func warning(span ir.Span, resource *provider.Resource, text string) ir.Diagnostic {
	return ir.Warningf(ruleWarning, span, "%q: %s", resource.Address, resource.Mask(text))
}

func (t *task) interrupted() {
	message := fmt.Sprintf("the %s of %q was under way", t.change.Action, t.change.Address)
	var account stall.Account
	if t.whom != "" {
		account = t.account
		message = fmt.Sprintf("%q was waiting for %s", t.change.Address, t.whom)
	}
	t.run.add(func() {
		t.run.cutShort = append(t.run.cutShort, cutShort{ir.Related{Span: t.place(), Message: message}, account})
	})
}

// failure places a provider's error at the line that caused it. n may be nil.
func failure(verb string, address ir.Address, n *ir.Node, err error) ir.Diagnostic {
	d := ir.Errorf(ruleFailed, ir.Span{}, "cannot %s %q: %v", verb, address, err)
	var path []string
	if cause, ok := errors.AsType[*provider.Error](err); ok {
		path, d.Help = cause.Path, cause.Help
	}
	if n == nil {
		return d
	}
	d.Span = n.Place(path...)
	value := inspect.At(n.Given, path)
	if origin := value.Origin(); len(path) > 0 && !value.IsSecret() && !d.Span.Contains(origin) {
		d = d.Also(origin, "the value is set here")
	}
	return d
}

// withWork adds to the reason for stopping what was under way.
func (p *report) withWork(ctx context.Context, d ir.Diagnostic) ir.Diagnostic {
	const shown = 10
	work := p.cutShort
	slices.SortFunc(work, func(a, b cutShort) int { return cmp.Compare(a.Message, b.Message) })
	if len(work) > 0 {
		d.Span, d.Message = work[0].Span, d.Message+": "+work[0].Message
		for _, other := range work[1:min(len(work), shown)] {
			d = d.Also(other.Span, "%s", other.Message)
		}
	}
	var accounts []stall.Account
	for _, w := range work {
		if w.account != nil && d.Rule == ruleTimeout {
			accounts = append(accounts, w.account)
		}
	}
	d.Message += stall.AtTimeout(ctx, accounts...)
	return d
}

// finish makes the result. done says whether the run came to its end.
func (r *run) finish(done bool) (result runtime.Result, err error) {
	if r.stop.Err() != nil {
		if why, cause := r.stopped(r.stop); !errors.Is(cause, runtime.ErrFailed) {
			err = cause
		} else if !done {
			r.diagnose(r.withWork(r.stop, why))
		}
	}
	result = runtime.Result{Changes: planner.Sort(r.plan.WithDiffs(r.changes)), Outputs: r.outputs, Diagnostics: ir.Merge(r.diagnostics), Hooks: planner.SortHooks(r.hooks)}
	if err == nil && (!done || ir.HasErrors(result.Diagnostics)) {
		err = runtime.ErrFailed
	}
	result.PlainSecrets = !r.journal.Encrypted() && !r.encrypts(r.planner.ApplyRequest) && slices.ContainsFunc(r.state.All(), (*state.Record).HasSecret)
	if err != nil {
		result.Left = describeAll(r.state)
		r.recordFailure(result.Diagnostics)
	}
	return result, err
}

// recordFailure keeps the reason, unless the run was refused before it changed anything.
func (v *inventory) recordFailure(diagnostics []ir.Diagnostic) {
	root := v.state.Get(state.Root)
	i := slices.IndexFunc(diagnostics, func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
	if root == nil || root.Life == state.Ready || i < 0 {
		return
	}
	v.state.EditStack(state.Root, func(root *state.Record) {
		root.Stack.Updated = time.Now().UTC()
		if d := diagnostics[i]; d.Rule == ruleHook || d.Rule == ruleInterrupted {
			root.Failure, root.Stack.Stopped = "", d.Message
		} else {
			root.Failed(d.Message)
		}
	})
}
