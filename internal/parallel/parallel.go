// Package parallel runs work on several cores. A panic there becomes the caller's,
// so that a command can report it and a language server can outlive it.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Group runs functions, no more at once than there are cores. They may add others.
type Group struct {
	running sync.WaitGroup
	panics  panics

	mutex   sync.Mutex
	idle    int // how many more workers there may be
	waiting []func()
}

// NewGroup returns a group. Its caller must call Wait. The language server has
// more threads than cores, and those are to stay free for the editor's requests.
func NewGroup() *Group { return NewGroupOf(min(runtime.GOMAXPROCS(0), runtime.NumCPU())) }

// NewGroupOf returns a group that runs so many functions at once, for work that mostly waits.
func NewGroupOf(size int) *Group { return &Group{idle: size} }

// Go starts a function, and does not wait for a free core.
func (g *Group) Go(f func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.waiting = append(g.waiting, f); g.idle > 0 {
		g.idle--
		g.running.Go(g.work)
	}
}

// work runs one function after another, so that not each has to grow a stack of its own.
func (g *Group) work() {
	growStack()
	for f := g.next(); f != nil; f = g.next() {
		func() {
			defer g.panics.catch()
			f()
		}()
	}
}

// growStack has the stack grown while it is still empty. Growing a deep one step by step, as
// the parser and the evaluator would, copies it each time.
//
//go:noinline
func growStack() {
	var frame [24 << 10]byte
	runtime.KeepAlive(&frame)
}

// next returns nil if the worker is to end.
func (g *Group) next() (f func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.waiting) == 0 {
		g.idle++
		return nil
	}
	f, g.waiting = g.waiting[0], g.waiting[1:]
	return f
}

// Wait returns when all functions have, and panics if one did.
func (g *Group) Wait() {
	g.running.Wait()
	g.panics.raise()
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

// Each calls f for every item, no more than limit at once, and returns the first error.
func Each[T any](limit int, items []T, f func(int, T) error) error {
	var group errgroup.Group
	var panics panics
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			defer panics.catch()
			return f(i, item)
		})
	}
	defer panics.raise()
	return group.Wait()
}

// All runs the tasks at once, and returns the first error.
func All(tasks ...func() error) error {
	return Each(len(tasks), tasks, func(_ int, task func() error) error { return task() })
}

// panics keeps the first panic of some goroutines, for the one that waits for them.
type panics struct {
	first sync.Once
	fault error
}

func (p *panics) catch() {
	if fault := recover(); fault != nil {
		p.first.Do(func() { p.fault = fmt.Errorf("%v\n%s", fault, debug.Stack()) })
	}
}

func (p *panics) raise() {
	if p.fault != nil {
		panic(p.fault)
	}
}
