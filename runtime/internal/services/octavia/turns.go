package octavia

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A load balancer is pending while it or any of its parts changes, and Octavia then refuses
// every other change. So a run's changes take turns, and only the one whose turn it is polls.

// A service is Octavia, for one run.
type service struct {
	cloud *cloud.Cloud
	stack provider.Stack

	turns   sync.Map // by load balancer, a channel that is full during a turn
	parents sync.Map // by the id of a part, that of its owner
}

func (s *service) api() cloud.Service { return s.cloud.Service(cloud.LoadBalancer) }

func statusOf(object ir.Value) string { return object.Get("provisioning_status").Text() }

func isPending(object ir.Value) bool { return strings.HasPrefix(statusOf(object), "PENDING_") }

// show gives null for an object that is gone.
func (s *service) show(ctx context.Context, k *kind, path string) (ir.Value, error) {
	object, err := s.api().Show(ctx, path, k.request.Key)
	if statusOf(object) == "DELETED" { // as older releases show it
		return ir.Null(), err
	}
	return object, err
}

// glance is show for a load balancer that is polled. Octavia loads all its parts to show one, and much less to list it.
func (s *service) glance(ctx context.Context, id string) (ir.Value, error) {
	listed, _ := s.api().List(cloud.WithAttempts(ctx, 1), balancers.path(), balancers.plural, "id", id) // the read reports a failure that lasts
	if found := fields.First(fields.Where(listed, fields.Has("id", id))); !found.IsNull() && statusOf(found) != "DELETED" {
		return found, nil
	}
	return s.show(ctx, balancers, balancers.path(id))
}

// settled returns an object once it is not pending, or null once it is gone.
func settled(ctx context.Context, read func() (ir.Value, error)) (object ir.Value, err error) {
	err = cloud.PollClosely(ctx, func() (_ bool, err error) {
		object, err = read()
		return !isPending(object), err
	})
	return object, err
}

// An absence says that an object that another is a part of does not exist.
type absence struct{ noun, id string }

func (a absence) Error() string { return fmt.Sprintf("Octavia has no %s %s", a.noun, a.id) }

// balancerOf returns the load balancer that an object is, or is a part of.
func (s *service) balancerOf(ctx context.Context, k *kind, id string) (string, error) {
	if k == balancers {
		return id, nil
	}
	known, _ := s.parents.Load(id)
	above, isKnown := known.(string)
	if !isKnown {
		object, err := s.show(ctx, k, k.path(id))
		if err != nil {
			return "", err
		} else if object.IsNull() {
			return "", absence{k.noun, id}
		}
		above = k.ownerIn(object)
		s.parents.Store(id, above)
	}
	return s.balancerOf(ctx, k.owners[0].kind, above)
}

// A turn is one resource's hold on a load balancer.
type turn struct {
	*service
	resource *provider.Resource
	balancer string
}

// inTurn calls work when no other resource of the run is changing the load balancer.
func (s *service) inTurn(ctx context.Context, r *provider.Resource, balancer string, work func(turn) error) error {
	stored, _ := s.turns.LoadOrStore(balancer, make(chan struct{}, 1))
	queue, _ := stored.(chan struct{})
	select {
	case queue <- struct{}{}:
	default:
		err := r.Wait(ctx, "", func(ctx context.Context) error {
			select {
			case queue <- struct{}{}:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		if err != nil {
			return err
		}
	}
	defer func() { <-queue }()
	return work(turn{s, r, balancer})
}

// errBroken is why a load balancer takes no change.
var errBroken = errors.New("is in ERROR, and takes no change")

// send makes a change, once whatever keeps the load balancer busy is over. Any other conflict, such as a duplicate, fails at once.
func (t turn) send(ctx context.Context, method, path string, body ir.Value) (reply cloud.Reply, err error) {
	wasBroken := false
	err = cloud.Poll(ctx, func() (_ bool, err error) {
		if reply, err = t.api().Do(ctx, cloud.Request{Method: method, Path: path, Body: body, Once: method == http.MethodDelete}); !isBusy(err) {
			return true, err
		}
		balancer, err := t.show(ctx, balancers, balancers.path(t.balancer))
		switch broken := statusOf(balancer) == "ERROR"; {
		case isPending(balancer):
			err = t.resource.Wait(ctx, "the load balancer, which is "+statusOf(balancer), func(ctx context.Context) error {
				_, err := t.await(ctx)
				return err
			})
		case broken && wasBroken: // the first refusal may be from before, and a delete can go ahead now
			err = &provider.Error{
				Err:  fmt.Errorf("the load balancer %s %w", t.balancer, errBroken),
				Help: "have the cloud's operator fail it over, or have it made again with --replace",
			}
		default:
			wasBroken = broken
		}
		return false, err
	})
	return reply, err
}

// remove deletes an object, which is at a path. It never asks while an earlier request may be at work:
// if that ends just after Octavia has looked the object up, the load balancer stays pending for ever.
func (t turn) remove(ctx context.Context, k *kind, path string, object ir.Value) error {
	const attempts = 4
	query := ""
	if k == balancers && statusOf(object) == "ERROR" {
		query = "?cascade=true"
	}
	for attempt := 1; ; attempt++ {
		var sent error
		if statusOf(object) != "PENDING_DELETE" {
			if _, sent = t.send(ctx, http.MethodDelete, path+query, ir.Null()); sent != nil && !cloud.Uncertain(sent) {
				return sent
			}
		}
		var err error
		if object, err = t.finish(ctx, k, path); err != nil || object.IsNull() {
			return err
		}
		if sent == nil || attempt == attempts {
			return cmp.Or(sent, errors.New("Octavia took the request to delete it, and still has it")) //nolint:staticcheck // a name
		}
	}
}

// isBusy tells the two kinds of conflict apart. Only the message does.
func isBusy(err error) bool {
	refusal, _ := errors.AsType[*cloud.Error](err)
	return cloud.HasStatus(err, http.StatusConflict) && (strings.Contains(refusal.Message, "is immutable") || strings.Contains(refusal.Message, "Invalid state"))
}

// await returns the load balancer once it can take the next change.
func (t turn) await(ctx context.Context) (ir.Value, error) {
	return settled(ctx, func() (ir.Value, error) { return t.glance(ctx, t.balancer) })
}

// finish returns an object once a change of it is over, or null if it is gone.
func (t turn) finish(ctx context.Context, k *kind, path string) (object ir.Value, err error) {
	balancer, err := t.await(ctx)
	switch object = balancer; {
	case err != nil || k == balancers:
	case statusOf(balancer) == "ERROR": // the part may stay pending for ever
		if object, err = t.show(ctx, k, path); err == nil && isPending(object) {
			err = fmt.Errorf("the load balancer %s %w", t.balancer, errBroken)
		}
	default:
		object, err = settled(ctx, func() (ir.Value, error) { return t.show(ctx, k, path) })
	}
	if fault := k.fault(object); err == nil && fault != "" {
		err = &provider.Error{Err: errors.New(fault), Help: "Octavia keeps the reason in its log, which the cloud's operator can read"}
	}
	return object, err
}

// fault says why an object is not sound, or gives "".
func (k *kind) fault(object ir.Value) string {
	if statusOf(object) != "ERROR" {
		return ""
	}
	return fmt.Sprintf("the %s %s has the provisioning status ERROR", k.noun, object.Get("id").Text())
}
