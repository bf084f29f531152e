//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// each joins so many copies of a text, with its number for # and two bytes of an address for ~.
func each(count int, text, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.NewReplacer("#", strconv.Itoa(i), "~", fmt.Sprintf("%d.%d", i/256, i%256)).Replace(text)
	}
	return strings.Join(copies, separator)
}

// A shape is a project in which two things that grow together invite a cost that is their product.
type shape struct {
	name  string
	count int
	// write returns main.yaml after its version, env.yaml, and the end of hotc.yaml.
	write func(n int) (template, environment, settings string)
}

const aValue = "  r#: {type: OS::Heat::Value, properties: {value: v#}}\n"

var shapes = []shape{
	{"entries under `resource_registry.resources`", 10_000, func(n int) (_, _, _ string) {
		return "resources:\n" + each(n, aValue, ""), "resource_registry:\n  resources:\n" + each(n, "    r#: {hooks: pre-update}\n", ""), ""
	}},
	{"ports and as many subnets on one network", 4_000, func(n int) (_, _, _ string) {
		return "resources:\n  net: {type: OS::Neutron::Net}\n" +
			each(n, "  s#: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.~.0/24}}\n", "") +
			each(n, "  p#: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}\n", ""), "", ""
	}},
	{"findings on one line", 10_000, func(n int) (_, _, _ string) {
		return "resources: {" + each(n, "r#: {type: OS::Heat::Value, properties: {value: é, tyep: string}}", ", ") + "}\n", "", "rules: {unknown-property: warning}\n"
	}},
	{"items against as many `allowed_values`", 50_000, func(n int) (_, _, _ string) {
		items := each(n, "v#", ", ")
		return "parameters:\n  list: {type: comma_delimited_list, constraints: [{allowed_values: [" + items + "]}]}\n", "parameters: {list: [" + items + "]}\n", ""
	}},
	{"resources under a policy that compares each with all", 10_000, func(n int) (_, _, _ string) {
		return "resources:\n" + each(n, aValue, ""), "", `policies:
  - name: distinct
    match: OS::Heat::Value
    require: resources.all(r, r.name == resource.name || r.properties.value != properties.value)
`
	}},
}

// growth compares the check of each shape with that of a tenth of its size.
func growth(b bench) {
	for _, s := range shapes {
		build := func(count int) job {
			folder := b.TempDir()
			template, environment, settings := s.write(count)
			for name, text := range map[string]string{
				"main.yaml": "heat_template_version: 2021-04-16\n" + template,
				"env.yaml":  environment,
				"hotc.yaml": "version: 1\nstacks: {s: {template: main.yaml, environments: [env.yaml]}}\n" + settings,
			} {
				b.must(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
			}
			return in(folder, *hotc, "build", "--stack", "s")
		}
		costs := b.medians(5, build(s.count/10), build(s.count))
		work, beside := fmt.Sprintf("`build`, %d %s", s.count, s.name), fmt.Sprint(s.count/10)
		b.table.add(
			within(work, costs[1].wall, beside, costs[0].wall, 12),
			within(work+", memory", costs[1].memory, beside, costs[0].memory, 12),
		)
	}
}
