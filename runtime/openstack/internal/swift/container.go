// Package swift provides OS::Swift::Container, and the temp URLs through which
// guests fetch deployments and send signals.
package swift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
)

// A container's id is its name. As in Heat, one that exists is taken over.
type container struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

// takenOver is set in the data of such a container, which a failed create must not delete.
const takenOver = "taken_over"

// Container provides OS::Swift::Container.
func Container(c *cloud.Cloud) provider.Provider { return container{c, c.Service(cloud.ObjectStore)} }

// headers returns the headers for a map of metadata and, for the container, its access lists.
func headers(properties ir.Value, property string) (map[string]string, error) {
	all := map[string]string{}
	for _, e := range properties.Get(property).Entries() {
		all[http.CanonicalHeaderKey(property+"-"+e.Key)] = e.Value.PythonText()
	}
	for _, key := range []string{"X-Container-Read", "X-Container-Write"} {
		if access := properties.Get(key); !access.IsNull() && property == "X-Container-Meta" {
			all[key] = access.Text()
		}
	}
	for key, value := range all {
		badKey := strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
		if badKey || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == '\x7f' }) {
			return nil, provider.Invalid(property, "%q cannot be sent as an HTTP header: its name must be one word and its value one line", key)
		}
	}
	return all, nil
}

func (c container) Create(ctx context.Context, r *provider.Resource) error {
	name := r.NameOr("name")
	if objects.HoldsState(c.cloud, name) || strings.Contains(name, "/") {
		return provider.Invalid("name", "a container's name must have no slash, and must not be that of the one in which hotc keeps its state")
	}
	err := mark.Claim(ctx, r, name, func() error {
		_, err := objects.Head(ctx, c.api, name)
		r.Data = r.Data.With(takenOver, ir.Bool(err == nil))
		if errors.Is(err, provider.ErrGone) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.Update(ctx, r, provider.Change{})
}

// Plan keeps a container whose name stays. Heat would make it again under that
// name, and then delete it as the old one.
func (container) Plan(r *provider.Resource, change provider.Change) provider.Change {
	if r.Properties.Get("name").Truthy() && !change.Has("name") {
		change.Replace = nil
	}
	return change
}

func (c container) Update(ctx context.Context, r *provider.Resource, change provider.Change) error {
	own, ownErr := headers(r.Properties, "X-Container-Meta")
	account, err := headers(r.Properties, "X-Account-Meta")
	if err = cmp.Or(ownErr, err); err != nil {
		return err
	}
	for _, earlier := range []ir.Value{change.Before, change.Unfinished} {
		old, _ := headers(earlier, "X-Container-Meta")
		for key := range old {
			own[key] += "" // an empty header removes the setting
		}
	}
	_, err = c.api.Do(ctx, cloud.Request{Method: http.MethodPut, Path: cloud.Path(r.ID), Header: own})
	if err == nil && len(account) > 0 {
		_, err = c.api.Do(ctx, cloud.Request{Method: http.MethodPost, Header: account, Repeatable: true})
		err = provider.At(err, "X-Account-Meta")
	}
	return cmp.Or(err, c.describe(r))
}

func (c container) describe(r *provider.Resource) error {
	root, err := c.api.Endpoint()
	address, parseErr := url.Parse(root)
	if err = cmp.Or(err, parseErr); err == nil {
		r.Attributes = fields.Map{
			"DomainName": ir.String(address.Hostname()), "RootURL": ir.String(root), "WebsiteURL": ir.String(root + "/" + r.ID),
		}.Value()
	}
	return err
}

func (c container) Read(ctx context.Context, r *provider.Resource) error {
	_, err := objects.Head(ctx, c.api, r.ID)
	return cmp.Or(err, c.describe(r))
}

func (c container) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	header, err := objects.Head(ctx, c.api, r.ID)
	switch attribute {
	case "ObjectCount":
		return ir.String(header.Get("X-Container-Object-Count")), err
	case "BytesUsed":
		return ir.String(header.Get("X-Container-Bytes-Used")), err
	}
	all := fields.Map{}
	for key := range header {
		all[strings.ToLower(key)] = ir.String(header.Get(key)).SecretIf(strings.Contains(key, "Temp-Url-Key"))
	}
	return all.Value(), err
}

func (c container) Delete(ctx context.Context, r *provider.Resource) error {
	if !r.Created && r.Data.Get(takenOver).Bool() {
		return nil
	}
	return mark.Release(r, func() error {
		return objects.RemoveContainer(ctx, c.api, r.ID, func(count int) error {
			if count > 0 && !r.Properties.Get("PurgeOnDelete").Bool() {
				return fmt.Errorf("container %s holds %d objects: delete them, or set PurgeOnDelete", r.ID, count)
			}
			return nil
		})
	})
}
