// Package logins lets the parts of one run share a login. Each further one would cost a
// password check, and every service would have to validate its token too.
package logins

import (
	"context"
	"sync"
)

type key struct{}

// Shared returns a context in which [Reuse] keeps logins.
func Shared(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, &sync.Map{}) }

// Reuse returns the login that the context has for a place, or else makes one.
func Reuse[Place comparable, Login any](ctx context.Context, place Place, logIn func() (Login, error)) (Login, error) {
	kept, shared := ctx.Value(key{}).(*sync.Map)
	if !shared {
		return logIn()
	}
	stored, _ := kept.Load(place)
	if login, ok := stored.(Login); ok {
		return login, nil
	}
	login, err := logIn()
	if err == nil {
		kept.Store(place, login)
	}
	return login, err
}
