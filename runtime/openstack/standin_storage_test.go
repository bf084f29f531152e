package openstack

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func (s *standIn) serveCinder() {
	const root = "/volumev3/v3/p1"
	s.route("GET /volumev3/v3/{$}", func(request) reply { return okay("versions", s.json(`[{"version": "3.%d"}]`, s.cinderVersion)) })
	for path, kind := range map[string]string{"/volumes": "volume", "/backups": "backup", "/types": "volume_type", "/messages": "message"} {
		s.readable(root+path, kind)
	}
	s.route("POST "+root+"/volumes", func(q request) reply {
		o := s.keep("volume", s.draft(s.json(`{"volume_type": "plain"}`)).merge(q.body.Get("volume")))
		s.begin(o, "creating", func() { s.unmount(o) })
		return okay("volume", o.value())
	})
	s.on("PUT "+root+"/volumes/{id}", "volume", func(o object, q request) reply {
		flag := o["metadata"].Get("readonly") // which is the administrator's, and only shown among the user's
		if o.merge(q.body.Get("volume")); !flag.IsNull() {
			o["metadata"] = o["metadata"].With("readonly", flag)
		}
		return okay("volume", o.value())
	})
	s.on("DELETE "+root+"/volumes/{id}", "volume", func(o object, _ request) reply {
		if o.text("status") != "available" && o.text("status") != "error" || o["_has_snapshot"].Bool() {
			return refuse(http.StatusBadRequest, "The volume must be available, and must not have snapshots.")
		}
		return s.begin(o, "deleting", func() { s.drop("volume", o) })
	})
	s.on("POST "+root+"/volumes/{id}/action", "volume", s.actOnVolume)
	s.route("POST "+root+"/backups", func(q request) reply {
		o := s.keep("backup", s.draft(q.body.Get("backup")))
		s.begin(o, "creating", func() { o.set("status", "available") })
		return okay("backup", o.value())
	})
	s.on("POST "+root+"/backups/{id}/restore", "backup", func(_ object, q request) reply {
		o := s.find("volume", "id", q.body.Get("restore", "volume_id").Text(), "status", "available")
		if o == nil {
			return refuse(http.StatusBadRequest, "The volume must be available.")
		}
		o.note("restore")
		return s.begin(o, "restoring-backup", func() { o.merge(s.json(`{"status": "available", "name": "of the backup", "metadata": {}}`)) })
	})
}

func (s *standIn) actOnVolume(o object, q request) reply {
	action := q.body.Keys()[0]
	asked, status := q.body.Get(action), o.text("status")
	online := status == "in-use" && (action == "os-retype" || action == "os-extend" && q.Header.Get("OpenStack-API-Version") >= "volume 3.42")
	switch {
	case status != "available" && !online:
		return refuse(http.StatusBadRequest, "The volume must be available.")
	case action == "os-extend" && asked.Get("new_size").Int() <= o["size"].Int():
		return refuse(http.StatusBadRequest, "The new size must be greater.")
	case action == "os-extend" && online && s.attachedGrowth == "policy":
		return refuse(http.StatusForbidden, "Policy doesn't allow volume:extend_attached_volume to be performed.")
	}
	o.note(strings.TrimPrefix(action, "os-"))
	switch action {
	case "os-extend":
		return s.begin(o, "extending", func() {
			if o.set("status", status); online && s.attachedGrowth == "backend" {
				s.add("message", `{"resource_uuid": %q, "user_message": "no backend was found", "request_id": "req-1"}`, o.id())
			} else {
				o["size"] = asked.Get("new_size")
			}
		})
	case "os-retype":
		return s.begin(o, "retyping", func() {
			o.set("status", status)
			for _, key := range []string{"id", "name"} {
				if known := s.find("volume_type", key, asked.Get("new_type").Text()); known != nil && !known["_elsewhere"].Bool() {
					o["volume_type"] = known["name"]
				}
			}
		})
	}
	o["metadata"] = o["metadata"].With("readonly", ir.String(asked.Get("readonly").PythonText()))
	return reply{status: http.StatusAccepted}
}

