// Package heat is a backend that hands a stack to the cloud's Heat. It runs any
// type that the cloud has, and a run goes on if hotc is killed.
//
// It keeps no state. What Heat did last is in Heat's events, with each resource's
// properties. The backend makes records of those for the planner that every backend
// uses, and tells it where Heat does more than a type's schema says. A run prepares
// the stack where Heat would not do what the plan says, sends one request, and then
// follows the events of all nested stacks.
package heat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/discover"
	"github.com/hotc-project/hotc/runtime/internal/stall"
)

// Options are the backend's settings.
type Options struct {
	// Cloud names an entry of clouds.yaml. Empty means OS_CLOUD, or else the
	// other OS_* variables.
	Cloud string
	// Region, unless it is empty, beats both clouds.yaml and OS_REGION_NAME.
	Region string
	// Fixed makes the region that clouds.yaml gives the cloud beat OS_REGION_NAME.
	Fixed bool
}

// Name is the backend's, in flags and plans.
const Name = "heat"

// Support says what the backend runs, which is all that the cloud has.
func Support() catalog.Backend { return catalog.Backend{Name: Name, UsesHeat: true} }

// New logs in to the cloud and returns the backend for its project, or fails if
// the cloud has no Heat. The context is for the login only.
//
// The backend ignores a request's Parallelism, asks Admit only before the run, and refuses a status
// with Check. Its Unlock cancels the operation that Heat has under way.
func New(ctx context.Context, o Options) (runtime.Backend, error) {
	c, err := cloud.Choice{Cloud: o.Cloud, Region: o.Region, Fixed: o.Fixed}.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := c.Service(cloud.Orchestration).Endpoint(); err != nil {
		return nil, fmt.Errorf("%w; --backend openstack needs no Heat", err)
	}
	return newBackend(c), nil
}

// Available says what the cloud has now of the types and the things that a stack
// names, and what is left of the quotas that it draws on.
func Available(ctx context.Context, o Options, graph *ir.Graph) (*catalog.Target, error) {
	return discover.Available(ctx, cloud.Choice{Cloud: o.Cloud, Region: o.Region, Fixed: o.Fixed}, graph, true)
}

type backend struct {
	cloud *cloud.Cloud
	api   cloud.Service
	// loginDelay is how long a deployment may wait before its guest's login is tried.
	loginDelay time.Duration
	patience   time.Duration // before a wait is explained
}

func newBackend(c *cloud.Cloud) *backend {
	return &backend{cloud: c, api: c.Service(cloud.Orchestration), loginDelay: time.Minute, patience: stall.Patience}
}

func (b *backend) Support() catalog.Backend { return Support() }

func (b *backend) site() runtime.Site {
	return runtime.Site{Backend: Support().Name, Project: cmp.Or(b.cloud.ProjectName, b.cloud.ProjectID), Region: b.cloud.Region}
}

// withSite says in a result where the stack is.
func (b *backend) withSite(result runtime.Result, err error) (runtime.Result, error) {
	result.Site = b.site()
	return result, err
}

func (b *backend) Preview(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	return b.withSite(b.preview(ctx, request))
}

func (b *backend) Apply(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	return b.withSite(b.apply(ctx, request))
}

func (b *backend) Destroy(ctx context.Context, request runtime.DestroyRequest) (runtime.Result, error) {
	return b.withSite(b.destroy(ctx, request))
}

