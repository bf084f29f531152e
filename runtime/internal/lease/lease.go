// Package lease is a stack's lock: an object in the store that names its holder
// and that expires unless the holder renews it.
package lease

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/store"
)

const (
	lockName = "lock"
	// term is how long a lease lasts, and renewal how often it is extended.
	term    = 60 * time.Second
	renewal = 10 * time.Second
	// margin is how long before its lease expires a holder that cannot renew it gives up.
	margin = 15 * time.Second
	// trust is how long after seeing its lock a holder writes without looking again.
	trust = 2 * time.Second
)

// ErrLost means that the lock was taken away, or could not be renewed in time.
var ErrLost = errors.New("this run has lost the stack's lock, so it has stopped; the next run finishes the job")

// A claim is the content of the lock.
type claim struct {
	runtime.Holder
	Token   string `json:"token"`
	Machine string `json:"machine"` // where PID means the same process
	// Contest names the object that was won to write this claim. The winner
	// deletes it next, or if it dies first, its successor does.
	Contest string `json:"contest,omitzero"`
}

// isVoid reports whether the claim has expired, or its holder is known to be dead.
func (c claim) isVoid() bool {
	return time.Now().After(c.Expires) || c.Machine != "" && c.Machine == machine() && c.PID > 0 && isDead(c.PID)
}

// A Lease is a lock that this process holds.
type Lease struct {
	store store.Store
	stack string
	stop  context.CancelFunc
	done  chan struct{}

	mu    sync.Mutex // guards the rest
	claim claim
	seen  time.Time
	err   error
}

// Acquire takes the lock, or returns a [runtime.LockedError]. The lease renews
// itself until it is released, and calls lost if it cannot.
func Acquire(ctx context.Context, s store.Store, stack, operation string, lost func(error)) (*Lease, error) {
	host, _ := os.Hostname() // only for the message
	now := time.Now().UTC()
	l := &Lease{store: s, stack: stack, done: make(chan struct{}), claim: claim{
		Token: rand.Text(), Machine: machine(),
		Holder: runtime.Holder{
			User: cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), os.Getenv("LOGNAME"), "unknown"), Host: host,
			PID: os.Getpid(), Operation: operation, Since: now, Expires: now.Add(term),
		},
	}}
	if err := l.take(ctx, lockName); err != nil {
		if _, locked := errors.AsType[*runtime.LockedError](err); !locked {
			err = fmt.Errorf("cannot take the lock in %s: %w", s.Where(stack, lockName), err)
		}
		return nil, err
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	go l.keep(ctx, lost)
	return l, nil
}

// take puts the claim in the named object. A store cannot compare and swap, so
// those who find a void claim there compete for a second object, named after
// that claim, and only the winner may overwrite it.
func (l *Lease) take(ctx context.Context, name string) error {
	const attempts = 5
	for range attempts {
		err := l.store.Create(ctx, l.stack, name, l.claim.encode())
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		other, err := read(ctx, l.store, l.stack, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return err
		case other.Token == l.claim.Token: // the reply to the first try was lost
			return nil
		case !other.isVoid():
			return &runtime.LockedError{Stack: l.stack, Holder: other.Holder}
		}
		if won, err := l.succeed(ctx, name, other); won || err != nil {
			return err
		}
	}
	return errors.New("other runs keep taking it")
}

func (l *Lease) succeed(ctx context.Context, name string, void claim) (won bool, err error) {
	contest := contestFor(name, void)
	if err := l.take(ctx, contest); err != nil {
		return false, err
	}
	defer func() { _ = l.store.Delete(ctx, l.stack, contest) }() // if it stays, it expires
	if now, err := read(ctx, l.store, l.stack, name); err != nil || now.Token != void.Token || !now.isVoid() {
		return false, nil //nolint:nilerr // the caller starts again, and meets a lasting error itself
	}
	if isContest(void.Contest) {
		_ = l.store.Delete(ctx, l.stack, void.Contest) // if it stays, it does no harm
	}
	winner := l.claim
	winner.Contest = contest
	return true, l.store.Put(ctx, l.stack, name, winner.encode())
}

