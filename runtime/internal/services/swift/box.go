package swift

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A box is the container that a server or a handle shares with guests, through
// temp URLs. Each has its own, with its own key where the store allows that, so
// no two runs compete for a key and deleting the resource revokes its URLs.
type box struct {
	api  cloud.Service
	name string
	key  ir.Value
	how  signing
}

// signing is how a store wants temp URLs signed.
type signing struct {
	account bool // with the account's key, as Ceph needs
	sha1    bool
	short   bool // over the path from /v1 on
}

const boxPrefix = "hotc-guest-"

// boxKey is the key of Data under which a resource keeps its box.
const boxKey = "box"

// expiry is the latest time that all stores can read: a guest polls for as long as it lives.
const expiry = 1<<31 - 1

// boxOf returns a resource's box, and whether it has one.
func boxOf(c *cloud.Cloud, r *provider.Resource) (box, bool) {
	saved := r.Data.Get(boxKey)
	b := box{api: c.Service(cloud.ObjectStore), name: boxPrefix + strings.TrimPrefix(r.Mark, "hotc:"), key: saved.Get("key"), how: signingOf(saved)}
	return b, !saved.IsNull()
}

func signingOf(v ir.Value) signing {
	return signing{account: v.Get("account").Bool(), sha1: v.Get("sha1").Bool(), short: v.Get("short").Bool()}
}

func (b box) value() ir.Value {
	return fields.Map{"key": b.key, "account": ir.Bool(b.how.account), "sha1": ir.Bool(b.how.sha1), "short": ir.Bool(b.how.short)}.Value()
}

// openBox makes a resource's box. Its URLs are the same on every call.
func openBox(ctx context.Context, c *cloud.Cloud, r *provider.Resource) (b box, err error) {
	defer func() {
		if wasNeverOpen(r, err) {
			err = cmp.Or(closeBox(ctx, c, r), err)
		}
	}()
	b, exists := boxOf(c, r)
	if !exists {
		b.key = ir.String(rand.Text()).Secret()
		if err := r.Remember(ctx, boxKey, b.value()); err != nil {
			return b, err
		}
	}
	if err := b.make(ctx); err != nil || r.Data.Get(boxKey, "proven").Bool() {
		return b, err
	}
	found, err := c.Remember("temp URL signing", func() (ir.Value, error) {
		working, err := b.probe(ctx)
		return working.value(), err
	})
	if err != nil {
		return b, err
	}
	if b.how = signingOf(found); b.how.account {
		b.key = found.Get("key")
	}
	return b, r.Remember(ctx, boxKey, b.value().With("proven", ir.Bool(true)))
}

// wasNeverOpen reports whether the store is closed to the user, and no guest has a URL of the box.
func wasNeverOpen(r *provider.Resource, err error) bool {
	return cloud.Denied(err) && !r.Data.Get(boxKey, "proven").Bool()
}

func (b box) make(ctx context.Context) error {
	header := map[string]string{}
	if !b.how.account {
		header["X-Container-Meta-Temp-Url-Key"] = b.key.Text()
	}
	_, err := b.api.Do(ctx, cloud.Request{Method: http.MethodPut, Path: cloud.Path(b.name), Header: header})
	return err
}

var errNoTempURLs = errors.New("the object store refuses temp URLs, and without them a server cannot talk to hotc; ask the operator to enable them (Ceph with tenants needs rgw_swift_account_in_url), or use --backend heat")

// probe returns the box with a way of signing that the store accepts.
func (b box) probe(ctx context.Context) (box, error) {
	if working, err := b.try(ctx); !errors.Is(err, errNoTempURLs) {
		return working, err
	}
	const keyCache = 70 * time.Second // proxies may go on without a new key for a minute
	key, isNew, err := accountKey(ctx, b.api)
	if err != nil {
		return b, err
	}
	b.key, b.how.account = key, true
	deadline := time.Now().Add(keyCache)
	err = cloud.Poll(ctx, func() (bool, error) {
		if b, err = b.try(ctx); errors.Is(err, errNoTempURLs) && isNew && time.Now().Before(deadline) {
			return false, nil
		}
		return true, err
	})
	return b, err
}

// try asks for an object as a guest would, with each digest and form of path.
func (b box) try(ctx context.Context) (box, error) {
	for _, b.how.sha1 = range []bool{false, true} {
		for _, b.how.short = range []bool{false, true} {
			path := cloud.Path(b.name, "probe") + "?" + b.sign(pathOf(b.api.Endpoint()), http.MethodGet, "probe", false)
			_, err := b.api.DoAnonymously(ctx, cloud.Request{Method: http.MethodHead, Path: path})
			if !cloud.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusBadRequest) {
				return b, cloud.Ignore(err, http.StatusNotFound)
			}
		}
	}
	return b, errNoTempURLs
}

