package sim

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
)

// The simulated cloud is part of the state, so its only changing requests are
// the store's. The engine's own tests cut the calls to a cloud as well.
func TestEveryWriteCanBeCut(t *testing.T) {
	const dir = "../../testdata/scenarios/networks/"
	var requests []runtime.ApplyRequest
	for _, environments := range [][]string{{dir + "env.yaml"}, {dir + "env.yaml", dir + "steps/1-change.yaml"}} {
		program, faults := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: dir + "main.yaml", Environments: environments})
		if ir.HasErrors(faults) {
			t.Fatal(faults)
		}
		requests = append(requests, runtime.ApplyRequest{Stack: "s", Program: program})
	}
	for _, fault := range []cutter{{kills: true}, {kills: true, lands: true}, {lands: true}} {
		t.Run(fmt.Sprintf("kills=%t,lands=%t", fault.kills, fault.lands), func(t *testing.T) {
			write := 1
			for fault.survive(t, write, requests) {
				write++
			}
			if write <= 3 { // the lock, the state and the release
				t.Errorf("only %d writes were cut", write-1)
			}
		})
	}
}

// A cutter fails one write, which may land all the same, and if it kills, all later ones.
type cutter struct {
	kills, lands bool
	until        int
	struck       bool
}

func (c *cutter) change(write func() error) error {
	c.until--
	if c.until == 0 && c.lands {
		_ = write()
	}
	if c.struck = c.struck || c.until == 0; c.until == 0 || c.until < 0 && c.kills {
		return errors.New("connection lost")
	}
	return write()
}

// survive cuts that write of each apply and of the destroy, and reports whether any had so many.
func (c cutter) survive(t *testing.T, write int, requests []runtime.ApplyRequest) bool {
	state := &storetest.Memory{}
	backend, ctx := newIn(state, Options{}), t.Context()
	twice := func(run func() (runtime.Result, error)) {
		c.until, state.Change = write, c.change
		_, _ = run()
		state.Change = nil
		_, _ = backend.Unlock(ctx, runtime.UnlockRequest{Stack: "s"}) // as if the holder were known dead
		if result, err := run(); err != nil && !errors.Is(err, runtime.ErrNoStack) {
			t.Fatalf("after write %d: %v: %v", write, err, result.Diagnostics)
		}
	}
	for _, request := range requests {
		twice(func() (runtime.Result, error) { return backend.Apply(ctx, request) })
		preview, err := backend.Preview(ctx, request)
		if err != nil || slices.ContainsFunc(preview.Changes, func(c runtime.Change) bool { return c.Action != runtime.Keep }) {
			t.Errorf("after write %d a preview has %v (%v)", write, preview.Changes, err)
		}
	}
	twice(func() (runtime.Result, error) { return backend.Destroy(ctx, runtime.DestroyRequest{Stack: "s"}) })
	for name := range state.Objects() {
		t.Errorf("after write %d, destroy left %s", write, name)
	}
	return c.struck
}
