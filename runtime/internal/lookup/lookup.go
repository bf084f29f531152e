// Package lookup turns the names that templates give into ids.
package lookup

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/fields"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

// A Kind is a type of object that has names.
type Kind uint8

// The kinds that templates may name.
const (
	Network Kind = iota
	Subnet
	SubnetPool
	Segment
	Port
	Router
	SecurityGroup
	QoSPolicy
	Image
	Flavor
	User
)

type collection struct {
	service         cloud.Kind
	noun, path, key string
}

func (k Kind) collection() collection {
	return [...]collection{
		Network:       {cloud.Network, "network", "/networks", "networks"},
		Subnet:        {cloud.Network, "subnet", "/subnets", "subnets"},
		SubnetPool:    {cloud.Network, "subnet pool", "/subnetpools", "subnetpools"},
		Segment:       {cloud.Network, "segment", "/segments", "segments"},
		Port:          {cloud.Network, "port", "/ports", "ports"},
		Router:        {cloud.Network, "router", "/routers", "routers"},
		SecurityGroup: {cloud.Network, "security group", "/security-groups", "security_groups"},
		QoSPolicy:     {cloud.Network, "QoS policy", "/qos/policies", "policies"},
		Image:         {cloud.Image, "image", "/images", "images"},
		Flavor:        {cloud.Compute, "flavor", "/flavors", "flavors"},
		User:          {cloud.Identity, "user", "/users", "users"},
	}[k]
}

// ID returns the id of the one object that has the name or id, or null for an
// empty name. A failure is shown at the property with the path.
func ID(ctx context.Context, c *cloud.Cloud, kind Kind, name ir.Value, path ...string) (ir.Value, error) {
	if !name.Truthy() {
		return ir.Null(), nil
	}
	text := name.PythonText()
	if kind != Flavor && isUUID(text) {
		return name, nil // the request that uses it will say if it is wrong
	}
	id, err := c.RememberForRun(kind.collection().noun+" named "+text, func() (ir.Value, error) { return search(ctx, c, kind, text) })
	return id, provider.At(err, path...)
}

// IDs returns the ids for a list of names.
func IDs(ctx context.Context, c *cloud.Cloud, kind Kind, names ir.Value, property string) (ir.Value, error) {
	var ids []ir.Value
	for i, name := range names.Items() {
		id, err := ID(ctx, c, kind, name, property, fmt.Sprint(i))
		if err != nil {
			return ir.Null(), err
		}
		if !id.IsNull() {
			ids = append(ids, id)
		}
	}
	return ir.List(ids...), nil
}

// Field replaces a field that holds a name with one that holds the id. An empty
// name counts as not given. within is the path of the property that m comes from.
func Field(ctx context.Context, c *cloud.Cloud, kind Kind, m fields.Map, from, to string, within ...string) (err error) {
	if name, ok := m.Take(from); ok && (name.Truthy() || name.IsNull()) {
		m[to], err = ID(ctx, c, kind, name, append(within, from)...)
	}
	return err
}

func candidates(ctx context.Context, c *cloud.Cloud, kind Kind, name string) ([]ir.Value, error) {
	in := kind.collection()
	switch api := c.Service(in.service); kind {
	case Flavor: // Nova cannot filter by name, and a flavor's id can be any text
		return api.List(ctx, in.path, in.key)
	case SecurityGroup: // an administrator sees every project's "default"
		return api.Named(ctx, in.path, in.key, name, "project_id", c.ProjectID)
	default:
		return api.Named(ctx, in.path, in.key, name)
	}
}

func search(ctx context.Context, c *cloud.Cloud, kind Kind, name string) (ir.Value, error) {
	in := kind.collection()
	all, err := candidates(ctx, c, kind, name)
	if err != nil {
		return ir.Null(), err
	}
	matches := fields.Where(all, fields.Has("id", name))
	if len(matches) == 0 {
		matches = fields.Where(all, fields.Has("name", name))
	}
	switch {
	case len(matches) == 1:
		return matches[0].Get("id"), nil
	case len(matches) > 1:
		return ir.Null(), fmt.Errorf("the %s name %q is ambiguous: %d have it, such as %s and %s; give an id",
			in.noun, name, len(matches), fields.ID(matches[0]), fields.ID(matches[1]))
	case kind == Flavor: // a disabled one is not listed
		if _, err := c.Service(in.service).Get(ctx, cloud.Path("flavors", name)); !cloud.HasStatus(err, http.StatusNotFound) {
			return ir.String(name), err
		}
	}
	return ir.Null(), fmt.Errorf("project %s has no %s named %q", c.ProjectName, in.noun, name)
}

func isUUID(text string) bool {
	const digits = 32
	hex := strings.ReplaceAll(text, "-", "")
	return len(hex) == digits && strings.Trim(hex, "0123456789abcdefABCDEF") == ""
}
