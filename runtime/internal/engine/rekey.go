package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/rekey"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/lease"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

func (e *engine) Rekey(ctx context.Context, request rekey.Request) (rekey.Result, error) {
	result := rekey.Result{Site: e.config.site()}
	if err := cmp.Or(runtime.CheckName(request.Stack), checkNewKey(request), context.Cause(ctx)); err != nil {
		return result, err
	}
	writes, release := withGrace(ctx, closing)
	defer release()
	lock, err := lease.Acquire(writes, e.config.Store, request.Stack, "rekey", func(error) {}) // each write checks the lock
	if err != nil {
		return result, err
	}
	defer lock.Release(writes)
	current, err := state.Rekey(writes, e.config.location(request.Stack), request.NewKey, lock.Check)
	if err != nil {
		return result, err
	}
	if current.Get(state.Root) == nil {
		return result, e.noStack(request.Stack)
	}
	result.PlainSecrets = request.PlainState && slices.ContainsFunc(current.All(), (*state.Record).HasSecret)
	return result, nil
}

func checkNewKey(request rekey.Request) error {
	const makeOne = "set it to a long random text, as from `openssl rand -base64 32`, and keep it safe"
	switch {
	case request.PlainState && request.NewKey != "":
		return errors.New("HOTC_NEW_STATE_KEY is set, and --plain-state asks for no key: unset the one, or leave out the other")
	case request.PlainState:
	case request.NewKey == "":
		return errors.New("HOTC_NEW_STATE_KEY is not set: " + makeOne + "; or pass --plain-state to remove the encryption")
	case utf8.RuneCountInString(request.NewKey) < shortestKey:
		return fmt.Errorf("HOTC_NEW_STATE_KEY is too short to encrypt the state with: it needs %d characters or more; %s", shortestKey, makeOne)
	}
	return nil
}
