package schemas

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// fieldAt follows a dotted path through maps and lists.
func fieldAt(t *ir.Type, path string) (field *ir.Field) {
	for name := range strings.SplitSeq(path, ".") {
		if t.Elem != nil {
			t = t.Elem
		}
		if field = t.Field(name); field == nil {
			return nil
		}
		t = field.Type
	}
	return field
}

func TestEveryTypeDecodesInEveryRelease(t *testing.T) {
	for _, release := range append(catalog.Releases(), "") {
		c := For(&catalog.Target{Release: release})
		for _, name := range c.Names() {
			got := c.Type(name)
			if got == nil || got.Name != name || got != c.Type(name) || got.Placeholder != (got.Properties.Fields == nil) {
				t.Errorf("release %q: Type(%q) = %+v", release, name, got)
			}
		}
		for _, name := range []string{"", "A", "OS::Nova::Serve", "OS::Senlin::Nothing", "OS::Senlin::*", "~"} {
			if c.Type(name) != nil {
				t.Errorf("release %q has a type %q", release, name)
			}
		}
	}
}

func TestReleases(t *testing.T) {
	allows := func(typeName, path, value string) func(*Catalog) bool {
		return func(c *Catalog) bool {
			list := fieldAt(c.Type(typeName).Properties, path).Type.Constraints
			return list == nil || slices.ContainsFunc(list[0].Allowed, func(v ir.Value) bool { return v.Text() == value })
		}
	}
	constraint := func(name string) func(*Catalog) bool {
		return func(c *Catalog) bool { return slices.Contains(c.CustomConstraints(), name) }
	}
	tests := []struct {
		name, before, from string
		holds              func(*Catalog) bool
		inAny              bool
	}{
		{"new type", "2023.2", "2024.1", func(c *Catalog) bool { return c.Type("OS::Aodh::PrometheusAlarm") != nil }, true},
		{"new property", "2025.2", "2026.1", func(c *Catalog) bool {
			return fieldAt(c.Type("OS::Nova::Server").Properties, "block_device_mapping_v2.volume_type") != nil
		}, true},
		{"new value", "2024.1", "2024.2", allows("OS::Designate::RecordSet", "type", "CAA"), true},
		{"fewer values", "2026.1", "2026.2", func(c *Catalog) bool {
			return !allows("OS::Neutron::SecurityGroup", "rules.protocol", "6")(c)
		}, false},
		{"now required", "2023.2", "2024.1", func(c *Catalog) bool {
			return c.Type("OS::Octavia::Listener").Properties.Field("loadbalancer").Required
		}, false},
		{"placeholder", "2024.1", "2024.2", func(c *Catalog) bool { return c.Type("OS::Senlin::Node").Placeholder }, false},
		{"retired", "2024.1", "2024.2", func(c *Catalog) bool {
			return c.Type("OS::Senlin::Node").Support == ir.Support{Status: Retired, Since: "23.0.0"}
		}, true},
		{"new constraint", "2024.2", "2025.1", constraint("json_string"), true},
		{"lost constraint", "2024.1", "2024.2", func(c *Catalog) bool { return !constraint("sahara.image")(c) }, false},
	}
	for _, test := range tests {
		for release, want := range map[string]bool{"Zed": false, test.before: false, test.from: true, "": test.inAny, "2099.1": test.inAny} {
			if got := test.holds(For(&catalog.Target{Release: release})); got != want {
				t.Errorf("%s in release %q: got %v", test.name, release, got)
			}
		}
	}
}

func TestIdentifies(t *testing.T) {
	for _, test := range [][3]string{
		{"OS::Nova::Server", "networks.network", "neutron.network"},
		{"OS::Nova::Server", "flavor", "nova.flavor"},
		{"OS::Nova::Server", "name", ""},
		{"OS::Neutron::Port", "fixed_ips.ip_address", ""},
		{"OS::Neutron::Router", "external_gateway_info.network", "neutron.network"},
		{"OS::Neutron::RBACPolicy", "object_id", ""},
		{"OS::Neutron::FloatingIPPortForward", "floating_ip", "neutron.floatingip"},
	} {
		if got := fieldAt(For(nil).Type(test[0]).Properties, test[1]).Type.Identifies; got != test[2] {
			t.Errorf("%s %s identifies %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestTarget(t *testing.T) {
	const text = `{"version":1,"services":{"temp-url":"present","zaqar":"absent"},` +
		`"defaults":{"signal_transport":"HEAT_SIGNAL","user_data_format":"RAW"},"limits":{"nested_depth":0},` +
		`"flavors":[{"name":"tiny","ram":512}],"images":[],"types":{` +
		`"Acme::Disk":{"properties":{"size":{"type":"integer","default":0,"constraints":[{"range":{"max":9}}]}}},` +
		`"OS::Nova::Server":{"properties":{"colour":{"type":"string"},"user_data_format":{"type":"string"}}}}}`
	var target catalog.Target
	if err := json.Unmarshal([]byte(text), &target); err != nil {
		t.Fatal(err)
	}
	c := For(&target)
	for _, test := range [][3]string{
		{"OS::Nova::Server", "user_data_format", `"RAW"`},
		{"OS::Nova::Server", "software_config_transport", `"POLL_SERVER_CFN"`},
		{"OS::Nova::Server", "colour", "null"},
		{"OS::Heat::StructuredDeploymentGroup", "signal_transport", `"HEAT_SIGNAL"`},
		{"OS::Heat::WaitConditionHandle", "signal_transport", `"TOKEN_SIGNAL"`},
		{"Acme::Disk", "size", "0"},
	} {
		if got := c.Type(test[0]).Properties.Field(test[1]).Default.String(); got != test[2] {
			t.Errorf("%s %s defaults to %s, want %s", test[0], test[1], got, test[2])
		}
	}
	if target.Has("temp-url") != ir.Yes || target.Has("zaqar") != ir.No || target.Has("heat-api") != ir.Maybe {
		t.Errorf("Has misreads %v", target.Services)
	}
	if again, err := json.Marshal(target); err != nil || string(again) != text {
		t.Errorf("after use the target is written as %s (%v)", again, err)
	}
	if err := json.Unmarshal([]byte(`{"key_pairs":["ops"]}`), &target); err != nil || target.KeyPairs[0].Name != "ops" {
		t.Errorf("a bare name gives %v (%v)", target.KeyPairs, err)
	}
}

func TestACatalogIsSharedUntilItsTargetChanges(t *testing.T) {
	target := catalog.Target{Types: map[string]*catalog.TypeSchema{"Acme::Disk": {}}}
	first, withQuota := For(&target), target
	if withQuota.Quotas = map[string]int64{"cores": 1}; For(&withQuota) != first {
		t.Error("a quota makes another catalog")
	}
	target.Types["Acme::Queue"] = &catalog.TypeSchema{}
	if For(&target).Type("Acme::Queue") == nil || first.Type("Acme::Queue") != nil {
		t.Error("a new type belongs to the new catalog alone")
	}
}

func TestAliases(t *testing.T) {
	c := For(nil)
	for _, alias := range c.Aliases() {
		if !slices.ContainsFunc(c.Names(), func(name string) bool { return matches(alias.Target, name) }) {
			t.Errorf("%s leads to %s, which is no type", alias.Name, alias.Target)
		}
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		newCatalog(catalog.Target{}).Type("OS::Nova::Server")
	}
}
