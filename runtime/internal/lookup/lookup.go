// Package lookup turns the names that templates give into ids, and says which names are in use.
package lookup

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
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
	AddressScope
	Server
	Volume
	VolumeType
	Snapshot
	Backup
	Project
	kinds // how many there are
)

type collection struct {
	service         cloud.Kind
	noun, path, key string
	constraint      string // Heat's word for the kind
}

func (k Kind) collection() collection {
	return [kinds]collection{
		Network:       {cloud.Network, "network", "/networks", "networks", "neutron.network"},
		Subnet:        {cloud.Network, "subnet", "/subnets", "subnets", "neutron.subnet"},
		SubnetPool:    {cloud.Network, "subnet pool", "/subnetpools", "subnetpools", "neutron.subnetpool"},
		Segment:       {cloud.Network, "segment", "/segments", "segments", "neutron.segment"},
		Port:          {cloud.Network, "port", "/ports", "ports", "neutron.port"},
		Router:        {cloud.Network, "router", "/routers", "routers", "neutron.router"},
		SecurityGroup: {cloud.Network, "security group", "/security-groups", "security_groups", "neutron.security_group"},
		QoSPolicy:     {cloud.Network, "QoS policy", "/qos/policies", "policies", "neutron.qos_policy"},
		AddressScope:  {cloud.Network, "address scope", "/address-scopes", "address_scopes", "neutron.address_scope"},
		Image:         {cloud.Image, "image", "/images", "images", "glance.image"},
		Flavor:        {cloud.Compute, "flavor", "/flavors", "flavors", "nova.flavor"},
		Server:        {cloud.Compute, "server", "/servers", "servers", "nova.server"},
		Volume:        {cloud.BlockStorage, "volume", "/volumes", "volumes", "cinder.volume"},
		VolumeType:    {cloud.BlockStorage, "volume type", "/types", "volume_types", "cinder.vtype"},
		Snapshot:      {cloud.BlockStorage, "snapshot", "/snapshots", "snapshots", "cinder.snapshot"},
		Backup:        {cloud.BlockStorage, "backup", "/backups", "backups", "cinder.backup"},
		User:          {cloud.Identity, "user", "/users", "users", "keystone.user"},
		Project:       {cloud.Identity, "project", "/projects", "projects", "keystone.project"},
	}[k]
}

// A nameError says that no object has a name, or that several do.
type nameError struct{ error }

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
	case Flavor, VolumeType: // these have no filter by name, and a flavor's id can be any text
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
		return ir.Null(), nameError{fmt.Errorf("the %s name %q is ambiguous: %d have it, such as %s and %s; give an id",
			in.noun, name, len(matches), fields.ID(matches[0]), fields.ID(matches[1]))}
	case kind == Flavor: // a disabled one is not listed
		if _, err := c.Service(in.service).Get(ctx, cloud.Path("flavors", name)); !cloud.HasStatus(err, http.StatusNotFound) {
			return ir.String(name), err
		}
	}
	return ir.Null(), nameError{fmt.Errorf("project %s has no %s named %q", c.ProjectName, in.noun, name)}
}

// KeyPairPath returns the path in Nova of a key pair. With no user it is the login's.
func KeyPairPath(ctx context.Context, c *cloud.Cloud, name string, user ir.Value) (string, error) {
	path := cloud.Path("os-keypairs", name)
	id, err := ID(ctx, c, User, user, "user")
	if !id.IsNull() {
		path += "?user_id=" + url.QueryEscape(id.Text())
	}
	return path, err
}

func isUUID(text string) bool {
	const digits = 32
	hex := strings.ReplaceAll(text, "-", "")
	return len(hex) == digits && strings.Trim(hex, "0123456789abcdefABCDEF") == ""
}