func contestFor(name string, void claim) string {
	return fmt.Sprintf("%s.%.8x", lockName, sha256.Sum256([]byte(name+void.Token)))
}

// isContest guards against a lock that names some other object.
func isContest(name string) bool {
	digits, ok := strings.CutPrefix(name, lockName+".")
	return ok && strings.Trim(digits, "0123456789abcdef") == ""
}

func (c claim) encode() []byte {
	data, _ := json.Marshal(c) //nolint:errchkjson // strings, a number and today's times
	return data
}

var errDamaged = errors.New("the lock is damaged; if no other run is under way, remove it with `hotc unlock`")

func read(ctx context.Context, s store.Store, stack, name string) (c claim, err error) {
	data, err := s.Get(ctx, stack, name)
	if err == nil && (json.Unmarshal(data, &c) != nil || c.Token == "") {
		err = errDamaged
	}
	return c, err
}

// Check returns an error unless the lock is still this lease's.
func (l *Lease) Check(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil && time.Since(l.seen) >= trust {
		l.look(ctx)
	}
	return l.err
}

// look reads the lock back. A store that does not answer is given until the
// lease is about to expire.
func (l *Lease) look(ctx context.Context) (held bool) {
	ctx, cancel := context.WithTimeout(ctx, renewal)
	defer cancel()
	switch now, err := read(ctx, l.store, l.stack, lockName); {
	case err == nil && now.Token == l.claim.Token:
		l.seen = time.Now()
		return true
	case err == nil && l.seen.IsZero():
		l.err = &runtime.LockedError{Stack: l.stack, Holder: now.Holder}
	case err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) || time.Until(l.claim.Expires) < margin:
		l.err = ErrLost
	}
	return false
}

func (l *Lease) keep(ctx context.Context, lost func(error)) {
	defer close(l.done)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(renewal):
		}
		// A renewal is never cut short, or it might land after the release.
		if err := l.renew(context.WithoutCancel(ctx)); err != nil {
			lost(err)
			return
		}
	}
}

func (l *Lease) renew(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil || !l.look(ctx) {
		return l.err
	}
	ctx, cancel := context.WithTimeout(ctx, renewal)
	defer cancel()
	next := l.claim
	next.Expires = time.Now().UTC().Add(term)
	if l.store.Put(ctx, l.stack, lockName, next.encode()) == nil {
		l.claim = next
	} else if time.Until(l.claim.Expires) < margin {
		l.err = ErrLost
	}
	return l.err
}

// Release gives the lock up, unless it is someone else's by now. If the store
// does not answer, the lock expires by itself.
func (l *Lease) Release(ctx context.Context) {
	l.stop()
	<-l.done
	if l.Check(ctx) == nil && time.Since(l.seen) < trust {
		_ = l.store.Delete(ctx, l.stack, lockName)
	}
}

// Holder returns who has the lock, or nil if it is free for the taking.
func Holder(ctx context.Context, s store.Store, stack string) (*runtime.Holder, error) {
	c, err := read(ctx, s, stack, lockName)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) || err == nil && c.isVoid():
		return nil, nil //nolint:nilnil // nobody holds it
	case err != nil:
		return nil, err
	}
	return &c.Holder, nil
}

// Break removes the lock and returns whose it was, or nil if there was none.
func Break(ctx context.Context, s store.Store, stack string) (*runtime.Holder, error) {
	c, err := read(ctx, s, stack, lockName)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil //nolint:nilnil // nobody held it
	case err != nil && !errors.Is(err, errDamaged):
		return nil, err
	}
	return &c.Holder, erase(ctx, s, stack, lockName, c)
}

// erase deletes a claim, after the contests that dead runs have left before and after it.
func erase(ctx context.Context, s store.Store, stack, name string, c claim) error {
	if isContest(c.Contest) {
		_ = s.Delete(ctx, stack, c.Contest) // if it stays, it does no harm
	}
	contest := contestFor(name, c)
	if rival, err := read(ctx, s, stack, contest); err == nil {
		_ = erase(ctx, s, stack, contest, rival)
	}
	return s.Delete(ctx, stack, name)
}
