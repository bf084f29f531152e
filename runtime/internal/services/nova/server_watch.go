package nova

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// To show a server, Nova reads several tables and asks Neutron twice, while a listing that finds
// nothing costs it little. So a run asks, often and for all its new servers at once, which of them have come up.

// A watch has the servers of a run that are booting.
type watch struct {
	mu       sync.Mutex
	booting  map[string]*booting // by id
	listings int                 // how many there have been
	failure  error               // of one, after which each server is read
}

type booting struct {
	mark   string
	wake   func()   // ends the wait for it
	listed ir.Value // the server, once a listing has had it
}

// leastBoot is a time in which no server comes up. Polls would only take from the services that are at work on it.
const leastBoot = time.Second

// booted is idle for a server that has just been asked for.
func (s server) booted(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	if version, err := s.api.Version(ctx); err != nil || !markedByTag(r, version) {
		return s.idle(ctx, r)
	}
	const readEvery = 20 // polls, since no listing tells of a server that is gone, or has lost its mark
	waiting, wake := context.WithCancel(ctx)
	defer wake()
	s.watch.add(r.ID, &booting{mark: r.Mark, wake: wake})
	polls, seen := 0, 0
	_ = cloud.Sleep(waiting, leastBoot)
	_ = cloud.PollClosely(waiting, func() (bool, error) { // idle reports a failure that lasts
		if waiting.Err() != nil { // another's listing has had it
			return true, nil
		}
		if polls++; polls%readEvery == 0 {
			current, err := s.Show(waiting, r.ID)
			return !isBusy(current), err
		}
		return false, s.watch.list(ctx, s.api, &seen)
	})
	if listed := s.watch.remove(r.ID); !listed.IsNull() && !isBusy(listed) {
		return listed, nil
	}
	return s.idle(ctx, r)
}

func (w *watch) add(id string, b *booting) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.booting == nil {
		w.booting = map[string]*booting{}
	}
	w.booting[id] = b
}

func (w *watch) remove(id string) (listed ir.Value) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer delete(w.booting, id)
	return w.booting[id].listed
}

// list ends the waits for the servers that have come up or failed, unless another has asked since the listing that was seen last.
func (w *watch) list(ctx context.Context, api cloud.Service, seen *int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer func() { *seen = w.listings }()
	if *seen != w.listings || w.failure != nil {
		return w.failure
	}
	w.listings++
	var marks []string
	for _, b := range w.booting {
		if b.listed.IsNull() {
			marks = append(marks, b.mark)
		}
	}
	for some := range slices.Chunk(marks, observe.Few) {
		found, err := api.List(cloud.WithAttempts(ctx, 1), "/servers/detail", "servers", "status", "ACTIVE", "status", "ERROR", "tags-any", strings.Join(some, ","))
		if w.failure = err; err != nil {
			return err
		}
		for _, current := range found {
			if b := w.booting[fields.ID(current)]; b != nil {
				b.listed = current
				b.wake()
			}
		}
	}
	return nil
}
