// Package octavia provides the OS::Octavia types. Each is a load balancer or a part of one,
// and has its mark as a tag.
package octavia

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A kind is one of Octavia's collections.
type kind struct {
	noun, plural string
	request      *trait.Request
	lookup       lookup.Kind
	// owners are the properties that may name what it is a part of. The first that is set counts.
	owners []owner
	// nested is set if its path is below its owner's.
	nested bool
	// stable lists the attributes that never change.
	stable []string
}

type owner struct {
	property string
	*kind
}

var (
	balancers = &kind{
		noun: "load balancer", plural: "loadbalancers", request: types.BalancerRequest, lookup: "octavia.loadbalancer",
		stable: []string{"vip_address", "vip_port_id", "vip_subnet_id", "flavor_id"},
	}
	listeners = &kind{
		noun: "listener", plural: "listeners", request: types.ListenerRequest, lookup: "octavia.listener",
		owners: []owner{{"loadbalancer", balancers}}, stable: []string{"loadbalancers"},
	}
	pools = &kind{
		noun: "pool", plural: "pools", request: types.PoolRequest, lookup: "octavia.pool",
		owners: []owner{{"loadbalancer", balancers}, {"listener", listeners}},
	}
	policies = &kind{noun: "policy", plural: "l7policies", request: types.PolicyRequest, lookup: "octavia.l7policy", owners: []owner{{"listener", listeners}}}
	monitors = &kind{noun: "monitor", plural: "healthmonitors", request: types.MonitorRequest, owners: []owner{{"pool", pools}}, stable: []string{"pools"}}
	members  = &kind{noun: "member", plural: "members", request: types.MemberRequest, owners: []owner{{"pool", pools}}, nested: true}
	rules    = &kind{noun: "rule", plural: "rules", request: types.RuleRequest, owners: []owner{{"l7policy", policies}}, nested: true}
)

// path is that of a collection that is not nested, or of what is below it.
func (k *kind) path(below ...string) string { return "/lbaas/" + k.plural + cloud.Path(below...) }

// ownerIn returns the id of the first kind of owner, as an object shows it. A nested one does not.
func (k *kind) ownerIn(object ir.Value) string {
	first := k.owners[0]
	return cmp.Or(fields.ID(fields.First(object.Get(first.plural).Items())), object.Get(first.property+"_id").Text())
}

// Providers returns the provider of each type.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	s := &service{cloud: c, stack: stack}
	return map[string]provider.Provider{
		types.LoadBalancer:  part{service: s, kind: balancers},
		types.Listener:      exclusive{part{service: s, kind: listeners, explain: explainCertificate}},
		types.Pool:          pool{part{service: s, kind: pools}},
		types.PoolMember:    member{exclusive{part{service: s, kind: members}}, newBatches()},
		types.HealthMonitor: exclusive{part{service: s, kind: monitors}},
		types.L7Policy:      part{service: s, kind: policies, order: &order{service: s}},
		types.L7Rule:        part{service: s, kind: rules},
	}
}

// explainCertificate adds what Octavia leaves unsaid. It uses the caller's token to put its own user
// on the access list of each secret, and gives one message for all that can go wrong.
func explainCertificate(err error) error {
	refusal, _ := errors.AsType[*cloud.Error](err)
	if !cloud.HasStatus(err, http.StatusBadRequest) || !strings.Contains(refusal.Message, "Could not retrieve certificate") {
		return err
	}
	return &provider.Error{Err: err, Help: "each must be a PKCS #12 secret or a certificate container with its private key, " +
		"and this login must be allowed to change its access list in Barbican, to which Octavia adds itself"}
}

// ownerOf returns what a resource's properties make it a part of. The id is "" if they name nothing.
func (p part) ownerOf(ctx context.Context, properties ir.Value) (*kind, string, error) {
	for _, o := range p.owners {
		if name := properties.Get(o.property); name.Truthy() {
			id, err := lookup.ID(ctx, p.cloud, o.lookup, name, o.property)
			return o.kind, id.Text(), err
		}
	}
	return nil, "", nil
}
