package openstack

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

func (s *standIn) serveNeutron() {
	const root = "/network/v2.0/"
	for _, kind := range []string{"network", "subnet", "port", "router", "floatingip", "security_group", "security_group_rule"} {
		path := root + strings.ReplaceAll(kind, "_", "-") + "s"
		// Its policy hides everything from a user who is no member, and says 404 for that.
		hidden := func() bool { return !slices.Contains(s.Roles, "member") }
		s.route("GET "+path, func(q request) reply {
			if hidden() {
				return okay(kind+"s", ir.List())
			}
			return okay(kind+"s", s.list(kind, q).body.Get(kind+"s").MapChildren(func(o ir.Value) ir.Value {
				return s.inNeutron(kind, object(fields.Only(o, o.Keys()...))).body.Get(kind)
			}))
		})
		s.on("GET "+path+"/{id}", kind, func(o object, _ request) reply {
			if hidden() {
				return missing
			}
			return s.inNeutron(kind, o)
		})
		s.route("POST "+path, func(q request) (answer reply) {
			if hidden() {
				return refuse(http.StatusForbidden, "The policy does not allow it.")
			}
			for _, given := range append(q.body.Get(kind+"s").Items(), q.body.Get(kind)) {
				if !given.IsNull() {
					answer = s.change(kind, s.draft(ir.Null()), given)
				}
			}
			return answer
		})
		s.on("PUT "+path+"/{id}", kind, func(o object, q request) reply { return s.change(kind, o, q.body.Get(kind)) })
		s.on("DELETE "+path+"/{id}", kind, func(o object, _ request) reply {
			if hidden() {
				return missing
			}
			return s.unmake(kind, o)
		})
	}
	s.on("PUT "+root+"routers/{id}/add_router_interface", "router", func(o object, q request) reply {
		subnet := s.find("subnet", "id", q.body.Get("subnet_id").Text())
		return s.change("port", s.draft(ir.Null()), s.json(`{"device_id": %q, "network_id": %q}`, o.id(), subnet.text("network_id")))
	})
	s.on("PUT "+root+"routers/{id}/remove_router_interface", "router", func(o object, q request) reply {
		subnet := s.find("subnet", "id", q.body.Get("subnet_id").Text())
		return s.unmake("port", s.find("port", "device_id", o.id(), "network_id", subnet.text("network_id")))
	})
}

func (s *standIn) inNeutron(kind string, o object) reply {
	shown := o.value()
	if kind == "security_group" {
		var rules []ir.Value
		for _, rule := range s.all("security_group_rule", "security_group_id", o.id()) {
			rules = append(rules, rule.value())
		}
		shown = shown.With("security_group_rules", ir.List(rules...))
	}
	return okay(kind, shown)
}

// change creates or updates an object, unless one of Neutron's rules stands against that.
func (s *standIn) change(kind string, o object, given ir.Value) reply {
	isNew, after := s.find(kind, "id", o.id()) == nil, maps.Clone(o).merge(given)
	var refusal reply
	switch kind {
	case "port":
		refusal = s.address(o, after)
	case "floatingip":
		s.float(after, given)
	case "security_group_rule":
		if slices.ContainsFunc(s.objects[kind], func(other object) bool { return ruleOf(other) == ruleOf(after) }) {
			refusal = refuse(http.StatusConflict, "Security group rule already exists.")
		}
	}
	if refusal.status != 0 {
		return refusal
	}
	if maps.Copy(o, after); isNew {
		s.keep(kind, o)
	}
	if isNew && kind == "security_group" {
		for _, family := range []string{"IPv4", "IPv6"} {
			s.add("security_group_rule", `{"security_group_id": %q, "direction": "egress", "ethertype": %q}`, o.id(), family)
		}
	}
	return s.inNeutron(kind, o)
}

func ruleOf(o object) string {
	return fields.Pick(o.value(), "security_group_id", "direction", "ethertype", "protocol", "port_range_min", "remote_ip_prefix").Value().PythonJSON()
}

func (o object) addresses() (all []string) {
	for _, fixed := range o["fixed_ips"].Items() {
		all = append(all, fixed.Get("ip_address").Text())
	}
	return all
}

// address completes a port's addresses. It never gives the same one twice unasked.
func (s *standIn) address(before, port object) (refusal reply) {
	subnet := s.find("subnet", "network_id", port.text("network_id"))
	if port["fixed_ips"].IsNull() && subnet != nil {
		port["fixed_ips"] = ir.List(ir.Map())
	}
	port["fixed_ips"] = port["fixed_ips"].MapChildren(func(fixed ir.Value) ir.Value {
		if held := before["fixed_ips"].Items(); fixed.Get("ip_address").IsNull() && len(held) > 0 {
			return held[0]
		} else if fixed.Get("ip_address").IsNull() {
			s.serial++
			fixed = fixed.With("ip_address", ir.String(strings.Replace(subnet.text("cidr"), "0/24", fmt.Sprint(100+s.serial), 1)))
		}
		return fixed.With("subnet_id", subnet["id"])
	})
	if port["mac_address"].IsNull() {
		port.set("mac_address", fmt.Sprintf("fa:16:3e:00:%s:%s", port.id()[32:34], port.id()[34:]))
	}
	for _, other := range s.all("port", "network_id", port.text("network_id")) {
		clashes := slices.ContainsFunc(other.addresses(), func(a string) bool { return slices.Contains(port.addresses(), a) })
		if other.id() != port.id() && (clashes || other.text("mac_address") == port.text("mac_address")) {
			return refuse(http.StatusConflict, "The address is in use.")
		}
	}
	for _, floating := range s.all("floatingip", "port_id", port.id()) { // as in releases after Zed
		if !slices.Contains(port.addresses(), floating.text("fixed_ip_address")) {
			return refuse(http.StatusBadRequest, "A floating IP uses the address.")
		}
	}
	return refusal
}

func (s *standIn) float(floating object, given ir.Value) {
	floating.set("floating_ip_address", "203.0.113."+floating.id()[len(floating.id())-2:])
	if port := s.find("port", "id", floating.text("port_id")); port == nil {
		floating["fixed_ip_address"] = ir.Null()
	} else if given.Get("fixed_ip_address").IsNull() {
		floating["fixed_ip_address"] = fields.First(port["fixed_ips"].Items()).Get("ip_address")
	}
}

func (s *standIn) unmake(kind string, o object) reply {
	if (kind == "network" || kind == "router") && len(s.all("port", "network_id", o.id()))+len(s.all("port", "device_id", o.id())) > 0 {
		return refuse(http.StatusConflict, "It still has ports.")
	}
	for _, floating := range s.all("floatingip", "port_id", o.id()) {
		floating["port_id"], floating["fixed_ip_address"] = ir.Null(), ir.Null()
	}
	for _, rule := range s.all("security_group_rule", "security_group_id", o.id()) {
		s.drop("security_group_rule", rule)
	}
	s.drop(kind, o)
	return done
}
