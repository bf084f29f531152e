package openstack

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// partKeys has the key of each of Octavia's kinds in a body, by its collection.
var partKeys = map[string]string{
	"loadbalancers": "loadbalancer", "listeners": "listener", "pools": "pool", "members": "member",
	"healthmonitors": "healthmonitor", "l7policies": "l7policy", "rules": "rule",
}

// serveOctavia keeps each object under the name of its collection. Its "_owner" is what takes it along, and a
// load balancer's "_events" has "busy" for each change that it refused while pending. Pages have two objects.
func (s *standIn) serveOctavia() {
	s.Listed = append(s.Listed, "load-balancer")
	s.route("PUT /load-balancer/v2/lbaas/pools/{owner}/members", s.putMembers)
	for kind, key := range partKeys {
		path := "/load-balancer/v2/lbaas/" + map[string]string{"members": "pools/{owner}/", "rules": "l7policies/{owner}/"}[kind] + kind
		s.route("GET "+path, func(q request) reply { return s.listParts(kind, q) })
		s.on("GET "+path+"/{id}", kind, func(o object, _ request) reply {
			defer s.show(o)
			return okay(key, s.inOctavia(kind, o))
		})
		s.route("POST "+path, func(q request) reply { return s.makePart(kind, q.PathValue("owner"), q.body.Get(key)) })
		s.on("PUT "+path+"/{id}", kind, func(o object, q request) reply {
			given := q.body.Get(key)
			if len(fields.Only(given, "protocol_port", "address", "pool_id", "listener_id")) > 0 {
				return fault(http.StatusBadRequest, "Unknown attribute")
			}
			return s.changePart(kind, o, func() { s.setPart(kind, o, given) })
		})
		s.on("DELETE "+path+"/{id}", kind, func(o object, q request) reply {
			if kind != "loadbalancers" {
				return s.changePart(kind, o, func() { s.dropPart(kind, o) })
			}
			if len(s.all("listeners", "_owner", o.id()))+len(s.all("pools", "_owner", o.id())) > 0 && q.FormValue("cascade") == "" {
				return fault(http.StatusBadRequest, "Cannot delete Load Balancer - it has children")
			}
			s.dropPart(kind, o)
			return done
		})
	}
}

func fault(status int, text string) reply {
	return reply{status, fields.Wrap("faultstring", ir.String(text))}
}

// page answers with two items from an offset. Its link leaves the filter out.
func page(key string, items []ir.Value, q request) reply {
	var offset int
	_, _ = fmt.Sscan(q.FormValue("offset"), &offset)
	answer := okay(key, ir.List(items[offset:min(offset+2, len(items))]...))
	if offset+2 < len(items) {
		answer.body = answer.body.With("next", ir.String(fmt.Sprint("?offset=", offset+2)))
	}
	return answer
}

func (s *standIn) listParts(kind string, q request) reply {
	if o := s.find(kind, "id", q.FormValue("id")); o != nil {
		defer s.show(o)
		return page(kind, []ir.Value{s.inOctavia(kind, o)}, q)
	}
	var items []ir.Value
	for _, o := range s.objects[kind] {
		if owner, name, tag := q.PathValue("owner"), q.FormValue("name"), q.FormValue("tags"); (owner == "" || o.text("_owner") == owner) &&
			(name == "" || o.text("name") == name) && (tag == "" || slices.Contains(fields.Texts(o["tags"]), tag)) {
			items = append(items, s.inOctavia(kind, o))
		}
	}
	return page(kind, items, q)
}

func (s *standIn) inOctavia(kind string, o object) ir.Value {
	ids := func(objects ...object) (list ir.Value) {
		for _, other := range objects {
			list = ir.List(append(list.Items(), fields.Wrap("id", other["id"]))...)
		}
		return list
	}
	shown, owner := o.value(), object{"id": o["_owner"]}
	switch kind {
	case "listeners":
		return shown.With("loadbalancers", ids(owner))
	case "pools":
		return shown.Without("listener_id").With("loadbalancers", ids(owner)).With("listeners", ids(s.all("listeners", "default_pool_id", o.id())...)).
			With("members", ids(s.all("members", "_owner", o.id())...))
	case "healthmonitors":
		return shown.With("pools", ids(owner))
	case "l7policies":
		return shown.With("position", ir.Int(int64(1+slices.IndexFunc(s.objects[kind], func(other object) bool { return other.id() == o.id() }))))
	}
	return shown
}

