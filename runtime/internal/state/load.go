package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/runtime/internal/store"
)

// window is how many segments are read, or deleted, at once.
const window = 16

// A Location is where a stack's state is, and how to open it.
type Location struct {
	Store store.Store
	Identity
	Key string // opens a state that is encrypted; see also [Journal.Encrypt]
}

// Read returns the state as it is now, for a caller that does not hold the
// lock and writes nothing. The state of a stack that does not exist has no [Root].
func Read(ctx context.Context, at Location) (*Journal, error) { return load(ctx, at, nil) }

// Open reads the state for the holder of the lock. Before each write the
// journal calls held, which returns an error if the lock has been lost.
func Open(ctx context.Context, at Location, held func(context.Context) error) (*Journal, error) {
	return load(ctx, at, held)
}

func segmentName(number int) string {
	if number == 0 {
		return store.Snapshot
	}
	return "journal." + strconv.Itoa(number)
}

func load(ctx context.Context, at Location, held func(context.Context) error) (*Journal, error) {
	j := &Journal{State: New(0), at: at, held: held, codec: codec{identity: at.Identity, key: at.Key}}
	files, err := fetch(ctx, at)
	if err != nil {
		return nil, err
	}
	for number, data := range files {
		if data == nil {
			continue
		}
		j.stored = number
		if err := j.replay(number, data); err != nil {
			return nil, unreadable(at, number, err)
		}
	}
	if !j.isTree() {
		return nil, unreadable(at, 0, fmt.Errorf("%w: a record belongs to no stack", errDamaged))
	}
	return j, nil
}

func unreadable(at Location, number int, err error) error {
	if errors.Is(err, errDamaged) {
		err = fmt.Errorf("%w; nothing was changed: restore it from a copy", err)
	}
	return fmt.Errorf("cannot use the state in %s: %w", at.Store.Where(at.Stack, segmentName(number)), err)
}

// fetch returns the snapshot and then the segments, with nil for one that is
// missing. It probes for them, since a store's listing may lag.
func fetch(ctx context.Context, at Location) (files [][]byte, err error) {
	for size := 2; ; size = window {
		found := make([][]byte, size)
		err := parallel.Each(size, found, func(i int, _ []byte) error {
			name := segmentName(len(files) + i)
			data, err := at.Store.Get(ctx, at.Stack, name)
			if err == nil {
				found[i] = append(data, ' ') // an empty file is not a missing one
			} else if !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("cannot read the state in %s: %w", at.Store.Where(at.Stack, name), err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if files == nil && found[1] == nil {
			return found, nil
		}
		if !slices.ContainsFunc(found, func(data []byte) bool { return data != nil }) {
			return files, nil
		}
		files = append(files, found...)
	}
}

func (j *Journal) replay(number int, data []byte) error {
	f, err := j.codec.parse(data)
	switch {
	case err != nil:
		return err
	case f.Segment != number:
		return fmt.Errorf("%w: it has been renamed", errDamaged)
	case number == 0:
		j.generation, j.snapshotSize = f.Generation, len(data)
		j.codec.encrypts, j.encrypted = f.Salt != "", f.Salt != ""
	case j.generation != "" && f.Generation != j.generation:
		return nil // a later snapshot has all that is in it
	case j.generation != "" && number == j.segments+1:
		j.segments, j.journalSize = number, j.journalSize+len(data)
	case j.held == nil:
		return nil // a reader without the lock can be overtaken by the writer
	default:
		return fmt.Errorf("%w: a file that comes before it is missing", errDamaged)
	}
	b, err := j.codec.decode(f)
	if err != nil {
		return err
	}
	if number == 0 {
		j.State = New(len(b.Records))
	}
	for _, mark := range b.Dropped {
		j.unindex(mark)
	}
	for _, r := range b.Records {
		j.unindex(r.Mark)
		j.index(r)
	}
	return nil
}

// isTree reports whether every record can be reached from the root, through stacks.
func (s *State) isTree() bool {
	root := s.records[Root]
	if root == nil || root.Stack == nil || root.Parent != "" {
		return len(s.records) == 0
	}
	reached := []string{Root}
	for i := 0; i < len(reached); i++ {
		if s.records[reached[i]].Stack != nil {
			for mark := range s.children[reached[i]] {
				reached = append(reached, mark)
			}
		}
	}
	return len(reached) == len(s.records)
}
