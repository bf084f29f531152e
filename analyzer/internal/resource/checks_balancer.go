package resource

import "github.com/hotc-project/hotc/ir"

// balancerChecks has Octavia's types, and those of Neutron that they replaced.
func balancerChecks() table {
	cookie := requires(is("type", "APP_COOKIE"), filled("cookie_name"))
	all := table{
		"OS::Neutron::Pool":  {within("vip", within("session_persistence", cookie))},
		"OS::Octavia::Quota": {someQuota},
	}
	for _, service := range []string{"OS::Octavia::", "OS::Neutron::LBaaS::"} {
		all[service+"L7Policy"] = []check{
			conflict(given("redirect_pool"), is("action", "REJECT", "REDIRECT_TO_URL")),
			conflict(given("redirect_url"), is("action", "REJECT", "REDIRECT_TO_POOL")),
			requires(is("action", "REDIRECT_TO_POOL"), given("redirect_pool")),
			requires(is("action", "REDIRECT_TO_URL"), given("redirect_url")),
		}
		all[service+"L7Rule"] = []check{requires(is("type", "HEADER", "COOKIE"), given("key"))}
		all[service+"Listener"] = []check{
			when(optional("loadbalancer"), atLeastOne(given("loadbalancer"), given("default_pool"))),
			requires(is("protocol", "TERMINATED_HTTPS"), given("default_tls_container_ref")),
		}
		all[service+"Pool"] = []check{
			atLeastOne(given("listener"), given("loadbalancer")),
			within("session_persistence", cookie, conflict(filled("cookie_name"), is("type", "SOURCE_IP"))),
		}
	}
	return all
}

// optional holds unless the target's release requires the property, which the
// evaluator then reports.
func optional(key string) term {
	return term{holds: func(s scope) ir.Truth { return ir.TruthOf(!s.Node.Schema.Field(key).Required) }}
}
