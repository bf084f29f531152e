package sim

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/histories"
	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
	"github.com/hotc-project/hotc/runtime/provider"
)

func TestHistories(t *testing.T) {
	histories.Run(t, histories.Options{Count: 300, World: func(*testing.T) histories.World { return newWorld() }})
}

func newWorld() *world {
	w := &world{}
	w.store.Change = func(write func() error) error { return w.change(context.Background(), write) }
	return w
}

// A world is the engine on a ledger. A run can die before or after any change to
// the ledger or to the state.
type world struct {
	store storetest.Memory

	mu sync.Mutex // guards the rest
	ledger
	fuse int // how many more points the run passes, if it is to die
	stop context.CancelFunc
	hard bool // it is killed, and not only interrupted
	dead bool
}

var errKilled = errors.New("the process is dead")

func (w *world) look(read func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	read()
}

func (w *world) change(ctx context.Context, do func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dies() {
		return errKilled
	}
	err := ctx.Err()
	if err == nil {
		err = do()
	}
	if w.dies() {
		return errKilled
	}
	return err
}

func (w *world) dies() bool {
	if w.fuse--; w.fuse == 0 {
		w.stop()
		w.dead = w.hard
	}
	return w.dead
}

func (w *world) Kill(ctx context.Context, point float64, controls runtime.Controls) (context.Context, runtime.Controls, func()) {
	const locking, points = 2, 30
	ctx, w.stop = context.WithCancel(ctx)
	w.fuse, w.hard = locking+1+int(point*point*points), int(point*1000)%4 > 0
	return ctx, controls, func() {
		w.fuse, w.dead = 0, false
		w.stop()
		_, _ = w.Backend(histories.Owner).Unlock(context.Background(), runtime.UnlockRequest{Stack: histories.Stack}) // else the next run fails
	}
}

func (w *world) Backend(user histories.User) runtime.Backend {
	v, roles := &visit{w, user}, []string{"member", "operator"}
	if user == histories.Junior {
		roles = roles[:1]
	}
	return engine.New(engine.Config{
		Support: Support(), Project: projectID, User: string(user), Roles: roles, Store: &w.store, Instant: true,
		Providers: v.providers, Names: func(provider.Stack) contract.Names { return v },
	})
}

func (*world) NetworkID(name string) string { return madeUpID(name) }

func (w *world) Objects() []histories.Object {
	all := make([]histories.Object, len(w.objects))
	for i, e := range w.objects {
		all[i] = e.Object
	}
	return all
}

func (w *world) entry(o histories.Object) *entry {
	return w.find(func(e *entry) bool { return e.Birth == o.Birth })
}

func (w *world) Remove(o histories.Object) {
	if err := w.remove(w.entry(o)); err != nil {
		panic(err)
	}
}

func (w *world) Unlink(o histories.Object) { _ = w.link(w.entry(o), "") } // only a new link is refused

func (w *world) Annotate(o histories.Object, note string) { w.entry(o).Note = note }

func (w *world) Pin(volume histories.Object) func() {
	e := w.entry(volume)
	e.pinned = true
	return func() { e.pinned = false }
}
