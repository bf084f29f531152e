package lease

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
)

func ignore(error) {}

func TestHolderRenewsUntilItsLockIsBroken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, lost := &storetest.Memory{}, make(chan error, 1)
		first, err := Acquire(t.Context(), s, "a", "apply", func(err error) { lost <- err })
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(10*term + time.Second)
		_, err = Acquire(t.Context(), s, "a", "destroy", ignore)
		if locked, ok := errors.AsType[*runtime.LockedError](err); !ok || locked.Holder.PID != os.Getpid() || locked.Holder.Operation != "apply" {
			t.Fatalf("a second run got %v", err)
		}
		if holder, err := Break(t.Context(), s, "a"); holder == nil || err != nil {
			t.Fatalf("Break: %v, %v", holder, err)
		}
		second, err := Acquire(t.Context(), s, "a", "destroy", ignore)
		if err != nil {
			t.Fatal(err)
		}
		if err := <-lost; err == nil || first.Check(t.Context()) == nil {
			t.Error("the first run still believes that it has the lock")
		}
		first.Release(t.Context())
		if holder, _ := Holder(t.Context(), s, "a"); holder == nil || holder.Operation != "destroy" {
			t.Errorf("after the first run's release the holder is %v", holder)
		}
		if second.Release(t.Context()); len(s.Objects()) > 0 {
			t.Errorf("left %s", s.Objects())
		}
	})
}

func TestHolderStopsBeforeALeaseThatItCannotRenewExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		s, lost, start := &storetest.Memory{Change: func(write func() error) error {
			if down.Load() {
				return errors.New("down")
			}
			return write()
		}}, make(chan error, 1), time.Now()
		l, err := Acquire(t.Context(), s, "a", "apply", func(err error) { lost <- err })
		if err != nil {
			t.Fatal(err)
		}
		defer l.Release(t.Context())
		down.Store(true)
		if err := <-lost; !errors.Is(err, ErrLost) || time.Since(start) >= term {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestOneRunTakesOverAVoidLock(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	later := time.Now().Add(time.Hour)
	for name, test := range map[string]struct {
		claim   claim
		winners int32
	}{
		"expired":   {claim{Machine: "elsewhere", Holder: runtime.Holder{PID: 1, Expires: time.Now().Add(-time.Second)}}, 1},
		"dead":      {claim{Machine: machine(), Holder: runtime.Holder{PID: ended.Process.Pid, Expires: later}}, 1},
		"elsewhere": {claim{Machine: "elsewhere", Holder: runtime.Holder{PID: ended.Process.Pid, Expires: later}}, 0},
	} {
		s := store.Folder(t.TempDir())
		test.claim.Token = "old"
		if err := s.Put(t.Context(), "a", lockName, test.claim.encode()); err != nil {
			t.Fatal(err)
		}
		var winners atomic.Int32
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				if l, err := Acquire(t.Context(), s, "a", "apply", ignore); err == nil {
					winners.Add(1)
					t.Cleanup(l.stop)
				}
			})
		}
		if runs.Wait(); winners.Load() != test.winners {
			t.Errorf("%s: %d runs have the lock", name, winners.Load())
		}
	}
}

func TestKilledTakeoversLeaveNothingBehind(t *testing.T) {
	// The digits of a case say after how many writes each of three runs dies.
	const writes = 6
	for kills := range writes * writes * writes {
		synctest.Test(t, func(t *testing.T) {
			left := 0
			s := &storetest.Memory{Change: func(write func() error) error {
				if left == 0 {
					return errors.New("killed")
				}
				err := write()
				if err == nil {
					left--
				}
				return err
			}}
			for _, left = range []int{1, kills % writes, kills / writes % writes, kills / writes / writes} {
				if l, err := Acquire(t.Context(), s, "a", "apply", ignore); err == nil {
					l.stop()
				}
				time.Sleep(2 * term)
			}
			left = -1
			if kills%2 == 1 {
				_, _ = Break(t.Context(), s, "a") // a failure shows below
			}
			l, err := Acquire(t.Context(), s, "a", "apply", ignore)
			if err != nil {
				t.Fatal(err)
			}
			if l.Release(t.Context()); len(s.Objects()) > 0 {
				t.Errorf("case %d left %s", kills, s.Objects())
			}
		})
	}
}
