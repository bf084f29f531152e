package sim_test

import (
	"os"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

// Every format that was ever written must still load. The fixtures are never regenerated.
func TestStateOfFormat1(t *testing.T) { opensWhole(t, "testdata/format-1", "fixture") }

func TestStateOfFormat2(t *testing.T) { opensWhole(t, "testdata/format-2", "the key of the fixture") }

func opensWhole(t *testing.T, fixtures, key string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixtures)); err != nil {
		t.Fatal(err)
	}
	p, _ := compile("testdata/format-1/main.yaml")
	for stack, key := range map[string]string{"plain": "", "encrypted": key} {
		backend := sim.New(sim.Options{StateDir: dir, StateKey: key})
		applied, err := backend.Apply(t.Context(), runtime.ApplyRequest{Stack: stack, Program: p})
		if err != nil || slices.ContainsFunc(applied.Changes, func(c runtime.Change) bool { return c.Action != runtime.Keep }) {
			t.Errorf("%s: apply did %v (%v)", stack, applied.Changes, err)
		}
		if password := applied.Outputs.Get("password"); !password.IsSecret() || len(password.Text()) != 32 || applied.Outputs.Get("addresses").Len() != 1 {
			t.Errorf("%s: the outputs are %v", stack, applied.Outputs)
		}
		if destroyed, err := backend.Destroy(t.Context(), runtime.DestroyRequest{Stack: stack}); err != nil || len(destroyed.Changes) != 5 {
			t.Errorf("%s: destroy did %v (%v)", stack, destroyed.Changes, err)
		}
	}
}
