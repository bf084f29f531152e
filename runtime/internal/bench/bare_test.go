//go:build bench && linux

package bench

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// A bare run makes what three-tier has with net/http alone: no checks, state, lock, marks or retries.
type bare struct {
	ctx       context.Context //nolint:containedctx // ends with the first failure
	fail      context.CancelCauseFunc
	work      sync.WaitGroup
	token     string
	endpoints map[string]string // by the type of service
}

// A future gives an id or an address, once that exists.
type future func() string

func (x *bare) start(do func() string) future {
	f := sync.OnceValue(do)
	x.work.Go(func() { f() })
	return f
}

func (x *bare) send(method, url, format string, args ...any) (ir.Value, http.Header) {
	request, _ := http.NewRequestWithContext(x.ctx, method, url, strings.NewReader(fmt.Sprintf(format, args...)))
	request.Header = http.Header{"X-Auth-Token": {x.token}, "Content-Type": {"application/json"}, "X-Openstack-Nova-Api-Version": {"2.64"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		x.fail(err)
		return ir.Null(), nil
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body) // a part of it is no JSON
	body, err := ir.ParseJSON(string(data))
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		x.fail(fmt.Errorf("%s %s: %s: %s", method, url, response.Status, data))
	}
	return body, response.Header
}

// call takes a path that starts with the type of a service, and returns the one entry of the reply.
func (x *bare) call(method, path, format string, args ...any) ir.Value {
	service, rest, _ := strings.Cut(path, "/")
	body, _ := x.send(method, x.endpoints[service]+"/"+rest, format, args...)
	for _, e := range body.Entries() {
		if e.Value.Kind() == ir.MapKind || e.Value.Kind() == ir.ListKind {
			return e.Value
		}
	}
	return ir.Null()
}

func (x *bare) post(path, format string, args ...any) string {
	return fields.ID(x.call(http.MethodPost, path, format, args...))
}

func (x *bare) find(path, name string) future {
	return x.start(func() string {
		return fields.ID(fields.First(fields.Where(x.call(http.MethodGet, path, "").Items(), fields.Has("name", name))))
	})
}

// await polls until the object at a path, or the first of a list, has a status.
func (x *bare) await(path, status string, pause time.Duration) {
	for x.ctx.Err() == nil {
		time.Sleep(pause)
		object := x.call(http.MethodGet, path, "")
		if object.Kind() == ir.ListKind {
			object = fields.First(object.Items())
		}
		if now := object.Get("status").Text(); now == status {
			return
		} else if strings.EqualFold(now, "error") {
			x.fail(fmt.Errorf("%s has the status %s", path, now))
		}
	}
}

func (x *bare) logIn(environment []string) {
	settings := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		settings[name] = value
	}
	body, header := x.send(http.MethodPost, settings["OS_AUTH_URL"]+"/auth/tokens", `{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"name": %q, "password": %q, "domain": {"id": "default"}}}},
		"scope": {"project": {"name": %q, "domain": {"id": "default"}}}}}`, settings["OS_USERNAME"], settings["OS_PASSWORD"], settings["OS_PROJECT_NAME"])
	x.token, x.endpoints = header.Get("X-Subject-Token"), map[string]string{}
	for _, service := range body.Get("token", "catalog").Items() {
		url := fields.First(fields.Where(service.Get("endpoints").Items(), fields.Has("interface", "public"))).Get("url").Text()
		x.endpoints[strings.Replace(service.Get("type").Text(), "volumev3", "block-storage", 1)] = strings.TrimSuffix(url, "/")
	}
}

func (x *bare) subnet(name, rest string) (network, subnet future) {
	network = x.start(func() string { return x.post("network/v2.0/networks", `{"network": {"name": "bare-%s"}}`, name) })
	return network, x.start(func() string {
		return x.post("network/v2.0/subnets", `{"subnet": {"network_id": %q, "ip_version": 4, %s}}`, network(), rest)
	})
}

