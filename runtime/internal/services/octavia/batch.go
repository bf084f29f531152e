package octavia

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Each member takes a whole turn, in which the amphora is configured anew. A batch adds many in one.
// But it overwrites a member that has the same address and port, and if it fails, Octavia puts all of
// the pool's members in ERROR. So only a pool that is empty gets one.
//
// A batch is only a short cut. A member that it has not completed is then created as any other
// is: found by its mark if it may have been made, and otherwise sent alone, which also shows whose fault a refusal is.

// gathering is how long a batch waits for one more member, if the run has more to make. That is about what a turn takes.
const gathering = 2 * time.Second

type member struct {
	exclusive
	*batches
}

// batches are those of one run.
type batches struct {
	mu      sync.Mutex
	byPool  map[string]*batch
	arrived int           // how many members have had their create begun
	allHere chan struct{} // is closed once that is all that were planned
}

// A batch is the first members of a pool. The one that opens it also sends it.
type batch struct {
	bodies []ir.Value
	sealed bool
	joined chan struct{}
	over   chan struct{} // the rest is set once this is closed
	sent   bool          // Octavia may have taken it
	made   []ir.Value
}

func newBatches() *batches {
	return &batches{byPool: map[string]*batch{}, allHere: make(chan struct{})}
}

func (m member) Create(ctx context.Context, r *provider.Resource) error {
	made, err := m.inBatch(ctx, r)
	if err != nil {
		return err
	} else if statusOf(made) != "ACTIVE" {
		return m.part.Create(ctx, r)
	}
	r.ID, r.Uncertain = fields.ID(made), false
	return m.describe(r, made)
}

// inBatch returns what a batch has made for a resource, or null. It sets r.Uncertain if there may be something.
func (m member) inBatch(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	planned := contract.Creates(ctx, m.stack, r.Type)
	if planned < 2 {
		return ir.Null(), nil
	}
	c, collectionErr := m.collectionOf(ctx, r)
	body, err := m.body(ctx, r)
	if collectionErr != nil || err != nil || r.Uncertain || r.ID != "" {
		body = nil
	}
	b, opened := m.join(c.root, body, planned)
	if b == nil {
		return ir.Null(), nil
	}
	if opened {
		m.lead(ctx, c, b)
	}
	if err := r.Wait(ctx, "", func(ctx context.Context) error { return receive(ctx, b.over) }); err != nil {
		r.Uncertain = true
		return ir.Null(), err
	}
	r.Uncertain = b.sent
	return fields.First(fields.Where(b.made, mark.Carrier(r.Mark))), nil
}

func receive(ctx context.Context, from <-chan struct{}) error {
	select {
	case <-from:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// join puts a request in the pool's batch, and returns that. It gives nil if there is no request, or if the batch is sealed.
func (all *batches) join(pool string, body fields.Map, planned int) (_ *batch, opened bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.arrived++; all.arrived == planned {
		close(all.allHere)
	}
	b, exists := all.byPool[pool]
	if body == nil || exists && b.sealed {
		return nil, false
	} else if !exists {
		b = &batch{joined: make(chan struct{}, 1), over: make(chan struct{})}
		all.byPool[pool] = b
	}
	b.bodies = append(b.bodies, body.Value())
	select {
	case b.joined <- struct{}{}:
	default:
	}
	return b, !exists
}

// gather waits while members keep coming.
func (all *batches) gather(ctx context.Context, b *batch) error {
	for {
		select {
		case <-b.joined:
			continue
		case <-all.allHere:
		case <-time.After(gathering):
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}

func (all *batches) seal(b *batch) []ir.Value {
	all.mu.Lock()
	defer all.mu.Unlock()
	b.sealed = true
	return b.bodies
}

// lead gathers a batch, and sends it if it has several members. It reports no failure, since each member meets one that lasts by itself.
func (m member) lead(ctx context.Context, c collection, b *batch) {
	defer close(b.over)
	defer m.seal(b)
	balancer, err := m.balancerOf(ctx, pools, c.ownerID(ir.Null()))
	if err != nil {
		return
	}
	if current, err := m.glance(ctx, balancer); err != nil || !hasAmphorae(current) || !c.isEmpty(ctx) {
		return
	}
	err = c.resource.Wait(ctx, "", func(ctx context.Context) error { return m.gather(ctx, b) })
	bodies := m.seal(b)
	if err != nil || len(bodies) < 2 {
		return
	}
	_ = m.inTurn(ctx, c.resource, balancer, func(t turn) error {
		if _, err := t.await(ctx); err != nil || !c.isEmpty(ctx) {
			return err
		}
		// It is sent once, since the pool may not be empty later. With that, it is also safe where Octavia ignores the query.
		request := cloud.Request{Method: http.MethodPut, Path: c.root + "?additive_only=true", Body: fields.Wrap(m.plural, ir.List(bodies...))}
		_, err := m.api().Do(cloud.WithAttempts(ctx, 1), request)
		if b.sent = err == nil || cloud.Uncertain(err) || ctx.Err() != nil; !b.sent {
			return err
		}
		if _, err = t.await(ctx); err == nil {
			b.made, err = m.api().List(ctx, c.root, m.plural)
		}
		return err
	})
}

// hasAmphorae is false for other drivers, which take a batch member by member, if at all.
func hasAmphorae(balancer ir.Value) bool {
	return slices.Contains([]string{"amphora", "amphorav2", "octavia"}, balancer.Get("provider").Text())
}

// isEmpty is false if that cannot be told.
func (c collection) isEmpty(ctx context.Context) bool {
	found, err := c.api().List(ctx, c.root, c.plural)
	return err == nil && len(found) == 0
}
