//go:build lab && labfull

package openstack_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestManyKindsOfDrift(t *testing.T) {
	for _, backend := range []string{"openstack", "heat"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			p := labtest.NewProject(t)
			p.Backend = backend
			p.RunAsAdmin()
			stack := p.Stack("drift")
			apply := slices.Concat([]string{"apply", "drift.yaml", "--yes", "-P", "image_server=" + labtest.Serve(t, labtest.Scenario("image-build", "www"))}, stack)
			check := func() (ids map[string]string, amiss string) {
				shown, _ := p.Command("testdata", append([]string{"status", "--check", "--format", "json"}, stack...)...).Output()
				ids = map[string]string{}
				for _, r := range cloudtest.JSON(t, string(shown)).Get("stacks").Items()[0].Get("resources").Items() {
					if ids[r.Get("address").Text()] = r.Get("id").Text(); r.Get("gone").Bool() || r.Get("diff").Len() > 0 {
						amiss += fmt.Sprintf("%s%s ", r.Get("address").Text(), strings.NewReplacer(`"`, "", "null", "").Replace(r.Get("drift").PythonJSON()))
					}
				}
				return ids, amiss
			}
			p.Hotc("testdata", apply...)
			ids, amiss := check()
			p.Same("a fresh stack", ir.String(amiss), ir.String(""))

			meddle(t, p.Cloud, ids)
			_, amiss = check()
			p.Same("the drift", ir.String(amiss), ir.String("address[port_id] data[description, metadata] files[X-Container-Read] group[rules] "+
				"image[min_disk, os_distro] mount net[tags, value_specs] port[allowed_address_pairs, fixed_ips] routes[routes] "+
				"server[metadata, name, networks, security_groups, tags] subnet[dns_nameservers] "))
			if backend == "heat" {
				return
			}
			t.Log(p.Hotc("testdata", slices.Concat([]string{"preview", "drift.yaml"}, apply[3:])...))
			p.Hotc("testdata", apply...)
			after, amiss := check()
			p.Same("after an apply", ir.String(amiss+fmt.Sprint(after)), ir.String(fmt.Sprint(ids)))
		})
	}
}

func TestACheckOnHeatShowsNoHiddenValue(t *testing.T) {
	t.Parallel()
	p, folder := labtest.NewProject(t), t.TempDir()
	p.Backend = "heat"
	const template = `{heat_template_version: 2021-04-16, parameters: {word: {type: string, hidden: true}},
resources: {net: {type: "OS::Neutron::Net", properties: {name: {get_param: word}}}}}`
	if err := os.WriteFile(filepath.Join(folder, "main.yaml"), []byte("---\n"+template), 0o600); err != nil {
		t.Fatal(err)
	}
	stack := p.Stack("hidden")
	p.Hotc(folder, append([]string{"apply", "main.yaml", "--yes", "-P", "word=canary-one"}, stack...)...)
	neutron := p.Cloud.Service(cloud.Network)
	found, err := neutron.Named(t.Context(), "/networks", "networks", "canary-one")
	if err == nil {
		_, err = neutron.Put(t.Context(), "/networks/"+found[0].Get("id").Text(), cloudtest.JSON(t, `{"network": {"name": "canary-two"}}`))
	}
	shown, failure := p.Command(folder, append([]string{"status", "--check"}, stack...)...).CombinedOutput()
	if err != nil || failure == nil || strings.Contains(string(shown), "canary") || !strings.Contains(string(shown), "name is ******") {
		t.Errorf("%v, %v:\n%s", err, failure, shown)
	}
}

func meddle(t *testing.T, c *cloud.Cloud, ids map[string]string) {
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	put := func(service cloud.Kind, path, body string) {
		t.Helper()
		must(c.Service(service).Put(t.Context(), path, cloudtest.JSON(t, body)))
	}
	neutron, nova := c.Service(cloud.Network), c.Service(cloud.Compute)
	must(nil, nova.Delete(t.Context(), "/servers/"+ids["server"]+"/os-volume_attachments/"+ids["data"]))
	put(cloud.Network, "/floatingips/"+ids["address"], `{"floatingip": {"port_id": null}}`)
	put(cloud.Network, "/ports/"+ids["port"], `{"port": {"fixed_ips": [{"ip_address": "10.9.0.51"}], "allowed_address_pairs": []}}`)
	put(cloud.Network, "/networks/"+ids["net"], `{"network": {"mtu": 1300}}`)
	put(cloud.Network, "/networks/"+ids["net"]+"/tags", `{"tags": ["a", "c"]}`)
	put(cloud.Network, "/subnets/"+ids["subnet"], `{"subnet": {"dns_nameservers": ["10.9.0.2", "10.9.0.3"]}}`)
	put(cloud.Network, "/routers/"+ids["router"], `{"router": {"routes": [{"destination": "10.20.0.0/24", "nexthop": "10.9.0.9"}]}}`)
	must(neutron.Post(t.Context(), "/security-group-rules",
		cloudtest.JSON(t, `{"security_group_rule": {"direction": "ingress", "protocol": "udp", "security_group_id": "`+ids["group"]+`"}}`)))
	put(cloud.Compute, "/servers/"+ids["server"], `{"server": {"name": "other"}}`)
	put(cloud.Compute, "/servers/"+ids["server"]+"/metadata", `{"metadata": {"x": "y"}}`)
	put(cloud.Compute, "/servers/"+ids["server"]+"/tags", `{"tags": []}`)
	ports, err := neutron.List(t.Context(), "/ports", "ports", "device_id", ids["server"])
	must(nil, err)
	for _, port := range ports {
		if path := "/ports/" + port.Get("id").Text(); port.Get("network_id").Text() == ids["net"] {
			put(cloud.Network, path, `{"port": {"security_groups": []}}`)
		} else {
			must(nil, neutron.Delete(t.Context(), path))
		}
	}
	put(cloud.BlockStorage, "/volumes/"+ids["data"], `{"volume": {"description": "theirs", "metadata": {"a": "c"}}}`)
	must(c.Service(cloud.Image).Do(t.Context(), cloud.Request{
		Method: http.MethodPatch, Path: "/images/" + ids["image"], Header: map[string]string{"Content-Type": "application/openstack-images-v2.1-json-patch"},
		Body: cloudtest.JSON(t, `[{"op": "remove", "path": "/os_distro"}, {"op": "replace", "path": "/min_disk", "value": 2}]`),
	}))
	must(c.Service(cloud.ObjectStore).Do(t.Context(), cloud.Request{
		Method: http.MethodPost, Path: cloud.Path(ids["files"]), Header: map[string]string{"X-Container-Read": ".r:*"},
	}))
	must(nil, cloud.Poll(t.Context(), func() (bool, error) {
		volume, err := c.Service(cloud.BlockStorage).Show(t.Context(), "/volumes/"+ids["data"], "volume")
		return volume.Get("status").Text() == "available", err
	}))
}
