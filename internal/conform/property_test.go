package conform

import (
	"testing"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

func ofType(name, given string) (ir.Value, []Fault) {
	t := schemas.For(nil).Type(name)
	return Properties(t.Properties, t.Translations, value(given))
}

func TestPropertyConversions(t *testing.T) {
	const mismatch = "'!' type-mismatch"
	for _, test := range [][3]string{
		{"string", "7", "'7'"}, {"string", "false", "'False'"}, {"string", "1.5", mismatch}, {"string", "null", "''"},
		{"integer", "2.9", "2"}, {"integer", "true", "1"}, {"integer", "'2.0'", mismatch}, {"integer", "null", "0"},
		{"number", "'2.0'", "2.0"}, {"number", "[]", mismatch},
		{"boolean", "'TRUE'", "true"}, {"boolean", "'yes'", mismatch}, {"boolean", "1", mismatch},
		{"list", "'a'", mismatch}, {"list", "null", "[]"}, {"map", "'{}'", mismatch}, {"any", "null", "null"},
		{"boolean", "'?string'", "'?string'"}, {"string", "'?list'", mismatch}, {"list", "'&'", mismatch},
		{"string", "'@map'", "'?map' type-mismatch?"}, {"string", "'?json'", "'?json' type-mismatch?"}, {"list", "'!'", "'!'"},
	} {
		if got := outcome(Properties(typed(test[0]), nil, value(test[1]))); got != test[2] {
			t.Errorf("%s: %s gives %s, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestProperties(t *testing.T) {
	const (
		face, port, random = "OS::Neutron::RouterInterface", "OS::Neutron::Port", "OS::Heat::RandomString"
		group              = "OS::Neutron::SecurityGroup"
	)
	for _, test := range []struct{ typeName, given, key, want string }{
		{face, "{'router_id': '&', 'subnet': 5}", "", "{'router': '&', 'subnet': '5'}"},
		{face, "{'router_id': []}", "", "{'router': '!'} type-mismatch@router_id"},
		{face, "{'router_id': '&', 'router': 'r'}", "", "{'router': '!'} property-conflict@router_id"},
		{face, "{'router_id': '?string', 'router': 'r'}", "", "{'router': 'r'}"},
		{face, "{'ruoter': 'r'}", "", "{'router': '!'} unknown-property@ruoter"},
		{face, "{'ruoter_id': 'r'}", "", "{'router': '!'} unknown-property@ruoter_id"},
		{face, "{'colour': 1, 'port': []}", "", "{'port': '!', 'router': '!'} unknown-property@colour type-mismatch@port missing-property"},
		{face, "null", "", "{'router': '!'} missing-property"},
		{face, "{'router': null}", "", "{'router': ''}"},
		{port, "{'network': 'n', 'fixed_ips': [{'subnet_id': 's'}, '?any']}", "fixed_ips", "[{'subnet': 's'}, '?any']"},
		{port, "{'network': 'n', 'fixed_ips': [{'ip_address': null}]}", "fixed_ips", "[{'ip_address': '!'}] constraint@fixed_ips.0.ip_address"},
		{group, "{'rules': [null]}", "rules", "[{'direction': 'ingress', 'ethertype': 'IPv4', 'remote_mode': 'remote_ip_prefix'}]"},
		{random, "{'length': null}", "length", "32"},
		{random, "{'sequence': 'digits'}", "", "{'character_classes': [{'class': 'digits', 'min': 1}], 'length': 32}"},
		{"OS::Neutron::Router", "{'l3_agent_id': 'b', 'l3_agent_ids': ['a']}", "l3_agent_ids", "'!' property-conflict@l3_agent_id"},
		{"OS::Neutron::NetworkGateway", "{'devices': '?list'}", "connections", "[]"},
		{"OS::Mistral::Workflow", "{'type': 'direct', 'tasks': [{'name': 't', 'policies': {'timeout': 'x'}}]}", "tasks",
			"[{'name': 't', 'timeout': '!'}] type-mismatch@tasks.0.policies.timeout"},
		{"OS::Aodh::EventAlarm", "{}", "enabled", "true"},
		{"AWS::EC2::VPC", "{'InstanceTenancy': 'default'}", "InstanceTenancy", "'!' unknown-property@InstanceTenancy"},
		{"AWS::EC2::VPC", "{'Tags': [{'Key': 'k', 'Value': 'v'}]}", "Tags", "'!' constraint@Tags"},
		{"OS::Heat::None", "{'a': null}", "", "{'a': null}"},
	} {
		v, faults := ofType(test.typeName, test.given)
		if test.key != "" {
			v = v.Get(test.key)
		}
		if got := outcome(v, faults); got != test.want {
			t.Errorf("%s %s\n got %s\nwant %s", test.typeName, test.given, got, test.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for given, want := range map[string][2]string{
		"{'flavor': 'f', 'networks': [{'prot': 'p'}]}": {`unknown property "networks[0].prot"`, `did you mean "port"?`},
		"{}":                           {`property "flavor" is required`, "add flavor, which is a string"},
		"{'flavor': 1.5}":              {`property "flavor" is 1.5, but it must be a string`, "put the number in quotes"},
		"{'flavor': 'f', 'tags': '&'}": {`property "tags" will be the id of a resource, but it must be a list`, ""},
		"{'flavor': 'f', 'diskConfig': 'auto'}": {
			`property "diskConfig" is "auto", but it must be one of "AUTO", "MANUAL"`, `did you mean "AUTO"?`,
		},
	} {
		if _, got := ofType("OS::Nova::Server", given); len(got) != 1 || [2]string{got[0].Message, got[0].Help} != want {
			t.Errorf("%s gives %v, want %q", given, got, want)
		}
	}
}

func TestProviderArguments(t *testing.T) {
	m := &ir.Module{}
	for _, kind := range []string{"string", "boolean", "list", "json"} {
		declared := ir.Declaration{Name: kind, NameSpan: ir.Span{File: &ir.File{}}}
		m.Parameters = append(m.Parameters, &ir.Parameter{Declaration: declared, Type: typed(kind)})
	}
	const want = "{'string': '!', 'boolean': false, 'list': ['a', 'b'], 'json': [1]} missing-property"
	if got := outcome(Properties(ProviderSchema(m), nil, value("{'boolean': null, 'list': 'a,b', 'json': [1]}"))); got != want {
		t.Errorf("as properties\n got %s\nwant %s", got, want)
	}
	for given, want := range map[string]string{
		"{'string': null, 'boolean': null, 'list': null, 'json': null}": "{'string': '', 'boolean': false, 'list': [], 'json': {}}",

		"{'boolean': 'yes', 'json': 1}":         "{'boolean': '!', 'json': '!'} type-mismatch@boolean type-mismatch@json",
		"{'json': [1], 'list': 'a,b'}":          "{'list': ['a', 'b'], 'json': [1]}",
		"{'list': ['a,b', null, '&']}":          "{'list': ['a', 'b', '', '&']}",
		"{'list': ['']}":                        "{'list': []}",
		"{'list': ['a', 1]}":                    "{'list': ['a', '!']} type-mismatch@list.1",
		"{'list': [{'k': [1, 2]}, {'k': '&'}]}": "{'list': ['.member.0.k=[1', ' 2]', '?string']}",
		"{'list': ['?any', {'k': 1}]}":          "{'list': '?list'}",
		"{'list': [{}, 'a']}":                   "{'list': ['!']} type-mismatch@list.1",
		"{'strnig': 'a'}":                       "{'string': '!'} unknown-property@strnig",
	} {
		if got := outcome(ProviderArguments(m, ProviderSchema(m), value(given))); got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}
	for _, faulty := range []*ir.Module{{Broken: true}, {Partial: true}} {
		if _, faults := ProviderArguments(faulty, ProviderSchema(faulty), value("{'a': 1}")); faults != nil {
			t.Errorf("a faulty module gives %v", faults)
		}
	}
}

func BenchmarkProperties(b *testing.B) {
	server := schemas.For(nil).Type("OS::Nova::Server")
	given := value("{'flavor': 'f', 'image': 'i', 'user_data_format': 'RAW', 'networks': [{'port': '&'}]}")
	b.ReportAllocs()
	for b.Loop() {
		Properties(server.Properties, server.Translations, given)
	}
}

func BenchmarkParameter(b *testing.B) {
	t, given := typed("string", "{'allowed_values': ['a', 'b']}"), ir.String("b")
	b.ReportAllocs()
	for b.Loop() {
		Parameter("p", t, given)
	}
}
