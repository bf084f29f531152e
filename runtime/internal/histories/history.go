package histories

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A history is one stack's life in a world.
type history struct {
	Options

	ctx    context.Context
	world  World
	random *rand.Rand
	tally  Tally
	log    [][]any // the words of each line

	names   int
	design  *design
	earlier []*design
	// removed has each group's removal policy. Heat never takes a member back, so no revert does.
	removed  map[string][]string
	removing bool // no run has completed since one of them grew
	files    files
	program  *ir.Program
	memory
	placing
	orders
	wasOrdered bool // the stack may remember a --replace
	retry      *run // is to be run again as it was

	last   outcome
	faults []string
}

// An outcome is how a run ended.
type outcome string

const (
	completed outcome = "completed"
	refused   outcome = "was refused"
	failed    outcome = "failed"
)

// Stack is the name of every history's stack.
const Stack = "history"

func (h *history) editor() editor { return editor{h.design, h.random, &h.names} }

func (h *history) chance(percent int) bool { return h.editor().chance(percent) }

// note logs and counts something that happens.
func (h *history) note(what string, details ...any) {
	h.tally[what]++
	h.log = append(h.log, append([]any{" ", what}, details...))
}

func (h *history) faultf(format string, args ...any) {
	h.faults = append(h.faults, fmt.Sprintf(format, args...))
}

// live takes the steps, up to the first that breaks an invariant.
func (h *history) live() {
	h.design = &design{flags: map[string]string{passwordFlag: passwords[0]}}
	for wanted := 2 + h.random.IntN(3); len(h.design.parts) < wanted; {
		h.editor().grow()
	}
	steps := 3 + h.random.IntN(5)
	for i := 0; i < steps || h.retry != nil; i++ {
		h.log = append(h.log, []any{"step", i + 1})
		if h.perform(h.next()); len(h.faults) > 0 {
			return
		}
	}
	h.note("step: destroy at the end")
	h.perform(&run{destroy: true, user: Owner, last: true})
}

// perform previews and runs, and checks both.
func (h *history) perform(r *run) {
	r.design, r.before = h.design, h.objects
	if r.destroy {
		r.design = &design{}
	} else if h.program == nil {
		for _, p := range h.design.parts {
			if h.Rigid && p.kind == KeyPair {
				p.variant = imported
			}
		}
		var faults []ir.Diagnostic
		if h.files, h.program, faults = (renderer{h.design, h.world, h.removed, h.layout}).compile(); ir.HasErrors(faults) {
			h.faultf("the template does not compile: %v", faults)
			return
		}
	}
	r.wants = r.design.wants(h.removed)
	h.foresee(r)
	h.choosePermissions(r)
	h.execute(r)
	h.layout.translate(r)
	if r.release != nil {
		r.release()
	}
	h.objects = h.world.Objects()
	r.after, h.last = h.objects, r.outcome()
	h.removing = h.removing && h.last != completed
	h.report(r)
	h.check(r)
	h.learn(r)
	h.settle(r)
}

// execute mostly takes the preview from the run's question, which spares a plan.
func (h *history) execute(r *run) {
	backend, asked, apart := h.world.Backend(r.user), false, h.chance(25) && !r.destroy
	request := h.request()
	request.Forbid, request.AllowDataLoss, request.Parallelism = r.forbid, h.layout.allWritten(r.allow), pick(h.random, 0, 1)
	request.Progress = func(e runtime.Event) { r.events = append(r.events, e) }
	if apart {
		r.preview, r.previewErr = backend.Preview(h.ctx, request)
		request.Reviewed = r.preview.Review(Stack)
	} else {
		request.Confirm = func(preview runtime.Result) bool { r.preview, asked = preview, true; return true }
	}
	ctx, revive := h.ctx, func() {}
	if r.kill > 0 {
		ctx, request.Controls, revive = h.world.Kill(ctx, r.kill, request.Controls)
	}
	if !r.destroy {
		r.result, r.err = backend.Apply(ctx, request)
	} else if r.result, r.err = backend.Destroy(ctx, runtime.DestroyRequest{Stack: Stack, Controls: request.Controls}); errors.Is(r.err, runtime.ErrNoStack) {
		r.err = nil
	}
	if !apart && !asked {
		r.preview, r.previewErr = r.result, r.err
	}
	r.killed = ctx.Err() != nil
	revive()
	if r.outcome() != refused {
		h.lookBack(r, backend)
	}
}

// lookBack asks for the status, and for a second preview.
func (h *history) lookBack(r *run, backend runtime.Backend) {
	if r.err == nil && !r.destroy {
		r.second, r.secondErr = backend.Preview(h.ctx, h.request())
	}
	status, err := backend.Status(h.ctx, runtime.StatusRequest{Stack: Stack})
	if err == nil {
		r.status = &status.Stacks[0]
	} else if !errors.Is(err, runtime.ErrNoStack) {
		h.faultf("status fails: %v", err)
	}
}

// report logs what a run said.
func (h *history) report(r *run) {
	for _, c := range r.preview.Changes {
		if c.Action != runtime.Keep || c.From != "" || c.Imported != "" {
			h.note("preview: "+describe(c), c.Address, c.Because, c.From)
		}
	}
	for _, d := range errorsOf(r.result) {
		h.note("error: "+d.Rule, d.Message)
	}
	if r.killed {
		h.note("trouble: the kill struck")
	}
	h.note("the run "+string(r.outcome()), r.err)
}

func describe(c runtime.Change) string {
	text := string(c.Action)
	for i, is := range []bool{c.Possible, c.Erases, c.Retained, c.From != "", c.Imported != ""} {
		if is {
			text += []string{", possible", ", erases", ", retained", ", moves", ", imports"}[i]
		}
	}
	return text
}

func errorsOf(result runtime.Result) []ir.Diagnostic {
	return slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d ir.Diagnostic) bool { return d.Severity != ir.Error })
}

// story tells the faults, and all that led to them.
func (h *history) story() string {
	var text strings.Builder
	fmt.Fprintln(&text, strings.Join(h.faults, "\n"))
	for _, line := range h.log {
		fmt.Fprintln(&text, line...)
	}
	for _, name := range slices.Sorted(maps.Keys(h.files)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name[1:], h.files[name])
	}
	for _, o := range h.objects {
		fmt.Fprintf(&text, "in the cloud: %s %s %+v %s\n", o, o.User, o.Settings, o.Link)
	}
	return text.String()
}
