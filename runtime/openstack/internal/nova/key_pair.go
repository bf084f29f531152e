package nova

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
)

// A key pair's id is its name, which is unique for its user.
type keyPair struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

// KeyPair provides OS::Nova::KeyPair.
func KeyPair(c *cloud.Cloud) provider.Provider { return keyPair{c, c.Service(cloud.Compute)} }

// call reads or deletes a key pair. It gives null if there is none.
func (k keyPair) call(ctx context.Context, method string, r *provider.Resource, name string) (ir.Value, error) {
	path, err := lookup.KeyPairPath(ctx, k.cloud, name, r.Properties.Get("user"))
	if err != nil {
		return ir.Null(), err
	}
	reply, err := k.api.Do(ctx, cloud.Request{Method: method, Path: path})
	return reply.Body.Get("keypair"), cloud.Ignore(err, http.StatusNotFound)
}

func (k keyPair) Create(ctx context.Context, r *provider.Resource) error {
	p, resumed := r.Properties, r.ID != ""
	name := p.Get("name").Text()
	err := mark.Claim(ctx, r, name, func() error {
		existing, err := k.call(ctx, http.MethodGet, r, name)
		if !existing.IsNull() {
			return provider.Invalid("name", "the user has a key pair named %q already", name)
		}
		return err
	})
	if err == nil && resumed { // nothing uses it yet, and its private key may be lost
		err = k.remove(ctx, r)
	}
	user, userErr := lookup.ID(ctx, k.cloud, lookup.User, p.Get("user"), "user")
	if err = cmp.Or(err, userErr); err != nil {
		return err
	}
	m := fields.Map{"name": p.Get("name")}
	m.SetFilled("public_key", p.Get("public_key"))
	m.SetFilled("type", p.Get("type"))
	m.Set("user_id", user)
	request := cloud.Request{Method: http.MethodPost, Path: "/os-keypairs", Body: m.In("keypair")}
	if !p.Get("public_key").Truthy() { // 2.92 allows "." and "@" in a name, but generates no key
		request.Version = keyPairVersion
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

func (keyPair) Update(context.Context, *provider.Resource, provider.Change) error {
	return nil // each property replaces it, so only the metadata section has changed
}

// PrepareForReplace frees the name, which the successor may want.
func (k keyPair) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	return k.Delete(ctx, old)
}

func (k keyPair) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Release(r, func() error { return k.remove(ctx, r) })
}

func (k keyPair) remove(ctx context.Context, r *provider.Resource) error {
	_, err := k.call(ctx, http.MethodDelete, r, r.ID)
	return err
}