// accountKey returns one of the account's keys. It sets one only if there is
// none, since replacing a key cuts off every guest whose URL it has signed.
func accountKey(ctx context.Context, api cloud.Service) (key ir.Value, isNew bool, err error) {
	const header = "X-Account-Meta-Temp-Url-Key"
	read := func() (ir.Value, error) {
		reply, err := api.Do(ctx, cloud.Request{Method: http.MethodHead, Header: objects.Newest()})
		return ir.String(cmp.Or(reply.Header.Get(header), reply.Header.Get(header+"-2"))).Secret(), err
	}
	if key, err = read(); err != nil || key.Truthy() {
		return key, false, err
	}
	if _, err = api.Do(ctx, cloud.Request{Method: http.MethodPost, Header: map[string]string{header: rand.Text()}, Repeatable: true}); err != nil {
		return key, false, err
	}
	key, err = read() // another client may have set one at the same moment
	return key, true, err
}

// pathOf drops the error, since a box is only made where there is an endpoint.
func pathOf(endpoint string, _ error) string {
	if u, err := url.Parse(endpoint); err == nil {
		return u.Path
	}
	return endpoint
}

// query signs a guest's request for an object or, as a prefix, for all whose names start so.
func (b box) query(method, object string, asPrefix bool) string {
	// The probe went to hotc's own endpoint. If that has nothing before /v1, it has proven the short form too.
	b.how.short = b.how.short || strings.HasPrefix(pathOf(b.api.Endpoint())+"/", "/v1/")
	return b.sign(pathOf(b.api.PublicEndpoint()), method, object, asPrefix)
}

func (b box) sign(path, method, object string, asPrefix bool) string {
	if i := strings.Index(path+"/", "/v1/"); i >= 0 && b.how.short {
		path = path[i:]
	}
	path += "/" + b.name + "/" + object
	digest, extra := sha256.New, ""
	if b.how.sha1 {
		digest = sha1.New
	}
	if asPrefix {
		path, extra = "prefix:"+path, "&temp_url_prefix="+object
	}
	mac := hmac.New(digest, []byte(b.key.Text()))
	fmt.Fprintf(mac, "%s\n%d\n%s", method, expiry, path)
	return fmt.Sprintf("temp_url_sig=%x&temp_url_expires=%d%s", mac.Sum(nil), expiry, extra)
}

// address returns an object's URL for a guest, not yet signed.
func (b box) address(object string) string {
	endpoint, _ := b.api.PublicEndpoint()
	return endpoint + cloud.Path(b.name, object)
}

func (b box) url(method, object string) ir.Value {
	return ir.String(b.address(object) + "?" + b.query(method, object, false)).Secret()
}

func (b box) path(object string) string { return objects.Path(b.name, object) }

// put writes JSON. It makes the container again if someone has deleted it.
func (b box) put(ctx context.Context, object string, document ir.Value) error {
	request := cloud.Request{
		Method: http.MethodPut, Path: b.path(object), Data: []byte(document.PythonJSON()), Header: map[string]string{"Content-Type": "application/json"},
	}
	return cloud.Insist(ctx, objects.Patience, func() error {
		err := objects.Upload(ctx, b.api, request)
		if cloud.HasStatus(err, http.StatusNotFound) {
			return cmp.Or(b.make(ctx), err)
		}
		return err
	}, http.StatusNotFound)
}

// get reads an object, and reports whether there is one.
func (b box) get(ctx context.Context, object string) (cloud.Reply, bool, error) {
	reply, err := b.api.Do(ctx, cloud.Request{Method: http.MethodGet, Path: b.path(object), Header: objects.Newest(), Raw: true})
	return reply, err == nil, cloud.Ignore(err, http.StatusNotFound)
}

// closeBox deletes a resource's box, if it has one, with all that is in it.
func closeBox(ctx context.Context, c *cloud.Cloud, r *provider.Resource) error {
	b, exists := boxOf(c, r)
	if !exists {
		return nil
	}
	err := objects.RemoveContainer(ctx, b.api, b.name, func(int) error { return nil })
	if err != nil && !wasNeverOpen(r, err) {
		return err
	}
	r.Data = r.Data.Without(boxKey)
	return nil
}
