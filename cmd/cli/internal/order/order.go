// Package order works on the stacks of a project, each after those whose outputs it takes.
package order

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/usage"
)

// An Order has the stacks of a project, and for each those that it waits for.
type Order struct {
	// Stacks lists each after all that it waits for.
	Stacks []string
	Waits  map[string][]string
}

// Of returns the stacks of a project's hotc.yaml. Each waits for those whose outputs it takes.
func Of(p *project.Project) (Order, error) {
	o := Order{Waits: map[string][]string{}}
	if err := driver.CheckSetup(p); err != nil { // a cycle, for one
		return o, err
	}
	var visit func(stack string)
	visit = func(stack string) {
		if _, seen := o.Waits[stack]; seen {
			return
		}
		o.Waits[stack] = nil
		entry, _ := p.Deployment(stack)
		for _, l := range entry.Links {
			if !slices.Contains(o.Waits[stack], l.Stack) {
				o.Waits[stack] = append(o.Waits[stack], l.Stack)
				visit(l.Stack)
			}
		}
		o.Stacks = append(o.Stacks, stack)
	}
	for _, stack := range p.Stacks() {
		visit(stack)
	}
	if o.Stacks == nil {
		return o, usage.Errorf("--all runs the stacks of %s, and there are none", input.ConfigName)
	}
	return o, nil
}

// Reversed returns the order in which the stacks are destroyed.
func (o Order) Reversed() Order {
	r := Order{Stacks: slices.Clone(o.Stacks), Waits: map[string][]string{}}
	slices.Reverse(r.Stacks)
	for _, stack := range r.Stacks {
		for _, other := range o.Waits[stack] {
			r.Waits[other] = append(r.Waits[other], stack)
		}
	}
	return r
}

// Each calls do for each stack, as soon as those that it waits for are done, and for at most
// so many at once. A stack that waits for one whose call failed is left out. The errors are by stack.
func (o Order) Each(atOnce int, do func(stack string) error) map[string]error {
	type job struct {
		err  error
		done chan struct{}
	}
	jobs, group := map[string]*job{}, parallel.NewGroupOf(len(o.Stacks))
	for _, stack := range o.Stacks {
		jobs[stack] = &job{fmt.Errorf("the work on stack %q did not end", stack), make(chan struct{})}
	}
	slots := make(chan struct{}, atOnce)
	for i, stack := range o.Stacks {
		group.Go(func() {
			j := jobs[stack]
			defer close(j.done)
			if atOnce == 1 && i > 0 { // in the order of the list
				<-jobs[o.Stacks[i-1]].done
			}
			for _, other := range o.Waits[stack] {
				if <-jobs[other].done; jobs[other].err != nil {
					j.err = SkippedError{other}
					return
				}
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			j.err = do(stack)
		})
	}
	group.Wait()
	errs := map[string]error{}
	for stack, j := range jobs {
		errs[stack] = j.err
	}
	return errs
}

// A SkippedError says why a stack was left out of a run of several.
type SkippedError struct{ WaitsFor string }

func (e SkippedError) Error() string {
	return fmt.Sprintf("it was left as it is, since the work on %q did not complete", e.WaitsFor)
}
