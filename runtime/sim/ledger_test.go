package sim

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/runtime/internal/histories"
)

// A ledger is a cloud that outlives runs, and refuses what a real one does.
type ledger struct {
	objects []*entry
	births  int
}

type entry struct {
	histories.Object

	mark   string
	pinned bool
	doomed string // the volume that goes with a server
}

func (l *ledger) birth() string {
	l.births++
	return strconv.Itoa(l.births)
}

func (l *ledger) find(fits func(*entry) bool) *entry {
	if i := slices.IndexFunc(l.objects, fits); i >= 0 {
		return l.objects[i]
	}
	return nil
}

// see returns the object that a user gets for an id, or nil.
func (l *ledger) see(user histories.User, kind histories.Kind, id string) *entry {
	return l.find(func(e *entry) bool {
		return e.Kind == kind && e.ID == id && (kind != histories.KeyPair || e.User == user) && !hidden(user, kind)
	})
}

func hidden(user histories.User, kind histories.Kind) bool {
	return user == histories.Junior && (kind == histories.Network || kind == histories.Volume)
}

// mayLink refuses a second server for a port or a volume, and a second floating IP for a port.
func (l *ledger) mayLink(from *entry, to string) error {
	rival := l.find(func(e *entry) bool { return e != from && e.Kind == histories.FloatingIP && e.Link == to })
	switch {
	case to == "" || from.Link == to:
	case from.Kind == histories.FloatingIP && rival != nil:
		return errors.New("409: the port has a floating IP")
	case from.Link != "" && (from.Kind == histories.Port || from.Kind == histories.Volume):
		return fmt.Errorf("409: %s is in use", from.Object)
	}
	return nil
}

func (l *ledger) link(from *entry, to string) error {
	err := l.mayLink(from, to)
	if err == nil && from.Link != to {
		from.Link, from.LinkBirth = to, l.birth()
	}
	return err
}

func (l *ledger) remove(gone *entry) error {
	port := l.find(func(e *entry) bool { return e.Kind == histories.Port && e.Base() == gone.ID })
	if gone.pinned || port != nil || gone.Kind == histories.Volume && gone.Link != "" {
		return fmt.Errorf("409: %s is in use", gone.Object)
	}
	l.objects = slices.DeleteFunc(l.objects, func(e *entry) bool { return e == gone || e.ID == gone.doomed && e.Link == gone.ID })
	for _, e := range l.objects {
		if e.Link == gone.ID {
			e.Link, e.LinkBirth = "", ""
		}
	}
	return nil
}
