package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A Home is a place where a project keeps stacks.
type Home string

// The homes, as a message names them.
const (
	InHeat  Home = "in Heat"
	InSwift Home = "on the openstack backend, with its state in Swift"
)

type names struct {
	cloud  *cloud.Cloud
	others []Home
}

// Names answers for a project during one run. It looks for namesakes in the other homes.
func Names(c *cloud.Cloud, others ...Home) contract.Names { return names{c.ForRun(), others} }

func (n names) ID(ctx context.Context, kind, name string) (string, error) {
	return Find(ctx, n.cloud, Kind(kind), name)
}

// Find returns the id of the one object that has a name or an id, or "" if there is no such one.
func Find(ctx context.Context, c *cloud.Cloud, kind Kind, name string) (string, error) {
	switch in, known := collections[kind]; {
	case !known:
		return "", nil
	case IsUUID(name):
		return name, nil
	case name == "" || !c.Has(in.service):
		return "", nil
	}
	id, err := c.RememberForRun(string(kind)+" "+name, func() (ir.Value, error) {
		id, err := search(ctx, c, kind, name)
		if err != nil {
			return ir.Null(), UnlessAnswered(err)
		}
		return id, nil
	})
	return id.Text(), err
}

// UnlessAnswered drops an error that is the cloud's answer: that there is no such
// object, or that this user may not ask in this way.
func UnlessAnswered(err error) error {
	if _, ok := errors.AsType[nameError](err); ok || errors.Is(err, provider.ErrGone) {
		return nil
	}
	return cloud.Ignore(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound)
}

func (n names) Taken(ctx context.Context, typeName string, properties ir.Value) (bool, error) {
	if Kind(types.Of(typeName).Kind) == Zone && n.cloud.Has(cloud.DNS) {
		zones, err := candidates(ctx, n.cloud, Zone, properties.Get("name").Text())
		return slices.ContainsFunc(zones, func(zone ir.Value) bool { return zone.Get("action").Text() != "DELETE" }), UnlessAnswered(err)
	}
	if kind := Kind(types.Of(typeName).Kind); (kind == Flavor || kind == VolumeType) && n.cloud.Has(collections[kind].service) {
		all, err := n.cloud.RememberForRun("every "+string(kind), func() (ir.Value, error) {
			all, err := Everyones(ctx, n.cloud, kind)
			return ir.List(all...), UnlessAnswered(err)
		})
		return slices.ContainsFunc(all.Items(), func(other ir.Value) bool {
			return ir.Equal(other.Get("name"), properties.Get("name")) || ir.Equal(other.Get("id"), properties.Get("flavorid"))
		}), err
	}
	identity := types.Of(typeName).Identity
	if identity == nil || !identity.Named {
		return false, nil
	}
	name, user := properties.Get(identity.Properties[0]).Text(), properties.Get("user")
	err := provider.ErrGone
	switch {
	case name == "" || user.IsHole():
	case identity.Kind == "container" && n.cloud.Has(cloud.ObjectStore):
		_, err = objects.Head(ctx, n.cloud.Service(cloud.ObjectStore), name)
	case identity.Kind == "key pair" && n.cloud.Has(cloud.Compute):
		var path string
		if path, err = KeyPairPath(ctx, n.cloud, name, user); err == nil {
			_, err = n.cloud.Service(cloud.Compute).Get(ctx, path)
		}
	}
	return err == nil, UnlessAnswered(err)
}

// Namesake takes a home for empty if the cloud lacks it or it refuses the user. One that is silent may have the stack.
func (n names) Namesake(ctx context.Context, stack string) (string, error) {
	brief, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("there was no answer for a minute"))
	defer cancel()
	found := make([]bool, len(n.others))
	err := parallel.Each(len(n.others), n.others, func(i int, home Home) (err error) {
		if found[i], err = n.has(brief, home, stack); err != nil {
			return fmt.Errorf("cannot tell whether there is a stack %q %s already: %w", stack, home, err)
		}
		return nil
	})
	if i := slices.Index(found, true); i >= 0 {
		return string(n.others[i]), nil
	}
	return "", cmp.Or(context.Cause(ctx), err)
}

func (n names) has(ctx context.Context, home Home, stack string) (bool, error) {
	switch {
	case home == InHeat && n.cloud.Has(cloud.Orchestration):
		found, err := orchestration.Stack(ctx, n.cloud, stack)
		return !found.IsNull(), UnlessClosed(cloud.Orchestration, err)
	case home == InSwift && n.cloud.Has(cloud.ObjectStore):
		found, err := objects.HasStack(ctx, n.cloud, stack)
		return found, UnlessClosed(cloud.ObjectStore, err)
	}
	return false, nil
}

// UnlessClosed is for a question about stacks to a service that the run has no other need of. It drops
// the error if this user can keep no stacks there, and otherwise adds how to do without the service.
func UnlessClosed(service cloud.Kind, err error) error {
	if cloud.Ignore(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound) == nil || errors.Is(err, objects.ErrPublic) {
		return nil
	}
	key := service.Switch()
	return fmt.Errorf("%w; try again or, if the project keeps no stacks in %s, set %s: false in clouds.yaml, or OS_%s=false", err, service, key, strings.ToUpper(key))
}
