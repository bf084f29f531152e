//go:build labfull

package mutants_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hotc-project/hotc/runtime/internal/mutants"
)

var (
	seed     = flag.Uint64("seed", 1, "chooses the stacks")
	count    = flag.Int("stacks", 1000, "how many stacks to apply")
	workers  = flag.Int("workers", 6, "how many stacks to apply at a time")
	record   = flag.String("record", "", "a folder for the trials; those that it has are not applied again")
	keep     = flag.Bool("keep", false, "leave the stacks for `lab reset`, which halves the work")
	recorded = flag.String("score", "", "judge the trials in this folder, and use no lab")
	service  = flag.String("service", "*", "judge the trials of one service")
	verbose  = flag.Bool("all", false, "also list the warnings, and the failures that cannot be decided")
)

func TestBuildForetellsTheLab(t *testing.T) {
	folder := *recorded
	if folder == "" {
		folder = cmp.Or(*record, t.TempDir())
		applyAll(t, folder)
	}
	results := mutants.Score(must(mutants.Load(folder, *service))(t), builder(t))
	listed := results.With(mutants.Missed, mutants.RefusedMissed, mutants.FalseError, mutants.BrokenBase)
	if *verbose {
		listed = append(listed, results.With(mutants.Warned, mutants.ByWarning, mutants.Undecidable)...)
	}
	for _, result := range listed {
		fmt.Fprintln(t.Output(), result)
	}
	fmt.Fprint(t.Output(), results)
	if len(results) == 0 {
		t.Errorf("%s has no trials", folder)
	}
	if results.Foretold() < 0.95 {
		t.Error("build foretells less than 95% of the failures that can be decided offline")
	}
	if len(results.With(mutants.FalseError)) > 0 {
		t.Error("build gives an error for a stack that deploys")
	}
	if len(results.With(mutants.BrokenBase)) > 0 {
		t.Error("a base does not deploy, so its mutants prove nothing")
	}
}

func applyAll(t *testing.T, folder string) {
	stacks := must(mutants.Generate(*seed, *count))(t)
	queue := make(chan mutants.Stack, len(stacks))
	for _, s := range stacks {
		if _, err := os.Stat(s.Path(folder)); err != nil {
			queue <- s
		}
	}
	close(queue)
	p := newProject(t)
	group, ctx := errgroup.WithContext(t.Context())
	for range *workers {
		group.Go(func() error {
			w := worker{project: p}
			for s := range queue {
				verdict, reason, err := w.try(ctx, s)
				if err == nil {
					err = mutants.Save(folder, s, verdict, reason)
				}
				if err != nil {
					t.Errorf("%s: %v", s.Path(folder), err)
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.FailNow()
	}
}