func (x *bare) group(name string) future {
	return x.start(func() string {
		return x.post("network/v2.0/security-groups", `{"security_group": {"name": "bare-%s"}}`, name)
	})
}

// allow opens ports of a group to the range or the group that a field names.
func (x *bare) allow(group future, field string, from future, ports ...int) {
	x.start(func() string {
		var rules []string
		for _, port := range ports {
			rules = append(rules, fmt.Sprintf(`{"security_group_id": %q, "direction": "ingress", "protocol": "tcp", "port_range_min": %d, "port_range_max": %[2]d, %q: %q}`,
				group(), port, field, from()))
		}
		return x.post("network/v2.0/security-group-rules", `{"security_group_rules": [%s]}`, strings.Join(rules, ","))
	})
}

func (x *bare) port(name string, network, subnet, group future, rest string) (id, address future) {
	var made ir.Value
	id = x.start(func() string {
		made = x.call(http.MethodPost, "network/v2.0/ports", `{"port": {"name": "bare-%s", "network_id": %q, "fixed_ips": [{"subnet_id": %q%s}], "security_groups": [%q]}}`,
			name, network(), subnet(), rest, group())
		return fields.ID(made)
	})
	return id, func() string { id(); return fields.First(made.Get("fixed_ips").Items()).Get("ip_address").Text() }
}

// boot asks Nova for a listing that stays empty until the server is up, which costs Nova the least.
func (x *bare) boot(name string, image, flavor, port future, own, hints string) string {
	id := x.post("compute/servers", `{"server": {"name": "bare-%s", "imageRef": %q, "flavorRef": %q, "key_name": "demo", "networks": [{"port": %q}], %s}%s}`,
		name, image(), flavor(), port(), own, hints)
	x.await("compute/servers/detail?status=ACTIVE&status=ERROR&name=bare-"+name, "ACTIVE", 250*time.Millisecond)
	return id
}

// makeThreeTier sends each request as soon as its inputs exist. With nested, those of a nested stack exist as
// in Heat: its resources get none before it has all, and its outputs come when it is complete.
func (x *bare) makeThreeTier(nested bool) {
	given := func(text string) future { return func() string { return text } }
	public := x.find("network/v2.0/networks?name=public", "public")
	image, flavor := x.find("image/v2/images?name=cirros", "cirros"), x.find("compute/flavors", "m1.tiny")
	front, frontSubnet := x.subnet("front", `"cidr": "10.20.1.0/24", "dns_nameservers": ["192.0.2.53"], "allocation_pools": [{"start": "10.20.1.100", "end": "10.20.1.199"}]`)
	back, backSubnet := x.subnet("back", `"cidr": "10.20.2.0/24"`)
	router := x.start(func() string {
		return x.post("network/v2.0/routers", `{"router": {"name": "bare-router", "external_gateway_info": {"network_id": %q}}}`, public())
	})
	route := func(subnet future) future {
		return x.start(func() string {
			return fields.ID(x.call(http.MethodPut, "network/v2.0/routers/"+router()+"/add_router_interface", `{"subnet_id": %q}`, subnet()))
		})
	}
	routed := route(frontSubnet)
	route(backSubnet)
	proxyAccess, webAccess, dbAccess := x.group("proxy"), x.group("web"), x.group("db")
	x.allow(proxyAccess, "remote_ip_prefix", given("0.0.0.0/0"), 80, 443)
	x.allow(proxyAccess, "remote_ip_prefix", given("198.51.100.0/24"), 22)
	x.allow(webAccess, "remote_group_id", proxyAccess, 8080)
	x.allow(dbAccess, "remote_group_id", webAccess, 5432)
	placement := x.start(func() string {
		return x.post("compute/os-server-groups", `{"server_group": {"name": "bare-placement", "policy": "soft-anti-affinity"}}`)
	})

	node := func(name string, access, script future) future {
		begun := given("")
		if nested {
			begun = func() string { return backSubnet() + access() + placement() + script() }
		}
		port, address := x.port(name, func() string { begun(); return back() }, backSubnet, access, "")
		volume := x.start(func() string {
			begun()
			id := x.post("block-storage/volumes", `{"volume": {"name": "bare-%s", "size": 1}}`, name)
			x.await("block-storage/volumes/"+id, "available", 250*time.Millisecond)
			return id
		})
		complete := x.start(func() string {
			userData := fmt.Sprintf(`"user_data": %q`, base64.StdEncoding.EncodeToString([]byte(script())))
			server := x.boot(name, image, flavor, port, userData, fmt.Sprintf(`, "os:scheduler_hints": {"group": %q}`, placement()))
			x.post("compute/servers/"+server+"/os-volume_attachments", `{"volumeAttachment": {"volumeId": %q}}`, volume())
			x.await("block-storage/volumes/"+volume(), "in-use", 100*time.Millisecond)
			return address()
		})
		if nested {
			return complete
		}
		return address
	}
	db := node("db", dbAccess, given("#!/bin/sh\n"))
	script := func() string { return "#!/bin/sh\n# " + db() }
	web0, web1 := node("web-0", webAccess, script), node("web-1", webAccess, script)
	proxyPort, _ := x.port("proxy", front, frontSubnet, proxyAccess, `, "ip_address": "10.20.1.10"`)
	x.start(func() string {
		routed()
		return x.post("network/v2.0/floatingips", `{"floatingip": {"floating_network_id": %q, "port_id": %q}}`, public(), proxyPort())
	})
	x.boot("proxy", image, flavor, proxyPort, fmt.Sprintf(`"metadata": {"stage": "test", "backends": "%s,%s"}`, web0(), web1()), "")
}

