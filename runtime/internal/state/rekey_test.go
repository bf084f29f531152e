package state

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
)

// withJournal returns the objects of a state that a killed run has left, under a key or plain.
func withJournal(t *testing.T, key string) (objects map[string][]byte, records []*Record) {
	t.Helper()
	s := &storetest.Memory{}
	j := grow(t, s, 40)
	check(t, j.Close(t.Context()))
	if j = open(t, at(s, key)); key != "" {
		j.Encrypt()
	}
	for i := range 3 {
		j.Put(leaf(100+i, j.Get("m0").Properties.Secret()))
		check(t, j.Sync(t.Context()))
	}
	if j.segments < 2 {
		t.Fatalf("the journal has only %d segments", j.segments)
	}
	return s.Objects(), Sort(j.All())
}

func TestARekeyCanBeKilledAtEachWrite(t *testing.T) {
	for _, keys := range [][2]string{{"old", "new"}, {"", "new"}, {"old", ""}} {
		t.Run(fmt.Sprintf("%q to %q", keys[0], keys[1]), func(t *testing.T) {
			t.Parallel()
			objects, want := withJournal(t, keys[0])
			for writes := range int32(len(objects)) + 1 {
				s := &storetest.Memory{}
				for name, data := range objects {
					check(t, s.Put(t.Context(), "s", strings.TrimPrefix(name, "s/"), data))
				}
				var made atomic.Int32
				s.Change = func(write func() error) error {
					if made.Add(1) > writes {
						return errors.New("killed")
					}
					return write()
				}
				if _, err := Rekey(t.Context(), at(s, keys[0]), keys[1], held); (err == nil) != (int(writes) == len(objects)) {
					t.Fatalf("with %d writes of %d: %v", writes, len(objects), err)
				}
				s.Change = nil
				if got := open(t, at(s, keys[min(writes, 1)])); !reflect.DeepEqual(Sort(got.All()), want) {
					t.Fatalf("after %d writes there are %d records, want %d", writes, len(got.All()), len(want))
				}

				_, err := Rekey(t.Context(), at(s, keys[0]), keys[1], held)
				check(t, err)
				got := open(t, at(s, keys[1]))
				if !reflect.DeepEqual(Sort(got.All()), want) || got.Encrypted() != (keys[1] != "") || len(s.Objects()) != 1 {
					t.Fatalf("after %d writes and a second try there are %d records in %d objects", writes, len(got.All()), len(s.Objects()))
				}
			}
		})
	}
}

func TestARekeyNeedsOneOfTheKeys(t *testing.T) {
	s := &storetest.Memory{}
	grow(t, s, 1)
	_, err := Rekey(t.Context(), at(s, ""), "first", held)
	check(t, err)
	before := s.Objects()
	for old, want := range map[string]error{"": errNoKey, "other": errWrongKey} {
		if _, err := Rekey(t.Context(), at(s, old), "second", held); !errors.Is(err, want) || !reflect.DeepEqual(s.Objects(), before) {
			t.Errorf("with the key %q: %v", old, err)
		}
	}
}