func (s *standIn) makePart(kind, owner string, given ir.Value) reply {
	o := s.draft(given)
	o.set("provisioning_status", "ACTIVE")
	if kind == "loadbalancers" {
		o["_balancer"] = o["id"]
		o.set("provider", cmp.Or(o.text("provider"), "amphora"))
		o.set("vip_port_id", "port-of-"+o.id())
		return s.changePart(kind, s.keep(kind, o), func() {})
	}
	o.set("_owner", owner+o.text("pool_id")+o.text("listener_id")+o.text("loadbalancer_id"))
	for other := range partKeys {
		if above := s.find(other, "id", o.text("_owner")); above != nil {
			o["_balancer"] = above["_balancer"]
		}
	}
	listener := s.find("listeners", "id", o.text("listener_id"))
	if kind == "pools" {
		o["_owner"] = o["_balancer"]
	}
	switch {
	case o["_balancer"].IsNull():
		return fault(http.StatusNotFound, "Its owner is not found.")
	case o.text("description") == "refused", slices.Contains(fields.Texts(o["tags"]), "refused"):
		return fault(http.StatusBadRequest, "It is refused.")
	case kind == "pools" && listener["default_pool_id"].Truthy(),
		slices.Contains([]string{"listeners", "members", "healthmonitors"}, kind) && slices.ContainsFunc(s.all(kind, "_owner", o.text("_owner")), func(other object) bool {
			return ir.Equal(other["protocol_port"], o["protocol_port"]) && other.text("address") == o.text("address")
		}):
		return fault(http.StatusConflict, "Another is already using that place")
	}
	return s.changePart(kind, o, func() {
		if s.setPart(kind, s.keep(kind, o), given); kind == "pools" && listener != nil {
			listener["default_pool_id"] = o["id"]
		}
	})
}

// putMembers makes all of a batch or none of it. The pool's other members are lost.
func (s *standIn) putMembers(q request) reply {
	pool := s.find("pools", "id", q.PathValue("owner"))
	if strings.Contains(q.body.PythonJSON(), "refused") {
		return fault(http.StatusBadRequest, "One is refused.")
	}
	return s.changePart("pools", pool, func() {
		for _, old := range s.all("members", "_owner", pool.id()) {
			s.drop("members", old)
		}
		for _, given := range q.body.Get("members").Items() {
			s.keep("members", s.draft(given).merge(s.json(`{"provisioning_status": "ACTIVE", "_owner": %q, "_balancer": %q}`, pool.id(), pool.text("_balancer"))))
		}
	})
}

// changePart makes the load balancer pending until that has been seen.
func (s *standIn) changePart(kind string, o object, change func()) reply {
	balancer := s.find("loadbalancers", "id", o.text("_balancer"))
	if status := balancer.text("provisioning_status"); status != "ACTIVE" {
		if strings.HasPrefix(status, "PENDING") {
			balancer.note("busy")
		}
		return fault(http.StatusConflict, "Load Balancer is immutable and cannot be updated.")
	}
	change()
	balancer.set("provisioning_status", "PENDING_UPDATE")
	s.pending[balancer.id()] = func() { balancer.set("provisioning_status", "ACTIVE") }
	return okay(partKeys[kind], s.inOctavia(kind, o))
}

// setPart takes a position for a place in the list of policies as it is.
func (s *standIn) setPart(kind string, o object, given ir.Value) {
	if o.merge(given); given.Get("position").IsNumber() {
		s.drop(kind, o)
		s.objects[kind] = slices.Insert(s.objects[kind], min(int(given.Get("position").Int())-1, len(s.objects[kind])), o)
	}
}

func (s *standIn) dropPart(kind string, o object) {
	s.drop(kind, o)
	for _, listener := range s.all("listeners", "default_pool_id", o.id()) {
		listener["default_pool_id"] = ir.Null()
	}
	for below := range maps.Keys(partKeys) {
		for _, part := range s.all(below, "_owner", o.id()) {
			s.dropPart(below, part)
		}
	}
}
