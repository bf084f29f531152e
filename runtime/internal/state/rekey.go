package state

import (
	"context"
	"errors"
)

// Rekey writes the state under a new key, or plain if that is empty, for the holder of the
// lock. It returns the state, which has no [Root] if there was none.
//
// One write of the snapshot changes the key, since the segments of an older generation
// are not decrypted. Those go last. A state that has the new key already is written
// again, so that a second call deletes what a first one has left.
func Rekey(ctx context.Context, at Location, key string, held func(context.Context) error) (*State, error) {
	j, err := Open(ctx, at, held)
	if errors.Is(err, errNoKey) || errors.Is(err, errWrongKey) {
		at.Key = key
		if done, failure := Open(ctx, at, held); failure == nil {
			j, err = done, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if j.Get(Root) == nil {
		return j.State, nil
	}
	j.codec = codec{identity: at.Identity, key: key, encrypts: key != ""}
	if err := j.write(ctx, true); err != nil {
		return nil, err
	}
	return j.State, j.Close(ctx)
}