// bareThreeTier times a bare run, with its login, and deletes what that has made.
func (b bench) bareThreeTier(p *labtest.Project, nested bool) cost {
	defer b.removeBare(p.Cloud)
	x := &bare{}
	x.ctx, x.fail = context.WithCancelCause(b.Context())
	defer x.fail(nil)
	started := time.Now()
	x.logIn(p.Env)
	x.makeThreeTier(nested)
	x.work.Wait()
	wall := time.Since(started)
	b.must(context.Cause(x.ctx))
	return cost{wall: seconds(wall.Seconds())}
}

// removeBare goes by the names, and so also cleans up after a failure. Users come before what they use.
func (b bench) removeBare(c *cloud.Cloud) {
	ctx := b.Context()
	for _, in := range []struct {
		service   cloud.Kind
		path, key string
	}{
		{cloud.Compute, "/servers", "servers"}, {cloud.Compute, "/os-server-groups", "server_groups"}, {cloud.BlockStorage, "/volumes", "volumes"},
		{cloud.Network, "/floatingips", "floatingips"}, {cloud.Network, "/ports", "ports"}, {cloud.Network, "/routers", "routers"},
		{cloud.Network, "/networks", "networks"}, {cloud.Network, "/security-groups", "security_groups"},
	} {
		api := c.Service(in.service)
		b.must(cloud.PollFor(ctx, time.Minute, func(late bool) (bool, error) {
			all, err := api.List(ctx, in.path, in.key)
			left := fields.Where(all, func(o ir.Value) bool {
				return strings.HasPrefix(o.Get("name").Text(), "bare-") || in.key == "floatingips" || o.Get("device_owner").Text() == "network:router_interface"
			})
			for _, object := range left {
				if router := object.Get("device_id").Text(); object.Get("device_owner").Text() == "network:router_interface" {
					_, err = api.Put(ctx, cloud.Path("routers", router, "remove_router_interface"), fields.Wrap("port_id", object.Get("id")))
				} else {
					err = api.Delete(ctx, in.path+cloud.Path(fields.ID(object)))
				}
			}
			if late && len(left) > 0 {
				return true, fmt.Errorf("%d %s are left (%v)", len(left), in.key, err) //nolint:errorlint // it may be nil
			}
			return len(left) == 0, cloud.Ignore(err, http.StatusBadRequest, http.StatusConflict) // it is still in use, or going
		}))
	}
}
