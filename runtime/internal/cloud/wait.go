package cloud

import (
	"context"
	"fmt"
	"time"

	"github.com/hotc-project/hotc/ir"
)

const (
	firstPoll = 200 * time.Millisecond
	lastPoll  = 5 * time.Second
)

// Poll calls check until it is done or fails: often at first, then more rarely.
func Poll(ctx context.Context, check func() (done bool, err error)) error {
	return PollFor(ctx, 0, func(bool) (bool, error) { return check() })
}

// PollClosely is Poll for a check that costs little, or that many others queue behind. It sees
// the end within a twelfth of the time that has passed, where Poll may take a third.
func PollClosely(ctx context.Context, check func() (done bool, err error)) error {
	return poll(ctx, 0, firstPoll/2, 12, func(bool) (bool, error) { return check() })
}

// PollFor is Poll for a check that must know whether the patience has run out.
func PollFor(ctx context.Context, patience time.Duration, check func(late bool) (done bool, err error)) error {
	return poll(ctx, patience, firstPoll, 3, check)
}

// poll makes each pause longer than the last by one part in so many.
func poll(ctx context.Context, patience, first time.Duration, parts int, check func(late bool) (done bool, err error)) error {
	start, paused := time.Now(), time.Duration(0)
	for pause := first; ; pause = min(pause+pause/time.Duration(parts), lastPoll) {
		if done, err := check(max(paused, time.Since(start)) >= patience); done || err != nil {
			return err
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
		paused += pause
	}
}

// Insist repeats an action for a while, as long as it is refused with one of the
// statuses. Services refuse changes to an object that another change is still using.
func Insist(ctx context.Context, patience time.Duration, action func() error, statuses ...int) error {
	return PollFor(ctx, patience, func(late bool) (bool, error) {
		err := action()
		if HasStatus(err, statuses...) && !late {
			return false, nil
		}
		return true, err
	})
}

// Ensure calls create, which must not take effect twice. If its outcome is
// unknown, Ensure looks for what it made with find, which gives null for
// nothing, and only then tries again.
func Ensure(ctx context.Context, create, find func() (ir.Value, error)) (ir.Value, error) {
	const attempts = 4
	for attempt := 1; ; attempt++ {
		made, err := create()
		if err == nil || !Uncertain(err) && attempt == 1 {
			return made, err
		}
		// A refused repeat can mean that an earlier request has landed since.
		if stop := Sleep(ctx, 2*backoff(attempt)); stop != nil {
			return ir.Null(), fmt.Errorf("%w, after: %w", stop, err)
		}
		found, findErr := find()
		if findErr != nil || !found.IsNull() {
			return found, findErr
		}
		if attempt == attempts || !Uncertain(err) {
			return ir.Null(), err
		}
	}
}

type paceKey struct{}

// WithPace returns a context in which pauses are left to the function, so that
// tests can see them and need not wait.
func WithPace(ctx context.Context, pause func(time.Duration)) context.Context {
	return context.WithValue(ctx, paceKey{}, pause)
}

// Sleep pauses, unless the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	if pause, ok := ctx.Value(paceKey{}).(func(time.Duration)); ok {
		pause(d)
		return context.Cause(ctx)
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
