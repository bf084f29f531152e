package openstack

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/ir"
)

func (s *standIn) serveDesignate() {
	s.Listed = append(s.Listed, "dns")
	for kind, edit := range map[string]string{"zones": "PATCH ", "recordsets": "PUT "} {
		path := "/dns/v2/" + map[string]string{"recordsets": "zones/{zone}/"}[kind] + kind
		change := func(o object, action string, end func()) reply {
			o.set("action", action)
			s.begin(o, "PENDING", func() { o.set("status", "ACTIVE"); o.set("action", "NONE"); end() })
			return reply{http.StatusAccepted, o.value()}
		}
		s.route("GET "+path, func(q request) reply {
			var items []ir.Value
			for _, o := range s.all(kind, "zone_id", q.PathValue("zone")) {
				if name := q.FormValue("name"); name == "" || name == o.text("name") {
					items = append(items, o.value())
				}
			}
			return page(kind, items, q)
		})
		s.on("GET "+path+"/{id}", kind, func(o object, _ request) reply { return reply{http.StatusOK, s.show(o)} })
		s.route("POST "+path, func(q request) reply {
			o := s.draft(q.body)
			if zone := s.find("zones", "id", q.PathValue("zone")); zone != nil {
				o["zone_id"], o["zone_name"] = zone["id"], zone["name"]
			}
			switch {
			case len(o.text("description")) > 160 || !strings.HasSuffix(o.text("name"), "."):
				return refuse(http.StatusBadRequest, "Provided object is not valid.")
			case slices.ContainsFunc(s.all(kind, "name", o.text("name")), func(other object) bool {
				return other.text("type") == o.text("type") || kind == "zones" || other.text("type") == "CNAME" || o.text("type") == "CNAME"
			}):
				return refuse(http.StatusConflict, "Duplicate")
			}
			return change(s.keep(kind, o), "CREATE", func() {})
		})
		s.on(edit+path+"/{id}", kind, func(o object, q request) reply { return change(o.merge(q.body), "UPDATE", func() {}) })
		s.on("DELETE "+path+"/{id}", kind, func(o object, _ request) reply {
			if slices.ContainsFunc(s.objects["zones"], func(other object) bool {
				return kind == "zones" && strings.HasSuffix(other.text("name"), "."+o.text("name"))
			}) {
				return refuse(http.StatusBadRequest, "Please delete any subzones before deleting this zone")
			}
			return change(o, "DELETE", func() { s.drop(kind, o) })
		})
	}
}

// serveBarbican gives URLs of a host that does not exist, as a cloud behind a proxy may.
func (s *standIn) serveBarbican() {
	s.Listed = append(s.Listed, "key-manager")
	store := func(noun string, given ir.Value) object {
		o := s.draft(given.Without("payload"))
		o.set(noun+"_ref", "https://barbican.invalid/v1/"+noun+"s/"+o.id())
		o["_payload"] = given.Get("payload")
		return s.keep(noun, o.merge(s.json(`{"status": "ACTIVE", "creator_id": %q, "created": %q, "content_types": {"default": "text/plain"}}`,
			s.User, time.Now().UTC().Format("2006-01-02T15:04:05"))))
	}
	shown := func(o object) ir.Value { return o.value().Without("id").Without("_payload").Without("_metadata") }
	for _, noun := range []string{"secret", "order", "container"} {
		path := "/key-manager/v1/" + noun + "s"
		s.route("GET "+path, func(q request) reply {
			var items []ir.Value
			for _, o := range s.objects[noun] {
				if name := q.FormValue("name"); name == "" || noun == "order" || name == o.text("name") {
					items = append(items, shown(o))
				}
			}
			return page(noun+"s", items, q)
		})
		s.on("GET "+path+"/{id}", noun, func(o object, _ request) reply { return reply{http.StatusOK, shown(o)} })
		s.route("POST "+path, func(q request) reply {
			o := store(noun, q.body)
			if noun == "order" {
				o["secret_ref"] = store("secret", q.body.Get("meta"))["secret_ref"]
			}
			return okay(noun+"_ref", o[noun+"_ref"])
		})
		s.on("DELETE "+path+"/{id}", noun, func(o object, _ request) reply { s.drop(noun, o); return done })
	}
	s.on("POST /key-manager/v1/containers/{id}/consumers", "container", func(o object, q request) reply {
		o["consumers"] = ir.List(q.body)
		return done
	})
	const secret = "/key-manager/v1/secrets/{id}/"
	s.on("GET "+secret+"metadata", "secret", func(o object, _ request) reply { return okay("metadata", o["_metadata"]) })
	s.on("PUT "+secret+"metadata", "secret", func(o object, q request) reply {
		if strings.Contains(strings.Join(q.body.Get("metadata").Keys(), ""), ":") {
			return refuse(http.StatusBadRequest, "Invalid Key. Key must be URL safe.")
		}
		o["_metadata"] = q.body.Get("metadata")
		return done
	})
	s.HandleFunc("GET "+secret+"payload", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, s.find("secret", "id", r.PathValue("id")).text("_payload"))
	})
}