func (s *standIn) serveGlance() {
	const path = "/image/v2/images"
	s.route("GET "+path, func(q request) reply { return s.list("image", q) })
	s.route("POST "+path, func(q request) reply {
		return reply{http.StatusCreated, s.keep("image", s.draft(q.body.With("status", ir.String("queued")))).value()}
	})
	s.on("GET "+path+"/{id}", "image", func(o object, _ request) reply { return reply{http.StatusOK, s.show(o)} })
	s.on("POST "+path+"/{id}/import", "image", func(o object, _ request) reply {
		return s.begin(o, "importing", func() { o.set("status", "active") })
	})
	s.on("PATCH "+path+"/{id}", "image", patchImage)
	s.on("DELETE "+path+"/{id}", "image", func(o object, _ request) reply {
		if o["protected"].Bool() {
			return refuse(http.StatusForbidden, "The image is protected.")
		}
		s.drop("image", o)
		return done
	})
	s.on("POST "+path+"/{id}/actions/{action}", "image", func(o object, q request) reply {
		o.set("status", map[string]string{"deactivate": "deactivated", "reactivate": "active"}[q.PathValue("action")])
		return done
	})
	members := func(o object, q request) reply {
		if o.text("visibility") != "shared" {
			return refuse(http.StatusForbidden, "Only shared images have members.")
		}
		list := slices.DeleteFunc(fields.Texts(o["_members"]), func(id string) bool { return id == q.PathValue("member") })
		if q.Method == http.MethodPost {
			list = append(list, q.body.Get("member").Text())
		}
		o["_members"] = fields.Strings(list...)
		return okay("members", o["_members"].MapChildren(func(id ir.Value) ir.Value { return fields.Wrap("member_id", id) }))
	}
	s.on(path+"/{id}/members", "image", members)
	s.on("DELETE "+path+"/{id}/members/{member}", "image", members)
}

func patchImage(o object, q request) reply {
	if q.Header.Get("Content-Type") != "application/openstack-images-v2.1-json-patch" {
		return refuse(http.StatusUnsupportedMediaType, "It is no patch.")
	}
	for _, operation := range q.body.Items() {
		key, op := strings.NewReplacer("~1", "/", "~0", "~").Replace(operation.Get("path").Text()[1:]), operation.Get("op").Text()
		switch _, has := o[key]; {
		case !has && op != "add":
			return refuse(http.StatusConflict, "The property does not exist.")
		case op != "remove":
			o[key] = operation.Get("value")
		case slices.Contains([]string{"name", "visibility", "protected", "min_disk", "min_ram", "tags"}, key):
			return refuse(http.StatusForbidden, "The property may not be removed.")
		default:
			delete(o, key)
		}
	}
	return reply{http.StatusOK, o.value()}
}

// A bucket is one of Swift's containers.
type bucket struct {
	header  http.Header
	objects map[string][]byte
}

func (s *standIn) serveSwift() {
	const path = "/object-store/v1/AUTH_p1/{container}"
	s.HandleFunc(path, s.serveContainer)
	s.HandleFunc(path+"/{object...}", func(w http.ResponseWriter, r *http.Request) {
		b, name := s.containers[r.PathValue("container")], r.PathValue("object")
		switch {
		case b == nil || b.objects[name] == nil && r.Method != http.MethodPut:
			w.WriteHeader(http.StatusNotFound)
		case r.Method == http.MethodGet:
			_, _ = w.Write(b.objects[name])
		case r.Method == http.MethodDelete:
			delete(b.objects, name)
		case b.objects[name] != nil && r.Header.Get("If-None-Match") == "*":
			w.WriteHeader(http.StatusPreconditionFailed)
		default:
			b.objects[name], _ = io.ReadAll(r.Body)
			w.WriteHeader(http.StatusCreated)
		}
	})
}

func (s *standIn) serveContainer(w http.ResponseWriter, r *http.Request) {
	name, status := r.PathValue("container"), http.StatusAccepted
	if s.containers[name] == nil && r.Method == http.MethodPut {
		s.containers[name], status = &bucket{http.Header{}, map[string][]byte{}}, http.StatusCreated
	}
	switch b := s.containers[name]; {
	case b == nil:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodPut || r.Method == http.MethodPost:
		maps.Copy(b.header, r.Header)
		maps.DeleteFunc(b.header, func(key string, values []string) bool {
			return !strings.HasPrefix(key, "X-Container-") || values[0] == ""
		})
		w.WriteHeader(status)
	case r.Method == http.MethodDelete && len(b.objects) > 0:
		w.WriteHeader(http.StatusConflict)
	case r.Method == http.MethodDelete:
		delete(s.containers, name)
	default:
		var entries []string
		for _, object := range slices.Sorted(maps.Keys(b.objects)) {
			entries = append(entries, fmt.Sprintf(`{"name": %q}`, object))
		}
		maps.Copy(w.Header(), b.header)
		cloudtest.Write(w, http.StatusOK, "["+strings.Join(entries, ",")+"]")
	}
}