func (b *backend) preview(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	j, err := b.prepare(ctx, request)
	if err != nil {
		return runtime.Result{}, err
	}
	if ir.HasErrors(j.barred) {
		return failedIf(runtime.Result{Diagnostics: j.barred})
	}
	c, err := j.plan(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	return c.Preview()
}

func (b *backend) apply(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	clock := &clock{limit: request.Timeout}
	for {
		j, err := b.prepare(ctx, request)
		switch {
		case err != nil:
			return runtime.Result{}, err
		case ir.HasErrors(j.barred):
			return failedIf(runtime.Result{Diagnostics: j.barred})
		case !j.live.running():
			return j.apply(ctx, clock)
		}
		// An operation of the same files is that of a job that was killed. Any other is waited for.
		r, same := j.newRun(), j.same() && j.live.note().hasAll(j.Replace)
		result, err := r.attach(ctx, clock)
		switch {
		case !r.ended, same && err != nil:
			return result, err
		case same && !j.bundle.Environment.IsSecret() && j.live.note().whole: // Heat does not show whether a secret is the same
			if err := j.publish(ctx, nil); err != nil {
				return result, err
			}
			return j.withOutputs(ctx, result)
		}
	}
}

// apply plans, asks, and has Heat create or update the stack.
func (j *job) apply(ctx context.Context, clock *clock) (runtime.Result, error) {
	c, err := j.plan(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	if refused, err := c.Approve(); err != nil {
		return refused, err
	}
	if err := j.checkUntouched(ctx); err != nil {
		return runtime.Result{}, err
	}
	r := j.newRun()
	r.expect(c)
	if err := c.prepare(ctx, clock, r); err != nil {
		return r.abandon(ctx, err)
	}
	result, err := j.operate(ctx, clock, r, cmp.Or(c.first, j.bundle))
	if err == nil && c.first != nil {
		// The second update only takes out what the first had extra.
		second := j.newRun()
		second.Progress = nil
		if ended, err := j.operate(ctx, clock, second, j.bundle); err != nil {
			ended.Changes = result.Changes
			return ended, err
		}
	}
	if err == nil {
		result, err = c.renewWiped(ctx, clock, result)
	}
	if err == nil {
		err = j.publish(ctx, c.revised)
	}
	if err != nil {
		return result, err
	}
	return j.withOutputs(ctx, result)
}

// checkUntouched fails if another has run the stack while a question was open, since Heat has no lock to hold meanwhile.
func (j *job) checkUntouched(ctx context.Context) error {
	if j.Confirm == nil && j.ConfirmLoss == nil {
		return nil
	}
	now, err := j.live.find(ctx, j.Stack)
	if err == nil && (now.id != j.live.id || !now.updated().Equal(j.live.updated())) {
		err = fmt.Errorf("stack %q has changed since its preview, so nothing was sent: run this again", j.Stack)
	}
	return err
}

// operate sends a bundle, and follows what Heat does with it.
func (j *job) operate(ctx context.Context, clock *clock, r *run, bundle *hot.Bundle) (runtime.Result, error) {
	if err := j.send(ctx, bundle); cloud.HasStatus(err, http.StatusBadRequest, http.StatusForbidden) {
		return runtime.Result{Diagnostics: []ir.Diagnostic{j.refusal(err)}}, runtime.ErrFailed
	} else if err != nil {
		return runtime.Result{}, err
	}
	j.live.environment, j.live.altered = bundle.Environment, false
	return r.follow(ctx, clock)
}

func (b *backend) destroy(ctx context.Context, request runtime.DestroyRequest) (runtime.Result, error) {
	s, err := b.open(ctx, request.Stack)
	if err == nil {
		err = s.readAll(ctx)
	}
	if err == nil && s.note().IsNull() {
		err = s.refresh(ctx) // for its hidden parameters
	}
	if err != nil {
		return runtime.Result{}, err
	}
	j := &job{ApplyRequest: runtime.ApplyRequest{Stack: request.Stack, Controls: request.Controls}, live: s, graph: &ir.Graph{Root: &ir.Stack{}}}
	c, err := j.plan(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	r, clock := newRun(s, request.Controls, j.graph, s.blindRedactor()), &clock{limit: request.Timeout}
	if r.expect(c); s.status() == "DELETE_IN_PROGRESS" {
		return r.attach(ctx, clock)
	}
	if refused, err := c.Approve(); err != nil {
		return refused, err
	}
	if err := j.checkUntouched(ctx); err != nil {
		return runtime.Result{}, err
	}
	if err := s.delete(ctx); err != nil {
		return runtime.Result{}, err
	}
	return r.follow(ctx, clock)
}

// Unlock cancels the operation under way, since that is what another run would wait for.
func (b *backend) Unlock(ctx context.Context, request runtime.UnlockRequest) (runtime.UnlockResult, error) {
	s, err := b.open(ctx, request.Stack)
	if errors.Is(err, runtime.ErrNoStack) || err == nil && !s.running() {
		return runtime.UnlockResult{}, nil
	}
	if err != nil {
		return runtime.UnlockResult{}, err
	}
	holder := s.holder()
	if _, err := b.api.Post(ctx, s.path()+"/actions", ir.Map(ir.Entry{Key: "cancel_without_rollback"})); err != nil {
		return runtime.UnlockResult{}, err
	}
	return runtime.UnlockResult{Holder: holder}, s.await(ctx, time.Minute, func() bool { return !s.running() })
}

// A clock holds the operations of one run to its time limit, from the first one on.
type clock struct {
	limit    time.Duration
	deadline time.Time
}

func (c *clock) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.limit == 0 {
		return context.WithCancel(ctx)
	}
	if c.deadline.IsZero() {
		c.deadline = time.Now().Add(c.limit)
	}
	return context.WithDeadline(ctx, c.deadline)
}
