package heat

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

// A resource is an entry of Heat's list.
type resource struct {
	address ir.Address
	// kind is the type as it is written. typeName is what the registry makes of that:
	// "" for a template, and the same if hotc does not know it.
	kind, typeName     string
	id, status, reason string
	created            string
	users              []string // the names of those in its stack that wait for it
	holder             stackID  // the stack that it is in
	nested             stackID  // the one that it stands for, if any
}

// A stackID is a stack's name and id, as the API wants them.
type stackID struct{ name, id string }

func (s stackID) path() string { return cloud.Path("stacks", s.name, s.id) }

func (s stackID) resourcePath(name string) string { return s.path() + cloud.Path("resources", name) }

func (r *resource) path() string { return r.holder.resourcePath(r.address.Name()) }

func (r *resource) isStack() bool { return r.nested.id != "" }

// linked returns the stack that a link leads to. Links are never followed, since their hosts may be wrong.
func linked(v ir.Value, relation string) stackID {
	for _, link := range v.Get("links").Items() {
		if link.Get("rel").Text() == relation {
			above, id := path.Split(link.Get("href").Text())
			name, _ := url.PathUnescape(path.Base(above))
			return stackID{name, id}
		}
	}
	return stackID{}
}

// A listing is one reading of a stack's resources.
type listing struct {
	resources map[ir.Address]*resource
	// remotes are the stacks that are nested by a template in a property. Heat holds them for stacks of their own.
	remotes []stackID
	scopes  map[ir.Address]*bind.Scope // the registry inside each stack
}

// readResources lists those that Heat has begun, at every depth. The environment must have been read.
func (s *stack) readResources(ctx context.Context) error {
	program := &ir.Program{Environment: ir.Environment{Registry: registryOf(s.environment.Get("resource_registry"), true)}}
	l := listing{resources: map[ir.Address]*resource{}, scopes: map[ir.Address]*bind.Scope{"": bind.NewScope(s.catalog, program)}}
	err := s.listInto(ctx, &l, s.stackID, "")
	if err == nil {
		s.listing = l
	}
	return err
}

func (s *stack) listInto(ctx context.Context, l *listing, root stackID, at ir.Address) error {
	list, err := s.api.List(ctx, root.path()+"/resources", "resources", "nested_depth", everyLevel)
	if err != nil {
		return err
	}
	byStack := map[string][]ir.Value{}
	for _, v := range list {
		id := linked(v, "stack").id
		byStack[id] = append(byStack[id], v)
	}
	var add func(id string, at ir.Address) error
	add = func(id string, at ir.Address) (err error) {
		s.addresses[id] = at
		members := byStack[id]
		delete(byStack, id)
		for _, v := range members {
			switch r := l.add(v, at); {
			case r == nil:
			case r.isStack():
				err = add(r.nested.id, r.address)
			case types.Of(r.typeName).Heat.Template != "" && r.id != "":
				err = s.listRemote(ctx, l, r)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return add(root.id, at)
}

// add returns nil for a resource that is not there yet, or no more.
func (l *listing) add(v ir.Value, at ir.Address) *resource {
	name := v.Get("resource_name").Text()
	r := &resource{
		address: at.Child(name), kind: v.Get("resource_type").Text(), id: v.Get("physical_resource_id").Text(),
		status: v.Get("resource_status").Text(), reason: v.Get("resource_status_reason").Text(), created: v.Get("creation_time").Text(),
		holder: linked(v, "stack"), nested: linked(v, "nested"), users: fields.Texts(v.Get("required_by")),
	}
	if r.status == "INIT_COMPLETE" || r.status == "DELETE_COMPLETE" {
		return nil
	}
	var via *ir.Mapping
	if r.typeName, via = l.resolve(r.address, r.kind); r.isStack() {
		l.scopes[r.address] = l.scopes[at].Enter(name, via, nil)
	}
	l.resources[r.address] = r
	return r
}

// resolve returns the type that a name means at an address, and the mapping that makes it a template.
func (l *listing) resolve(address ir.Address, kind string) (typeName string, via *ir.Mapping) {
	switch found := l.scopes[address.Parent()].Resolve(kind, address.Name()); {
	case found.Type != nil:
		return found.Type.Name, nil
	case found.File != "" || bind.IsTemplate(kind):
		return "", found.Last()
	}
	return kind, nil
}

// listRemote adds what is in an OS::Heat::Stack, unless that is in another region or project.
func (s *stack) listRemote(ctx context.Context, l *listing, r *resource) error {
	found, err := orchestration.Stacks(ctx, s.cloud, "id", r.id, "show_hidden", "true")
	i := slices.IndexFunc(found, func(v ir.Value) bool { return v.Get("id").Text() == r.id })
	if i < 0 {
		return err
	}
	r.nested = stackID{found[i].Get("stack_name").Text(), r.id}
	l.remotes, l.scopes[r.address] = append(l.remotes, r.nested), l.scopes[r.address.Parent()]
	return s.listInto(ctx, l, r.nested, r.address)
}

// registryOf reads the mappings of a resource_registry, or of an entry under its resources.
func registryOf(v ir.Value, top bool) (r ir.Registry) {
	for _, e := range v.Entries() {
		switch target := e.Value.Text(); {
		case top && e.Key == "resources":
			r.Resources = registryOf(e.Value, false).Resources
		case e.Value.Kind() == ir.MapKind:
			r.Resources = append(r.Resources, &ir.ResourceEntry{Name: e.Key, Registry: registryOf(e.Value, false)})
		case bind.IsTemplate(target):
			r.Mappings = append(r.Mappings, &ir.Mapping{Name: e.Key, Target: target, File: target})
		case strings.Contains(target, "::") || top && target != "":
			r.Mappings = append(r.Mappings, &ir.Mapping{Name: e.Key, Target: target})
		}
	}
	return r
}

// attribute reads an attribute, and says whether the API can give it.
func (s *stack) attribute(ctx context.Context, r *resource, name string) (ir.Value, bool, error) {
	body, err := s.api.Show(ctx, r.path()+"?with_attr="+url.QueryEscape(name), "resource")
	value, ok := body.Get("attributes").Lookup(name)
	return value, ok, err
}

// sorted returns the resources in the order of their addresses.
func (l *listing) sorted() []*resource {
	list := make([]*resource, 0, len(l.resources))
	for _, address := range slices.Sorted(maps.Keys(l.resources)) {
		list = append(list, l.resources[address])
	}
	return list
}

// leaves is sorted without the stacks.
func (l *listing) leaves() []*resource { return slices.DeleteFunc(l.sorted(), (*resource).isStack) }
