package resource

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/barbican"
	"github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/manila"
	"github.com/hotc-project/hotc/internal/types/other"
	"github.com/hotc-project/hotc/ir"
)

// otherChecks has the services with only a few checks each.
func otherChecks() table {
	roles := []check{within("roles", exactlyOne(given("project"), given("domain")))}
	formats := when(is("container_format", "ami", "ari", "aki"), equal("container_format", "disk_format"))
	limited := not(is("max_size", "-1"))
	return table{
		barbican.CertificateContainer: {distinctSecrets},
		barbican.GenericContainer:     {distinctSecrets},
		barbican.RSAContainer:         {distinctSecrets},
		barbican.Order:                orderChecks(),
		barbican.Secret: {
			requires(filled("payload_content_type"), filled("payload")),
			requires(is("payload_content_type", "application/octet-stream"), filled("payload_content_encoding")),
			requires(filled("payload_content_encoding"), is("payload_content_type", "application/octet-stream")),
		},
		designate.Zone: {
			requires(is("type", "PRIMARY"), filled("email")),
			requires(is("type", "SECONDARY"), either(filled("primaries"), filled("masters")).called("primaries")),
		},
		glance.Image:                      {formats},
		glance.WebImage:                   {formats, requires(filled("members"), is("visibility", "shared"))},
		other.KeystoneGroup:               roles,
		other.KeystoneGroupRoleAssignment: roles,
		other.KeystoneUser:                roles,
		other.KeystoneUserRoleAssignment:  roles,
		other.MagnumBayModel:              driverChecks(),
		other.MagnumClusterTemplate:       driverChecks(),
		manila.ShareNetwork: {
			refuse(filled("nova_network"), "has a nova_network, which no cloud with Neutron takes", "use neutron_network and neutron_subnet"),
			requires(filled("neutron_network"), filled("neutron_subnet")),
		},
		other.MistralCronTrigger: {atLeastOne(filled("pattern"), filled("first_time"))},
		other.MistralWorkflow:    workflowChecks(),
		other.MonascaNotification: {
			requires(given("period"), is("type", "webhook")),
			when(both(is("type", "webhook"), filled("address")), startsWith("address", "http://", "https://")),
			when(is("type", "email"), refuse(test("address", "", func(v ir.Value) bool { return v.Truthy() && !strings.Contains(v.Text(), "@") }),
				"has an address that is no email address", "write it as name@domain")),
		},
		other.SaharaClusterTemplate: {atLeastOne(filled("neutron_management_network"))},
		other.SaharaJobBinary:       {startsWith("url", "swift://", "internal-db://")},
		other.SenlinCluster: {
			ordered("min_size", "desired_capacity"),
			when(limited, ordered("min_size", "max_size"), ordered("desired_capacity", "max_size")),
		},
		other.TroveCluster: {within("instances", within("networks", exactlyOne(given("network"), given("port"))))},
		other.TroveInstance: {
			first(requires(filled("users"), filled("databases")), usersHaveDatabases),
			within("networks", exactlyOne(filled("network"), filled("port"))),
		},
		other.ZaqarSubscription: {startsWith("subscriber", "http:", "https:", "mailto:", "trust+http:", "trust+https:")},
		other.ZunContainer: {
			when(filled("restart_policy"), refuse(test("restart_policy", "", isNoRestartPolicy),
				"has a restart_policy that Zun does not know", "use no, always, unless-stopped, on-failure or on-failure:COUNT")),
			within("mounts", atLeastOne(given("volume_id"), given("volume_size")), conflict(filled("volume_size"), filled("volume_id"))),
			within("networks", atLeastOne(given("network"), given("port")), conflict(filled("fixed_ip"), given("port"))),
		},
	}
}

func orderChecks() []check {
	key, certificate := is("type", "key", "asymmetric"), is("type", "certificate")
	list := []check{
		requires(key, both(given("algorithm"), given("bit_length"))),
		when(certificate, requires(filled("profile"), filled("ca_id"))),
		requires(given("pass_phrase"), is("type", "asymmetric")),
	}
	for _, t := range each(given, "algorithm", "bit_length", "mode", "payload_content_type", "expiration") {
		list = append(list, conflict(t, certificate))
	}
	for _, t := range each(given, "request_type", "subject_dn", "source_container_ref", "ca_id", "profile", "request_data") {
		list = append(list, conflict(t, key))
	}
	return list
}

func driverChecks() []check {
	return []check{when(given("volume_driver"),
		requires(is("coe", "kubernetes"), is("volume_driver", "cinder")),
		requires(is("coe", "swarm", "mesos"), is("volume_driver", "rexray")),
	)}
}

func workflowChecks() []check {
	taskName := test("params", "task_name in params", func(v ir.Value) bool { return v.Get("task_name").Truthy() })
	return []check{
		requires(is("type", "reverse"), taskName),
		within("tasks", exactlyOne(filled("action"), filled("workflow")), requires(given("concurrency"), given("with_items"))),
		conflict(some("tasks", given("requires")), is("type", "direct")),
	}
}

func startsWith(key string, prefixes ...string) check {
	wrong := test(key, "", func(v ir.Value) bool {
		text := strings.ToLower(strings.TrimSpace(v.Text())) + ":"
		return !v.IsNull() && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	})
	return refuse(wrong, "has an unsupported scheme in "+key, "start it with "+phrase.Join(prefixes, "or"))
}

func isNoRestartPolicy(v ir.Value) bool {
	return !strings.HasPrefix(v.Text(), "on-failure:") && !slices.Contains([]string{"no", "always", "unless-stopped", "on-failure"}, v.Text())
}

func distinctSecrets(s scope) *ir.Diagnostic {
	refs := collect.Map(s.key("secrets").entries(), func(entry scope) scope { return entry.key("ref") })
	for _, key := range s.Keys() {
		if strings.HasSuffix(key, "_ref") {
			refs = append(refs, s.key(key))
		}
	}
	seen := map[inspect.Identity]bool{}
	for _, ref := range refs {
		id := ref.Identity()
		if seen[id] && !id.IsZero() {
			return ref.fault("list each secret once", "%s has the same secret twice", s.subject())
		}
		seen[id] = true
	}
	return nil
}

func usersHaveDatabases(s scope) *ir.Diagnostic {
	databases := s.key("databases")
	if !databases.IsKnown() || !databases.known() {
		return nil
	}
	made := map[string]bool{}
	for _, database := range databases.Items() {
		made[database.Get("name").Text()] = true
	}
	for _, user := range s.key("users").entries() {
		for _, name := range user.Key("databases").Elements() {
			if v := (scope{name, s.target}); v.known() && v.Kind() == ir.StringKind && !made[v.Text()] {
				return v.fault("add it to databases", "%s has no database %s for this user", s.subject(), v.Value)
			}
		}
	}
	return nil
}
