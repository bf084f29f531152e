package state

import (
	"slices"

	"github.com/hotc-project/hotc/runtime"
)

// Life says how far a resource has come. It moves on before each call to the
// cloud and again after it, so a run that is killed leaves the call that it was in.
type Life string

// The states of a resource that was never finished. It may exist in part, under its mark.
const (
	Creating     Life = "creating"
	CreateFailed Life = "create-failed"
	Discarding   Life = "discarding" // what there is of it is being deleted
)

// The states of a resource that was made.
const (
	Ready    Life = "ready"
	Updating Life = "updating"
	Yielded  Life = "yielded" // it has given something up to its replacement
	Deleting Life = "deleting"
	Deleted  Life = "deleted"  // only its record is left, as when a hook holds that
	Retiring Life = "retiring" // a temporary server is being deleted
	Retired  Life = "retired"  // it has been, and its attributes stay
)

// An Event moves a life on.
type Event uint8

// The events.
const (
	Begin   Event = iota // a create or an update starts
	Match                // the resource is as its template says
	Fail                 // a call has failed
	Yield                // it starts to give something up
	Delete               // a delete starts
	Retire               // the same, for a temporary server whose record stays
	Removed              // either has ended
)

// transitions is every way in which a life can change. In any other state an event leaves it as it is.
var transitions = []struct {
	from []Life
	on   Event
	to   Life
}{
	{[]Life{CreateFailed, Discarding}, Begin, Creating},
	{[]Life{Ready, Yielded, Deleting, Deleted}, Begin, Updating},
	{[]Life{Creating, Updating, Deleting}, Match, Ready},
	{[]Life{Creating}, Fail, CreateFailed},
	{[]Life{Ready, Updating, Deleting}, Yield, Yielded},
	{[]Life{Creating, CreateFailed}, Delete, Discarding},
	{[]Life{Ready, Updating, Yielded}, Delete, Deleting},
	{[]Life{Ready}, Retire, Retiring},
	{[]Life{Deleting}, Removed, Deleted},
	{[]Life{Retiring}, Removed, Retired},
}

// On moves the record's life on, and forgets its last failure.
func (r *Record) On(e Event) {
	r.Failure = ""
	for _, t := range transitions {
		if t.on == e && slices.Contains(t.from, r.Life) {
			r.Life = t.to
			return
		}
	}
}

// Failed is On for [Fail], with the reason.
func (r *Record) Failed(reason string) {
	r.On(Fail)
	r.Failure = reason
}

// Made reports whether the resource's create has ever succeeded.
func (l Life) Made() bool { return l != Creating && l != CreateFailed && l != Discarding }

// Ending reports whether a delete of the resource has begun.
func (l Life) Ending() bool { return l == Discarding || l == Deleting || l == Deleted }

// Retires reports whether it is a temporary server that has done its work.
func (l Life) Retires() bool { return l == Retiring || l == Retired }

// Condition says how the last work on the record ended, as status shows it.
func (r *Record) Condition() runtime.Condition {
	switch {
	case r.Failure != "":
		return runtime.Broken
	case r.Superseded():
		return runtime.Obsolete
	case r.Paused == "" && (r.Life == Ready || r.Life == Retired):
		return runtime.Complete
	}
	return runtime.Incomplete
}
