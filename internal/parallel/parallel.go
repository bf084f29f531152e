// Package parallel runs work on several cores. A panic there becomes the caller's,
// so that a command can report it and a language server can outlive it.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// A Group runs functions, no more at once than there are cores. They may add others.
type Group struct {
	running sync.WaitGroup
	slots   chan struct{}
	first   sync.Once
	fault   error
}

// NewGroup returns a group. Its caller must call Wait.
func NewGroup() *Group { return NewGroupOf(runtime.GOMAXPROCS(0)) }

// NewGroupOf returns a group that runs so many functions at once, for work that mostly waits.
func NewGroupOf(size int) *Group { return &Group{slots: make(chan struct{}, size)} }

// Go starts a function, and does not wait for a free core.
func (g *Group) Go(f func()) {
	g.running.Go(func() {
		g.slots <- struct{}{}
		defer func() {
			<-g.slots
			if fault := recover(); fault != nil {
				g.first.Do(func() { g.fault = fmt.Errorf("%v\n%s", fault, debug.Stack()) })
			}
		}()
		f()
	})
}

// Wait returns when all functions have, and panics if one did.
func (g *Group) Wait() {
	if g.running.Wait(); g.fault != nil {
		panic(g.fault)
	}
}

// Map returns f of each item, in order.
func Map[T, R any](items []T, f func(T) R) []R {
	results, group := make([]R, len(items)), NewGroup()
	for i, item := range items {
		group.Go(func() { results[i] = f(item) })
	}
	group.Wait()
	return results
}
