package order

import (
	"errors"
	"slices"
	"sync"
	"testing"
)

var diamond = Order{Stacks: []string{"base", "left", "right", "top"}, Waits: map[string][]string{"left": {"base"}, "right": {"base"}, "top": {"left", "right"}}}

func TestIndependentStacksRunAtOnce(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	failure := errors.New("refused")
	errs := diamond.Each(2, func(stack string) error {
		if stack == "left" || stack == "right" {
			both.Done()
			both.Wait()
		}
		if stack == "left" {
			return failure
		}
		return nil
	})
	if errs["right"] != nil || !errors.Is(errs["left"], failure) || !errors.Is(errs["top"], SkippedError{"left"}) {
		t.Errorf("got %v", errs)
	}
}

func TestOneStackAtATimeKeepsTheOrder(t *testing.T) {
	var seen []string
	diamond.Reversed().Each(1, func(stack string) error {
		seen = append(seen, stack)
		return nil
	})
	if !slices.Equal(seen, []string{"top", "right", "left", "base"}) {
		t.Errorf("got %v", seen)
	}
}
