package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A verdict is the one finding that a resource gets, as "severity rule", or "" for none.
// Those of a row hold from the release that is their key. The key "" is for a target that names none.
type verdicts map[string]string

func TestEachReleasesChanges(t *testing.T) {
	const (
		unknownType, unknownProperty = "error unknown-type", "error unknown-property"
		constraint, combination      = "error constraint", "error property-combination"
		deprecated, retired          = "info deprecated", "warning retired"
		fails, mayFail               = "error release-dependent", "warning release-dependent"
		badConstraint, refused       = "error invalid-parameter", "error refused-request"
	)
	resource := func(typeName, properties string) string {
		return fmt.Sprintf("resources: {r: {type: 'OS::%s', properties: {%s}}}", typeName, properties)
	}
	parameter := func(custom string) string {
		return "parameters: {p: {type: string, constraints: [{custom_constraint: " + custom + "}]}}\noutputs: {o: {value: {get_param: p}}}"
	}
	zoned := func(zone string) string {
		return resource("Aodh::EventAlarm", "time_constraints: [{name: a, start: '0 3 * * *', duration: 9, timezone: "+zone+"}]")
	}
	disk := func(more string) string {
		return resource("Nova::Server", "flavor: f, networks: [{network: lan}], block_device_mapping_v2: [{image: i, volume_size: 1, boot_index: 0, "+more+"}]")
	}
	shared := func(kind, action string) string {
		return resource("Neutron::RBACPolicy", "object_id: o, target_tenant: t, object_type: "+kind+", action: access_as_"+action)
	}
	from := func(release, before string) verdicts { return verdicts{"zed": before, release: ""} }
	until := func(release, after string) verdicts { return verdicts{release: after} }
	for _, row := range []struct {
		template string
		want     verdicts
	}{
		{resource("Neutron::LBaaS::LoadBalancer", "vip_subnet: s"), verdicts{"2023.2": deprecated, "2024.1": retired, "": retired}},
		{resource("Aodh::PrometheusAlarm", "query: up, threshold: 1, comparison_operator: gt"), from("2024.1", unknownType)},
		{resource("Neutron::LoadBalancer", "pool_id: p, protocol_port: 80"), verdicts{"zed": deprecated, "2024.1": retired, "": retired}},
		{parameter("neutron.lb.provider"), until("2024.1", badConstraint)},
		{resource("Glance::Image", "container_format: bare, disk_format: raw, location: 'http://a/b'"), verdicts{"zed": deprecated, "2024.1": retired, "": retired}},
		{resource("Senlin::Profile", "type: t"), verdicts{"2024.1": deprecated, "2024.2": retired, "": retired}},
		{resource("Sahara::DataSource", "type: hdfs, url: u"), verdicts{"2024.1": deprecated, "2024.2": retired, "": retired}},
		{resource("Monasca::AlarmDefinition", "expression: e"), verdicts{"2024.1": deprecated, "2025.2": retired, "": retired}},
		{
			resource("Octavia::Listener", "default_pool: p, protocol: TCP, protocol_port: 80"),
			verdicts{"zed": "error refused-request", "2024.1": "error missing-property", "": "error refused-request"},
		},
		{parameter("senlin.cluster"), until("2024.2", badConstraint)},
		{parameter("sahara.image"), until("2024.2", badConstraint)},
		{resource("Heat::Value", "value: [a, {if: [false, b]}]"), verdicts{"zed": fails, "2024.2": "", "": mayFail}},
		{resource("Heat::Value", "value: [a, {if: [true, b]}]"), nil},
		{"outputs: {o: {value: [a, {if: [false, b]}]}}", nil},
		{resource("Designate::RecordSet", `zone: example.org., name: a.example.org., type: CAA, records: ['0 issue ca.example.org']`), from("2024.2", constraint)},
		{resource("Neutron::ProviderNet", "network_type: vxlan, segmentation_id: 9"), from("2024.2", combination)},
		{resource("Neutron::ProviderNet", "network_type: flat, physical_network: p, segmentation_id: 9"), verdicts{"zed": combination, "": combination}},
		{resource("Manila::ShareNetwork", "nova_network: ''"), verdicts{"2024.2": deprecated, "": deprecated}},
		{resource("Manila::ShareNetwork", "nova_network: lan"), verdicts{"zed": combination, "": combination}},
		{zoned("europe/oslo"), verdicts{"2024.2": fails, "": mayFail}},
		{zoned("Factory"), verdicts{"zed": fails, "2024.2": "", "": mayFail}},
		{zoned("Europe/Oslo"), nil},
		{resource("Octavia::AvailabilityZone", "availability_zone_profile: p, enabled: false"), from("2025.1", unknownType)},
		{resource("Octavia::AvailabilityZoneProfile", "availability_zone_data: '{'"), verdicts{"zed": unknownType, "2025.1": constraint, "": constraint}},
		{parameter("json_string"), from("2025.1", badConstraint)},
		{parameter("octavia.availabilityzoneprofile"), from("2025.1", badConstraint)},
		{resource("Octavia::FlavorProfile", "name: a, provider_name: p, flavor_data: '{'"), until("2025.1", constraint)},
		{resource("Neutron::Router", "tenant_id: t"), from("2025.1", unknownProperty)},
		{resource("Neutron::ProviderNet", "network_type: flat, physical_network: p, tenant_id: t"), from("2025.1", unknownProperty)},
		{resource("Neutron::ProviderNet", "network_type: vxlan, physical_network: p"), verdicts{"zed": refused, "2025.1": combination, "": refused}},
		{resource("Designate::Zone", "name: example.org., email: a@example.org, attributes: {a: b}"), from("2025.1", unknownProperty)},
		{
			resource("Manila::Share", "share_protocol: NFS, size: 1") + "\noutputs: {o: {value: {get_attr: [r, export_locations, 0]}}}",
			verdicts{"zed": mayFail, "2025.1": "", "": mayFail},
		},
		{parameter("monasca.notification"), until("2025.2", badConstraint)},
		{disk("volume_type: fast"), from("2026.1", unknownProperty)},
		{disk("disk_bus: sata"), verdicts{"zed": constraint, "2025.1": mayFail, "2026.1": "", "": mayFail}},
		{resource("Neutron::Subnet", "network: lan, cidr: 10.0.0.0/24, gateway_ip: auto"), from("2026.1", combination)},
		{shared("security_group", "shared"), from("2026.1", constraint)},
		{shared("subnetpool", "external"), verdicts{"zed": constraint, "2026.1": combination, "": combination}},
		{resource("Vitrage::Template", "template_file: f, template_params: {}"), verdicts{"2026.1": deprecated, "2026.2": retired, "": retired}},
		{resource("Neutron::SecurityGroup", "stateful: false"), from("2026.2", unknownProperty)},
		{resource("Neutron::SecurityGroup", "rules: [{direction: egress, description: d}]"), from("2026.2", unknownProperty)},
		{resource("Neutron::SecurityGroup", "rules: [{direction: egress, protocol: ipip}]"), until("2026.2", constraint)},
	} {
		want := ""
		for _, release := range append(catalog.Releases(), "") {
			if verdict, changes := row.want[release]; changes || release == "" {
				want = verdict
			}
			if got := verdictOn(t, row.template, release); got != want {
				t.Errorf("release %q: got %q, want %q, for %s", release, got, want, row.template)
			}
		}
	}
}

// verdictOn gives the findings of the worst severity.
func verdictOn(t *testing.T, template, release string) string {
	t.Helper()
	target := "version: 1\n"
	if release != "" {
		target += fmt.Sprintf("release: %q\n", release)
	}
	found := fixture{&txtar.Archive{Files: []txtar.File{
		{Name: "main.yaml", Data: []byte("heat_template_version: 2021-04-16\n" + template + "\n")}, {Name: "target.yaml", Data: []byte(target)},
	}}}.build(t)
	slices.SortStableFunc(found, func(a, b ir.Diagnostic) int { return int(a.Severity) - int(b.Severity) })
	var all []string
	for _, d := range found {
		if d.Severity == found[0].Severity {
			all = append(all, d.Severity.String()+" "+d.Rule)
		}
	}
	return strings.Join(all, ", ")
}
