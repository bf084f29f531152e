package nova

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A key pair's id is its name, which is unique for its user.
type keyPair struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

// freed is in the Data of a key pair that gives its name to a successor. It is
// true once Nova has deleted it. Its attributes still have the key.
const freed = "freed"

// call reads or deletes a key pair. It gives null if there is none.
func (k keyPair) call(ctx context.Context, method string, r *provider.Resource, name string) (ir.Value, error) {
	path, err := lookup.KeyPairPath(ctx, k.cloud, name, r.Properties.Get("user"))
	if err != nil {
		return ir.Null(), err
	}
	reply, err := k.api.Do(ctx, cloud.Request{Method: method, Path: path})
	return reply.Body.Get("keypair"), cloud.Ignore(err, http.StatusNotFound)
}

// request makes a key pair. Without a public key, Nova generates one.
func (k keyPair) request(ctx context.Context, properties, publicKey ir.Value) (cloud.Request, error) {
	m, err := lookup.Build(ctx, k.cloud, &provider.Resource{Properties: properties.With("public_key", publicKey)}, types.KeyPairRequest.Create)
	request := cloud.Request{Method: http.MethodPost, Path: "/os-keypairs", Body: m.In("keypair")}
	if !publicKey.Truthy() { // 2.92 allows "." and "@" in a name, but generates no key
		request.Version = keyPairVersion
	}
	return request, err
}

func nameInUse(name string) error {
	return provider.Invalid("name", "the user has a key pair named %q already", name)
}

func (k keyPair) Create(ctx context.Context, r *provider.Resource) error {
	p, resumed := r.Properties, r.ID != ""
	name := p.Get("name").Text()
	err := mark.Claim(ctx, r, name, func() error {
		existing, err := k.call(ctx, http.MethodGet, r, name)
		if !existing.IsNull() {
			return nameInUse(name)
		}
		return err
	})
	if err == nil && resumed { // nothing uses it yet, and its private key may be lost
		err = k.remove(ctx, r)
	}
	request, requestErr := k.request(ctx, p, p.Get("public_key"))
	if err = cmp.Or(err, requestErr); err != nil {
		return err
	}
	made, err := cloud.Ensure(ctx, func() (ir.Value, error) {
		reply, err := k.api.Do(ctx, request)
		return reply.Body.Get("keypair"), err
	}, func() (ir.Value, error) { return ir.Null(), k.remove(ctx, r) })
	if cloud.HasStatus(err, http.StatusConflict) && !resumed {
		r.ID = "" // someone else was quicker
	}
	if private := made.Get("private_key"); p.Get("save_private_key").Bool() && private.Truthy() {
		r.Data = r.Data.With("private_key", private.Secret())
	}
	k.describe(r, made)
	return err
}

func (keyPair) describe(r *provider.Resource, current ir.Value) {
	m := fields.Map{"public_key": current.Get("public_key"), "private_key": ir.String("")}
	m.SetFilled("public_key", r.Properties.Get("public_key"))
	m.Set("private_key", r.Data.Get("private_key"))
	r.Attributes = m.Value()
}

func (k keyPair) Read(ctx context.Context, r *provider.Resource) error {
	if !r.Data.Get(freed).IsNull() {
		return nil
	}
	current, err := k.call(ctx, http.MethodGet, r, r.ID)
	if err != nil || current.IsNull() {
		return cmp.Or(err, provider.ErrGone)
	}
	k.describe(r, current)
	return nil
}

func (k keyPair) Fetch(ctx context.Context, r *provider.Resource, _ string) (ir.Value, error) {
	return k.call(ctx, http.MethodGet, r, r.ID)
}

// Update brings back a key pair that gave up its name. Each property replaces one,
// so there is nothing else to change.
func (k keyPair) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	if r.Data.Get(freed).IsNull() {
		return nil
	}
	key := r.Attributes.Get("public_key")
	request, err := k.request(ctx, r.Properties, key)
	if err != nil {
		return err
	}
	if err := r.Remember(ctx, freed, ir.Bool(false)); err != nil {
		return err
	}
	request.Repeatable = true
	if _, err := k.api.Do(ctx, request); cloud.Ignore(err, http.StatusConflict) != nil {
		return err
	}
	own, err := k.hasKey(ctx, r)
	if err != nil || !own {
		return cmp.Or(err, nameInUse(r.ID))
	}
	r.Data = r.Data.Without(freed)
	return nil
}

// hasKey reports whether Nova has the resource's own key under its name.
func (k keyPair) hasKey(ctx context.Context, r *provider.Resource) (bool, error) {
	current, err := k.call(ctx, http.MethodGet, r, r.ID)
	text := func(v ir.Value) string { return strings.TrimSpace(v.Get("public_key").Text()) }
	return !current.IsNull() && text(current) == text(r.Attributes), err
}

// PrepareForReplace frees the name, which the successor wants.
func (k keyPair) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	if old.ID == "" || old.Data.Get(freed).Bool() {
		return nil
	}
	if err := old.Remember(ctx, freed, ir.Bool(false)); err != nil {
		return err
	}
	if err := k.removeOwn(ctx, old); err != nil {
		return err
	}
	return old.Remember(ctx, freed, ir.Bool(true))
}

func (k keyPair) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Release(r, func() error {
		switch {
		case r.Data.Get(freed).Bool():
			return nil
		case r.Created:
			return k.removeOwn(ctx, r)
		}
		return k.remove(ctx, r)
	})
}

// removeOwn spares another key that has been given the name since.
func (k keyPair) removeOwn(ctx context.Context, r *provider.Resource) error {
	if own, err := k.hasKey(ctx, r); !own {
		return err
	}
	return k.remove(ctx, r)
}

func (k keyPair) remove(ctx context.Context, r *provider.Resource) error {
	_, err := k.call(ctx, http.MethodDelete, r, r.ID)
	return err
}
