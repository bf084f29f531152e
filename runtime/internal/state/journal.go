package state

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/runtime/internal/store"
)

// smallState is the size up to which each write is a snapshot. It takes one
// request, as a segment does, and leaves nothing to delete afterwards.
const smallState = 128 << 10

// A Journal is a state that is written back to its store.
type Journal struct {
	*State
	at   Location
	held func(context.Context) error

	writing      sync.Mutex // guards the rest
	codec        codec
	err          error  // after a failed write, nothing more is written
	written      uint64 // the version that the store has
	generation   string // the snapshot's; "" if there is none
	encrypted    bool   // the snapshot is
	segments     int    // how many of this generation there are
	stored       int    // the highest segment in the store, of any generation
	snapshotSize int
	journalSize  int
}

// Sync returns once every change made before the call is in the store. Callers
// that arrive during a write share the next one.
func (j *Journal) Sync(ctx context.Context) error {
	j.mu.Lock()
	wanted := j.version
	j.mu.Unlock()

	j.writing.Lock()
	defer j.writing.Unlock()
	if j.err == nil && j.written < wanted {
		j.err = j.write(ctx, j.wantsSnapshot())
	}
	return j.err
}

// wantsSnapshot lets the journal grow as large as the snapshot, so that the
// bytes written stay in proportion to the changes made.
func (j *Journal) wantsSnapshot() bool {
	return j.snapshotSize <= smallState || j.journalSize >= j.snapshotSize || j.wantsEncrypting()
}

func (j *Journal) wantsEncrypting() bool { return j.codec.encrypts && !j.encrypted }

// Encrypted reports whether the store has the state encrypted.
func (j *Journal) Encrypted() bool {
	j.writing.Lock()
	defer j.writing.Unlock()
	return j.encrypted
}

// Encrypt has the state written under the location's key from now on. Without
// this call, a plain state stays plain.
func (j *Journal) Encrypt() {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.codec.encrypts = true
}

// Close leaves a snapshot alone in the store, or nothing if the root is gone.
// No change may be made during or after it.
func (j *Journal) Close(ctx context.Context) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	destroyed := j.Get(Root) == nil
	switch {
	case j.err != nil:
		return j.err
	case destroyed && j.stored == 0:
	case j.written < j.version || j.segments > 0 || j.wantsEncrypting():
		if err := j.write(ctx, true); err != nil {
			return err
		}
	}
	if j.stored == 0 && (!destroyed || j.generation == "") {
		return nil
	}
	if err := j.tidy(ctx, destroyed); err != nil {
		return fmt.Errorf("cannot delete the old state beside %s: %w", j.at.Store.Where(j.at.Stack, store.Snapshot), err)
	}
	return nil
}

// tidy deletes the windows that fetch reads, last first, so that whatever a
// kill leaves will still be found.
func (j *Journal) tidy(ctx context.Context, snapshotToo bool) error {
	if err := j.held(ctx); err != nil {
		return err
	}
	for last := j.stored; last > 0 || last == 0 && snapshotToo; {
		first := last
		if last >= 2 {
			first = last - (last-2)%window
		}
		var names []string
		for ; last >= first; last-- {
			names = append(names, segmentName(last))
		}
		if err := parallel.Each(len(names), names, func(_ int, name string) error { return j.at.Store.Delete(ctx, j.at.Stack, name) }); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) write(ctx context.Context, snapshot bool) error {
	if err := j.held(ctx); err != nil {
		return err
	}
	b, version := j.take(snapshot)
	generation, number := j.generation, j.segments+1
	if snapshot {
		generation, number = rand.Text(), 0
	}
	data, err := j.codec.encode(b, generation, number)
	if err == nil {
		put := j.at.Store.Put
		if j.generation == "" { // a store that once failed to show a state must not lose it
			put = j.at.Store.Create
		}
		err = put(ctx, j.at.Stack, segmentName(number), data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the state to %s: %w", j.at.Store.Where(j.at.Stack, segmentName(number)), err)
	}
	j.written, j.generation, j.segments, j.stored = version, generation, number, max(j.stored, number)
	j.journalSize += len(data)
	if snapshot {
		j.snapshotSize, j.journalSize, j.encrypted = len(data), 0, j.codec.encrypts
	}
	return nil
}

// take returns all records, or those changed since it was last called.
func (s *State) take(all bool) (b batch, version uint64) {
	s.mu.Lock()
	if all {
		b.Records = s.all()
	} else {
		slices.Sort(s.dirty)
		for _, mark := range slices.Compact(s.dirty) {
			if r := s.records[mark]; r != nil {
				b.Records = append(b.Records, r)
			} else {
				b.Dropped = append(b.Dropped, mark)
			}
		}
	}
	s.dirty, version = nil, s.version
	s.mu.Unlock()
	Sort(b.Records)
	return b, version
}
