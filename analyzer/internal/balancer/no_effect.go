// Package balancer has the rules for load balancers that deploy, and do not work as they are meant to.
package balancer

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "balancer-no-effect",
	Summary:  "a part of a load balancer that no request reaches, or that its protocol ignores",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for pool := range property.Made(pass, octavia.Pool) {
			findIdlePool(pass, pool)
			findUncheckedListener(pass, pool)
			findUnseenCookie(pass, pool)
		}
		for policy := range property.Made(pass, octavia.L7Policy) {
			findIdlePolicy(pass, policy)
		}
		findUnmatchableRules(pass)
	},
})

const neverApplied = "the policy is never applied"

// A usage says which pools and policies are put to use.
type usage struct {
	used map[ir.Address]bool
	// byName is set if a property names a pool or a policy otherwise than by its reference, or cannot be seen, so that it may be any.
	byName bool
	// bare has a listener of each load balancer that has no pool and no policy.
	bare map[ir.Address]*ir.Node
}

var usages = rule.Fact[usage]{Compute: func(pass *rule.Pass) usage {
	u := usage{used: map[ir.Address]bool{}, byName: property.HasHiddenParts.Of(pass), bare: map[ir.Address]*ir.Node{}}
	for _, source := range pass.Graph.Root.Outputs.Sources() {
		u.used[source.Node] = true // another stack may go on from it
	}
	for p := range property.Made(pass, octavia.Listener, octavia.Pool, octavia.L7Policy, octavia.L7Rule) {
		for _, key := range []string{"default_pool", "redirect_pool", "l7policy", "listener"} {
			u.used[p.Get(key).Referent()] = true
			u.byName = u.byName || p.Get(key).Referent() == "" && !p.Get(key).IsNull()
		}
	}
	for listener := range property.Made(pass, octavia.Listener) {
		if !u.used[listener.Node.Address] && listener.Get("default_pool").IsNull() {
			u.bare[listener.Get("loadbalancer").Referent()] = listener.Node
		}
	}
	return u
}}

func isUsed(pass *rule.Pass, n *ir.Node) bool {
	u := usages.Of(pass)
	return u.byName || u.used[n.Address] || !property.IsSound(n)
}

func findIdlePool(pass *rule.Pass, pool property.Field) {
	balancer := pool.Key("loadbalancer")
	if !pool.Get("listener").IsNull() || balancer.Referent() == "" || isUsed(pass, pool.Node) {
		return
	}
	if listener := usages.Of(pass).bare[balancer.Referent()]; listener != nil {
		d := balancer.Findingf("no listener sends requests to %s, and %s has no pool", property.Name(pool.Node), property.Name(listener))
		d.Effect = "the listener answers no request, and the pool's members get none"
		pass.Report(pool.Node, d.Also(listener.Resource.NameSpan, "this listener has no pool").Helpf("set listener in place of loadbalancer"))
	}
}

// Octavia holds a pool to its listener only if it is not told the load balancer too.
func findUncheckedListener(pass *rule.Pass, pool property.Field) {
	node := pool.Key("listener").Target(pass.Graph, octavia.Listener)
	if node == nil || pool.Get("loadbalancer").IsNull() {
		return
	}
	var d ir.Diagnostic
	listener := property.Of(node)
	own, other := pool.Key("loadbalancer"), listener.Key("loadbalancer")
	front, back := listener.Key("protocol"), pool.Key("protocol")
	switch allowed := octavia.PoolsUnder(front.Value, back.Value); {
	case own.Referent() != "" && other.Referent() != "" && own.Referent() != other.Referent():
		d = other.Note(own.Findingf("%s and its listener belong to different load balancers", property.Name(pool.Node)), "this is the listener's").Helpf("remove loadbalancer")
	case allowed != nil && !front.IsSecret():
		d = front.Note(back.Findingf("a listener of protocol %s cannot use a pool of protocol %s", front, back), "the listener's protocol is set here").
			Helpf("give the pool the protocol %s", phrase.Join(allowed, "or"))
	default:
		return
	}
	d.Effect = "Octavia does not check this when a pool has both listener and loadbalancer, so the fault shows only in the traffic"
	pass.Report(pool.Node, d)
}

func findUnseenCookie(pass *rule.Pass, pool property.Field) {
	kind, protocol := pool.Key("session_persistence").Key("type"), pool.Key("protocol")
	if strings.HasSuffix(kind.Text(), "_COOKIE") && (protocol.Text() == "TCP" || protocol.Text() == "HTTPS") {
		d := protocol.Note(kind.Findingf("a pool of protocol %s passes bytes on, and sees no cookie", protocol), "the protocol is set here")
		d.Effect = "sessions are not kept on one member"
		pass.Report(pool.Node, d.Helpf("use SOURCE_IP, or an HTTP pool behind an HTTP or a TERMINATED_HTTPS listener"))
	}
}

func findIdlePolicy(pass *rule.Pass, policy property.Field) {
	var protocol property.Field
	if listener := policy.Key("listener").Target(pass.Graph, octavia.Listener); listener != nil {
		protocol = property.Of(listener).Key("protocol")
	}
	var d ir.Diagnostic
	switch {
	case slices.Contains([]string{"TCP", "UDP", "HTTPS"}, protocol.Text()):
		d = protocol.Note(policy.Key("listener").Findingf("a listener of protocol %s does not read the requests that this policy is for", protocol), "the protocol is set here").
			Helpf("use an HTTP or a TERMINATED_HTTPS listener")
	case !isUsed(pass, policy.Node):
		d = policy.Findingf("%s has no rule, and a policy without one matches no request", property.Name(policy.Node)).
			Helpf("add an %s; one of type PATH that STARTS_WITH / matches every request", octavia.L7Rule)
	default:
		return
	}
	d.Effect = neverApplied
	pass.Report(policy.Node, d)
}
