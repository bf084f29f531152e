package resource

import (
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

// balancerChecks has Octavia's types, and those of Neutron that they replaced.
func balancerChecks() table {
	cookie := requires(is("type", "APP_COOKIE"), filled("cookie_name"))
	policy := []check{
		conflict(given("redirect_pool"), is("action", "REJECT", "REDIRECT_TO_URL")),
		conflict(given("redirect_url"), is("action", "REJECT", "REDIRECT_TO_POOL")),
		requires(is("action", "REDIRECT_TO_POOL"), given("redirect_pool")),
		requires(is("action", "REDIRECT_TO_URL"), given("redirect_url")),
	}
	rule := []check{requires(is("type", "HEADER", "COOKIE"), given("key"))}
	listener := []check{
		when(optional("loadbalancer"), atLeastOne(given("loadbalancer"), given("default_pool"))),
		requires(is("protocol", "TERMINATED_HTTPS"), given("default_tls_container_ref")),
	}
	pool := []check{
		atLeastOne(given("listener"), given("loadbalancer")),
		within("session_persistence", cookie, conflict(filled("cookie_name"), is("type", "SOURCE_IP"))),
	}
	return table{
		octavia.L7Policy: policy, octavia.L7Rule: rule, octavia.Listener: listener, octavia.Pool: pool, octavia.Quota: {someQuota},
		octavia.LBaaSL7Policy: policy, octavia.LBaaSL7Rule: rule, octavia.LBaaSListener: listener, octavia.LBaaSPool: pool,
		octavia.NeutronPool: {within("vip", within("session_persistence", cookie))},
	}
}

// optional holds unless the target's release requires the property, which the
// evaluator then reports.
func optional(key string) term {
	return term{holds: func(s scope) ir.Truth { return ir.TruthOf(!s.Node.Schema.Field(key).Required) }}
}
